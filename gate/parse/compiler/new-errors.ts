import type { ts } from 'ts-morph';
import type { Side } from './side.ts';

type Key = (error: ts.Diagnostic) => string;

/** The compiler picks among these codes by what else it could suggest, so they are one error in other words. */
const SAME_FAULT = [
  [2305, 2459, 2460, 2614, 2724],
  [2339, 2551, 2576],
  [2322, 2353, 2375, 2559, 2561, 2739, 2740, 2741, 2820],
  [2554, 2555, 2575],
];

const faultOf = ({ code }: ts.Diagnostic): number => SAME_FAULT.find((codes) => codes.includes(code))?.[0] ?? code;

const byOffset: Key = (error) => `${faultOf(error)} ${error.start}`;

const bySpan: Key = (error) => {
  const { file, start = 0, length = 0 } = error;
  return `${faultOf(error)} ${file?.text.slice(start, start + length).split(/\r?\n/, 1)[0]}`;
};

const byLine: Key = (error) => {
  const { file, start = 0 } = error;
  const text = file?.text ?? '';
  const end = text.indexOf('\n', start);
  return `${bySpan(error)} ${text.slice(text.lastIndexOf('\n', start) + 1, end === -1 ? undefined : end).trim()}`;
};

/**
 * The errors that a file has after a change and did not have before. Messages name types, and so change with them: errors
 * are matched by code and place. In a file that is itself edited, the place is the text that the error stands on.
 */
export function newErrors(before: Side, after: Side, file: string): ts.Diagnostic[] {
  let fresh = [...after.errors(file)];
  if (fresh.length === 0 || !before.tree.isFile(file)) return fresh;
  const unmatched = new Set(before.errors(file));
  for (const key of before.tree.read(file) === after.tree.read(file) ? [byOffset] : [byLine, bySpan]) {
    const old = new Map<string, ts.Diagnostic[]>();
    for (const error of unmatched) old.set(key(error), [...(old.get(key(error)) ?? []), error]);
    fresh = fresh.filter((error) => {
      const twin = old.get(key(error))?.shift();
      return !(twin && unmatched.delete(twin));
    });
  }
  return fresh;
}

export const errorLineOf = ({ file, start = 0 }: ts.Diagnostic): number =>
  (file?.getLineAndCharacterOfPosition(start).line ?? 0) + 1;
