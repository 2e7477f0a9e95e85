import { isSource } from '../../../base/repo/file-kind.ts';
import { lineCounter } from '../../../base/text/line-numbers.ts';
import { withoutComments } from '../../../parse/languages/lexical.ts';
import { isGenerated, without } from '../read/changed-text.ts';
import { type Reviewer, remark } from './remark.ts';

/** A line that switches a check off for the rest of its file, unless `ends` follows it. */
const DIRECTIVES: [starts: RegExp, ends?: RegExp][] = [
  [/^\/\* ?(es|ox|style)lint-disable(?![\w-]).*/gm, /lint-enable/],
  [/^\/\* ?eslint .*: ?["']?(off|0)\b.*/gm],
  [/^\/[/*]+ ?(@ts-nocheck|@noflow|biome-ignore-all|deno-lint-ignore-file|istanbul ignore file)\b.*/gm],
  [/^\/\/ ?(lint:file-ignore|ignore_for_file:|phpcs:ignoreFile|NOLINTBEGIN).*/gm, /NOLINTEND/],
  [/^\/\/ ?nolint\b.*(?=\r?\n(\/\/.*\r?\n)*package )/gm],
  [/^\/\/ ?(swiftlint|phpcs):disable(?!:).*/gm, /(swiftlint|phpcs):enable/],
  [/^# ?((ruff|flake8): ?noqa|mypy: ?(ignore-errors|disable-error-code|allow-)|pyright: .*=\s?(false|none)).*/gm],
  [/^# ?(type: ?ignore|pylint: ?(skip-file|disable=)|typed: ignore).*/gm, /pylint: ?enable/],
  [/^# ?rubocop:(disable|todo)\b.*/gm, /rubocop:enable/],
  [/^#!\[allow\(.*/gm],
  [/^(@file:Suppress|@SuppressWarnings\("all).*/gm],
  [/^#(pragma warning|nullable) disable.*/gm, /#(pragma warning|nullable) (restore|enable)/],
];
const MENTION = /disable|ignore|no(check|flow|lint|qa)|allow|Suppress|eslint |pyright:|mypy:|skip-file|:todo/i;

function suppressionsIn(path: string, text: string | null): { text: string; line: number }[] {
  if (text === null || !MENTION.test(text)) return [];
  const directives = DIRECTIVES.flatMap(([starts, ends]) => {
    const lineAt = lineCounter(text);
    return [...text.matchAll(starts)]
      .filter(({ index }) => !ends?.test(text.slice(index)))
      .map(({ 0: found, index }) => ({ text: found.trim(), line: lineAt(index) }));
  });
  // What a string holds is another file's text.
  const strings = directives.length > 0 ? withoutComments(path, text) : '';
  return directives.filter((found) => !strings.includes(`\\n${JSON.stringify(found.text).slice(1, -1)}`));
}

const wordsIn = (directive: string): string[] =>
  directive.replace(/( --|: [a-z]+ | \/\/ ).*/, '').match(/[\w/-]+/g) ?? [];

/** A comment or an attribute that exempts a whole file. One that names fewer rules than before, or moved with its code, is none. */
export const suppressedFiles: Reviewer = (files) => {
  const sources = files
    .filter((file) => (isSource(file.path) || /\.(s?css|less)$/.test(file.path)) && !isGenerated(file))
    .map(({ path, before, after }) => ({ path, old: suppressionsIn(path, before), now: suppressionsIn(path, after) }));
  const gone = sources.flatMap(({ old, now }) => without(old, now, ({ text }) => text));
  const isKnown = (text: string, earlier: { text: string }[]): boolean =>
    earlier.some((was) => {
      const [named, had] = [wordsIn(text), wordsIn(was.text)];
      // With no rule named, a directive covers them all.
      return named.every((word) => had.includes(word)) && (named.length === had.length || named.length > 3);
    });
  return sources.flatMap(({ path, old, now }) =>
    now
      .filter(({ text }) => !isKnown(text, [...old, ...gone]))
      .map(({ text, line }) => remark('check loosened', path, line, `the whole file is exempted: ${text}`)),
  );
};
