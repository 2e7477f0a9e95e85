import { posix } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { isSource, isTest } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import { withoutComments } from '../../parse/languages/lexical.ts';
import { type TestCase, testCases } from './test-cases.ts';

const textOf = (bytes: Buffer | null): string => (bytes ? decodeText(bytes) : '');
const withoutRustTests = (bytes: Buffer | null): string => textOf(bytes).replace(/#\[cfg\(test\)\][\s\S]*/, '');

/** Whether a change is to code that tests are run on, rather than to tests. */
export const changesSubject = ({ path, before, after }: Change): boolean =>
  isSource(path) && !isTest(path) && !(path.endsWith('.rs') && withoutRustTests(before) === withoutRustTests(after));

/** Whether a test file is plainly about a source file: it names it, or is in its Go package. */
export function isAbout({ path, after }: Change, source: string): boolean {
  const { dir, name } = posix.parse(source);
  const stem = /^(index|mod|lib|main|__init__)$/.test(name) ? posix.basename(dir) : name;
  return (path.endsWith('.go') && posix.dirname(path) === (dir || '.')) || `${path} ${textOf(after)}`.includes(stem);
}

/** The tests that both sides have by name, and whose code or data differs. Mended imports and comments change none. */
export function rewrittenTests({ path, before, after }: Change): TestCase[] {
  const content = ({ text }: TestCase): string => withoutComments(path, text).replace(/[\s;,'"\\]/g, '');
  const [old = [], now = []] = [before, after].map((bytes) => testCases(path, textOf(bytes)));
  return now.filter((test) => {
    const namesakes = old.filter(({ name }) => name === test.name);
    // A test runs to the start of the next, so the last of a group gains or loses closing brackets.
    const same = (was: TestCase): boolean => content(was).replace(/[})]+$/, '') === content(test).replace(/[})]+$/, '');
    return !test.group && !test.mark && namesakes.length > 0 && !namesakes.some(same);
  });
}
