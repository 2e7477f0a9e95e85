import { isAbsolute, resolve } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { oneLine } from '../../base/text/printable.ts';
import { statIn } from '../../parse/graph/files.ts';

const MAX_LENGTH = 300;
const MAX_TERMS = 8;
const FILLER =
  /^(a|an|and|are|at|by|code|do|does|for|from|how|in|is|it|of|on|or|that|the|this|to|we|what|when|where|which|who|why|with)$/;

export type Query =
  /** `name` or `line` narrows it to one definition. */
  | { kind: 'file'; paths: string[]; name?: string; line?: number }
  | { kind: 'folder'; paths: string[] }
  | { kind: 'symbol'; name: string; owner?: string; terms: string[] }
  | { kind: 'words'; terms: string[] };

/** Enough of a stem that "parsing", "parsed" and "parser" meet. It is always the start of the word. */
function stem(word: string): string {
  const root = word.replace(/(?<=...)(ies|ions?|ings?|ers?|ors?|ed|es|(?<!s)s)$/, '');
  return root.replace(/(?<=...)[ey]$|(?<=..([^lsz]))\1$/, '');
}

/** The stems in a name, a path or a sentence, however its words are joined. */
export function queryTermsOf(text: string): string[] {
  const spaced = text.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ');
  return (spaced.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).map(stem);
}

function searchTerms(text: string): string[] {
  const telling = text.split(/\s+/).filter((word) => !FILLER.test(word.toLowerCase()));
  return [...new Set(queryTermsOf(telling.join(' ') || text))].slice(0, MAX_TERMS);
}

function pathQuery(root: string, cwd: string, text: string, sources: string[]): Query | undefined {
  const [, given = text, name, line] = /^(.+?)(?:#(.+)|:(\d+)(?::\d+)?)$/.exec(statIn(root, text) ? '' : text) ?? [];
  const spelled = given.replaceAll('\\', '/');
  const narrowing = { name, line: line === undefined ? undefined : Number(line) };
  for (const base of [cwd, root]) {
    const path = inside(root, realPath(resolve(base, spelled)));
    const stat = path === null ? null : statIn(root, path);
    if (path !== null && stat?.isFile()) return { kind: 'file', paths: [path], ...narrowing };
    // A bare word such as `test` or `cache` is more often a symbol than the folder of that name.
    if (path !== null && stat?.isDirectory() && /[/.]/.test(spelled))
      return { kind: 'folder', paths: sources.filter((source) => path === '' || source.startsWith(`${path}/`)) };
  }
  const paths = sources.filter((source) => source.endsWith(`/${spelled}`));
  if (paths.length > 0) return { kind: 'file', paths, ...narrowing };
  if (isAbsolute(spelled) || (!/\s/.test(spelled) && (spelled.includes('/') || given !== text)))
    throw new InputError(
      `${oneLine(given)} is not a file or folder in ${root}`,
      'Give a path in this worktree, a symbol, or a few words.',
    );
  return undefined;
}

/** Tells a path from a symbol from words. `sources` are the worktree's source files. */
export function readQuery(root: string, cwd: string, given: string, sources: string[]): Query {
  const text = given.trim().replace(/^`(.+)`$/, '$1');
  const fix = 'Give a symbol, a path, or a few words.';
  if (text.length > MAX_LENGTH) throw new InputError(`the query is longer than ${MAX_LENGTH} characters`, fix);
  if (!/[\p{L}\p{N}$_.]/u.test(text) || text.includes('\0')) throw new InputError('the query has no words', fix);
  const [, owner, name] =
    /^(?:(?:[\p{L}\d$_]+(?:\.|::))*([\p{L}\d$_]+)(?:\.|::))?([\p{L}\d$_]+)(?:\(\))?$/u.exec(text) ?? [];
  return (
    pathQuery(root, cwd, text, sources) ??
    (name ? { kind: 'symbol', name, owner, terms: searchTerms(text) } : { kind: 'words', terms: searchTerms(text) })
  );
}
