import { isProse } from '../../../base/repo/file-kind.ts';
import { count } from '../../../base/text/printable.ts';
import { withoutComments } from '../../../parse/languages/lexical.ts';
import { addedLines, type ChangedText, type NumberedLine, numberedLines } from '../read/changed-text.ts';
import { type Remark, type Reviewer, remark } from './remark.ts';

const MAX_EDITS = 2000;
const COMMENT = /^(\/\/+|\{?\/\*+|#+|--|<!--|;+|(?=\.{3} |…))/;
/** Dots that stand for code. Those that carry a sentence on, or follow a step such as "Load the existing rows", do not. */
const ELLIPSIS =
  /^[([]?(\.{3}|…)(?! ?(and (?!so on|the rest)|then|but|or|otherwise)\b)|(^\W*((keep|leave|your|all|the) )*(rest|remain\w+|existing|previous|original|other|same|more)\b.*|\b(same|unchanged|omitted) ?)(\.{3}|…)[)\]]?$/i;
const THE_REST = /\b(rest|remainder|remaining|existing|previous|original|others?|same|unchanged|omitted|more|etc)\b/i;
/** A whole comment that says no more than that something is as it was. */
const AS_IT_WAS =
  /^\W*((keep|leave|insert|your|all|the) )*(rest of|remainder of|remaining|existing|previous|original|other|everything else)\b[\w\s,'-]{0,50}\b(unchanged|untouched|the same|as (is|before|it is|they are|it was|they were)|here|omitted)\W*$|^\W*((the )?rest of (the |your )?\w+( \w+)?|(keep|leave) (the )?(existing|original) \w+|(existing|previous|original) (code|implementation)|(\w+ ){0,3}(unchanged|same as (before|above)|as before)|no changes( \w+){0,2})\W*$|\b(omitted|truncated|removed) for (brevity|space)\b/i;

/** A comment that is all of a body, between its brackets or after Python's `pass`. */
const AS_BODY = /[{([] ?\/\*(.*)\*\/ ?[})\]]|^(?:pass|\.{3}) +#(.*)/;

/** How surely a line stands for code that is left out, if it could at all. */
function sureness(line: string): 'sure' | 'likely' | 'possible' | undefined {
  const text = line.length > 200 ? '' : line.trim();
  const [, block, trailing] = AS_BODY.exec(text) ?? [];
  const words = (block ?? trailing ?? (COMMENT.test(text) ? text.replace(COMMENT, '') : ''))
    .replace(/(\*\/\}?|-->)$/, '')
    .trim();
  if (ELLIPSIS.test(words) && THE_REST.test(words)) return 'sure';
  if (AS_IT_WAS.test(words)) return 'likely';
  return /^(\.{3}|…)( |$)/.test(words) && !/^(\.{3}|…)/.test(text) ? 'possible' : undefined;
}

/** Blank lines and lone brackets would match anywhere, and split one loss into many. */
const substantial = (text: string | null): NumberedLine[] =>
  numberedLines(text).filter((row) => /\w|\.{3}|…/.test(row.text));

interface Hunk {
  removed: NumberedLine[];
  added: NumberedLine[];
}

function hunksOf({ before, after }: ChangedText): Hunk[] {
  const { diffArrays } = require('diff/lib/diff/array.js') as typeof import('diff');
  const [old, now] = [substantial(before), substantial(after)];
  const keys = (rows: NumberedLine[]): string[] => rows.map(({ text }) => text.trim());
  const parts = diffArrays(keys(old), keys(now), { maxEditLength: MAX_EDITS });
  if (!parts) return [{ removed: old, added: now }];
  const hunks: Hunk[] = [];
  let hunk: Hunk = { removed: [], added: [] };
  for (const { added, removed, count: length } of parts) {
    const [from, to] = [added ? [] : old.splice(0, length), removed ? [] : now.splice(0, length)];
    if (!added && !removed) hunk = { removed: [], added: [] };
    else hunk = { removed: [...hunk.removed, ...from], added: [...hunk.added, ...to] };
    if (added) hunks.push(hunk);
  }
  return hunks;
}

/** `keptLines` gives the lines of all the changed files, since code that moved is not lost. */
function leftOut(file: ChangedText, keptLines: () => Set<string>): Remark[] {
  const { path, after } = file;
  const suspects = addedLines(file).filter(({ text }) => sureness(text) !== undefined);
  if (suspects.length === 0) return [];
  const strings = withoutComments(path, after ?? '');
  const isCode = ({ text }: NumberedLine): boolean => !COMMENT.test(text.trim()) && !/^\s*\* /.test(text);
  const hunks = hunksOf(file);
  return suspects.flatMap(({ line, text }) => {
    const hunk = hunks.find(({ added }) => added.some((row) => row.line === line));
    if (!hunk || strings.includes(`\\n${JSON.stringify(text).slice(1, -1)}`)) return [];
    const lost = hunk.removed.filter((row) => isCode(row) && !keptLines().has(row.text.trim())).length;
    // A less telling comment may be the heading of the new code under it.
    const written = sureness(text) === 'sure' ? 0 : hunk.added.filter((row) => isCode(row) && row.line > line).length;
    if (lost - 2 * written < (sureness(text) === 'possible' || written > 0 ? 5 : 2)) return [];
    return [remark('code left out', path, line, `a comment stands in place of ${count(lost, 'line')}: ${text.trim()}`)];
  });
}

/** A comment such as "… rest unchanged", where the code that it speaks of is gone. */
export const placeholders: Reviewer = (files) => {
  let kept: Set<string> | undefined;
  const keptLines = (): Set<string> =>
    (kept ??= new Set(files.flatMap(({ after }) => numberedLines(after).map(({ text }) => text.trim()))));
  return files
    .filter(({ path, before, after }) => before !== null && after !== null && !isProse(path))
    .flatMap((file) => leftOut(file, keptLines));
};
