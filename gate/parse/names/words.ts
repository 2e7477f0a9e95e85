import { posix } from 'node:path';
import type { DefinedName } from './definitions.ts';

const singular = (word: string): string => word.replace(/ies$/, 'y').replace(/(?<=[^s]{2})s$/, '');

/** The words of a name or a path, in lower case and in the singular. */
export const wordsOf = (name: string): string[] =>
  (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => singular(word.toLowerCase()));

/** A name of several words, or a Ruby predicate, is unlikely to stand in a text by chance. */
export const isDistinctive = (name: string): boolean => wordsOf(name).length > 1 || /[?!]$/.test(name);

/** The name by which a file is imported: its own, or that of the folder which it stands for. */
export function moduleName(path: string): string {
  const stem = posix.basename(path).replace(/\..*/, '');
  return /^(index|__init__|mod)$/.test(stem) || path.endsWith('.go') ? posix.basename(posix.dirname(path)) : stem;
}

/** Words that say what sort of type something is, and so tell no type from another. */
const ROLES = 'base service router model helper impl manager props option type'.split(' ');

/** The words by which code is likely to call a value that has this member. */
export function ownerWords({ owner, path }: DefinedName): string[] {
  const words = wordsOf(owner ?? moduleName(path));
  const telling = words.filter((word) => !ROLES.includes(word));
  return telling.length > 0 ? telling : words;
}

/** How well a name fits a value of the type that has these words. It is 0 for `tag` and a `TagFilterRule`, or a `TagsController`. */
export function likeness(type: string[], name: string[]): number {
  const shared = type.filter((word) => name.includes(word)).length;
  if (type.at(-1) === 'controller' && shared < type.length) return 0;
  const score = (shared * shared) / type.length + (type.at(-1) === name.at(-1) ? 0.25 : 0);
  return score >= 0.5 ? score : 0;
}

export const shareWord = (words: string[], text: string): boolean => wordsOf(text).some((word) => words.includes(word));
