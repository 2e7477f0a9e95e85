import { posix } from 'node:path';
import { isComponent } from '../../base/repo/file-kind.ts';
import { foldersAbove } from '../languages/folders.ts';
import { languageOf } from '../languages/index.ts';
import type { DefinedName, NameDefinition } from './definitions.ts';
import { binds, hasExplicitSelf, isInSentence, type Meaning, type Mentioner } from './mentions.ts';
import type { Occurrence } from './occurrences.ts';
import { isLookup } from './string-uses.ts';
import { familyOf } from './text-kind.ts';
import { isDistinctive, moduleName, shareWord, wordsOf } from './words.ts';

const IMPORT =
  /^[ \t]*(?:(?:import|export) ([^;'"]{1,2000}?) from ['"]([^'"\n]+)|from ([\w.]+) import (\([^()]*\)|.*)|(?:import|use) (?:static )?([\w.\\]+)[.\\](\w+);?\r?$)/gm;

/** The import of a file that has a name in it, and whether the file then knows it by that name. */
export function importOf(text: string, name: string): { from: string; isBound: boolean } | undefined {
  for (const [, names, specifier, pythonModule, pythonNames, space, last] of text.matchAll(IMPORT)) {
    const words = (names ?? pythonNames ?? last ?? '').split(/[^\w$]+/);
    const at = words.lastIndexOf(name);
    if (at !== -1) return { from: specifier ?? pythonModule ?? space ?? '', isBound: words[at + 1] !== 'as' };
  }
  return undefined;
}

/** Whether a script takes a name from a package that a manifest above it gets from a registry. */
export function isFromDependency(path: string, text: string, name: string, read: (path: string) => string): boolean {
  const [dependency] = /^(@[\w.-]+\/)?\w[\w.-]*/.exec(importOf(text, name)?.from ?? '') ?? [];
  const rangeIn = (folder: string): string =>
    read(posix.join(folder, 'package.json')).split(`"${dependency}":`)[1] ?? '';
  return (
    !!dependency && foldersAbove(path).some((folder) => /^\s*"([\^~>]?=?\d|catalog:|latest)/.test(rangeIn(folder)))
  );
}

const lastPart = (specifier: string): string => specifier.replace(/\.(vue|[jt]sx?)$/, '').replace(/.*[/\\]/, '');

/** An import may mean the file if it is relative or an alias, or if it ends with the name of the file or of a folder of it. */
const mayMean = (specifier: string, path: string): boolean =>
  /^([.~#$]|@\/|@\w+$)/.test(specifier) || shareWord(wordsOf(lastPart(specifier).replace(/.*\./, '')), path);

/** Whether an import spells out the end of the file's path. */
function spells(specifier: string, user: string, path: string): boolean {
  const module = path.replace(/(\/(index|__init__))?\.\w+$/, '');
  const given = specifier.includes('/') ? specifier.replace(/\.(vue|[jt]sx?)$/, '') : specifier.replace(/[.\\]+/g, '/');
  if (given.startsWith('.')) return posix.join(posix.dirname(user), given) === module;
  return `/${module}`.toLowerCase().endsWith(`/${given.replace(/^[@~#$]?\//, '')}`.toLowerCase());
}

/** In a script, a top-level name follows a dot only after a whole module or the global object. */
const isModuleIn = (text: string, receiver: string): boolean =>
  /^(window|globalThis|require|import)$/.test(receiver) ||
  importOf(text, receiver) !== undefined ||
  [' = require(', ' = await import('].some((binding) => text.includes(`${receiver}${binding}`));

/** For a function, a type or a constant. Where another has its name, the file must say which it means. */
function topLevelTest(
  sought: DefinedName,
  file: Mentioner,
  rivals: NameDefinition[],
): ((found: Occurrence) => boolean) | null {
  const { name, path } = sought;
  const { from } = importOf(file.text, name) ?? {};
  const isSure = file.path === path || (from !== undefined && spells(from, file.path, path));
  if (!isSure && from !== undefined && !mayMean(from, path)) return null;
  const isAkin = file.family === familyOf(path);
  const isQualified = ({ receiver }: Occurrence): boolean => receiver === moduleName(path);
  const isShadowed =
    file.definitions.some(({ owner }) => !owner || !hasExplicitSelf(file.family)) ||
    file.occurrences.some((found) => binds(found, name));
  if (!isSure && rivals.some(({ owner }) => !owner))
    return rivals.some((rival) => moduleName(rival.path) === moduleName(path)) ? null : isQualified;
  if (isShadowed) return isQualified;
  const isMember = ({ receiver, inString }: Occurrence): boolean =>
    isAkin &&
    !inString &&
    receiver !== undefined &&
    hasExplicitSelf(file.family) &&
    !(file.family === 'js' ? isModuleIn(file.text, receiver) : shareWord(wordsOf(path), receiver));
  const isKey = ({ lead, trail }: Occurrence): boolean =>
    isAkin &&
    ((/(^|[{(,])\s*$/.test(lead) && /^(\??: |=[^=])/.test(trail)) ||
      (file.family === 'js' && /^\s*(async )?$/.test(lead) && /^\([^()]*\)(: | \{)/.test(trail)));
  if (isDistinctive(name)) return (found) => !isMember(found) && !isKey(found);
  if (!isAkin && file.family !== 'template') return isQualified;
  const isMarkup = file.family === 'template' || isComponent(file.path) || file.path.endsWith('x');
  if (/^[A-Z]/.test(name))
    return (found) =>
      !found.inString &&
      !isMember(found) &&
      !isKey(found) &&
      !(isMarkup && isInSentence(found)) &&
      !/['"]$/.test(found.lead);
  // Where imports are not indexed, or are made by a framework, a call may have none.
  const needsNoImport = !languageOf(path) || isComponent(file.path);
  return (found) =>
    isQualified(found) ||
    (found.receiver === undefined &&
      !found.inString &&
      !isKey(found) &&
      (isSure || from !== undefined || (needsNoImport && found.trail.startsWith('('))));
}

export function topLevelMeaning(
  sought: DefinedName,
  file: Mentioner,
  rivals: NameDefinition[],
): (found: Occurrence) => Meaning {
  const isUse = topLevelTest(sought, file, rivals);
  // Where the index reads the imports, it has the answer. So has a file that imports, defines or binds the name itself.
  const isOpen =
    !languageOf(sought.path) &&
    [familyOf(sought.path), 'template'].includes(file.family) &&
    file.definitions.length === 0 &&
    !importOf(file.text, sought.name) &&
    !file.occurrences.some((found) => binds(found, sought.name));
  const isProse = (found: Occurrence): boolean => found.inString || (file.family === 'template' && isInSentence(found));
  // In the file that defined it, even a common word is meant.
  const isOwnLookup = (found: Occurrence): boolean =>
    file.path === sought.path &&
    found.inString &&
    found.receiver === undefined &&
    isLookup(found, file.family, file.text);
  return (found) => (isUse?.(found) || isOwnLookup(found) ? 'sought' : isOpen && !isProse(found) ? 'unknown' : 'other');
}
