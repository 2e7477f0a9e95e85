import type { Change } from '../../base/repo/change.ts';
import { isProse, isSource, isTest } from '../../base/repo/file-kind.ts';
import { commonTo } from '../../base/text/common.ts';
import { decodeText } from '../../base/text/decode.ts';
import { lineCounter } from '../../base/text/line-numbers.ts';
import { maskSecrets } from '../../base/text/mask.ts';
import { count, oneLine } from '../../base/text/printable.ts';
import { codeOnly } from '../../parse/languages/lexical.ts';
import type { Weakening } from '../../record/model/evidence.ts';
import { assertionsIn, merged, widened } from './assertions.ts';
import { countAssertions, type TestCase, testCases, wordsOf } from './test-cases.ts';
import { weakerScript } from './test-script.ts';

const MAX_BYTES = 2 ** 20;
const RUNNER_CONFIG =
  /(^|\/)((jest|vitest|playwright)\.config\.\w+|\.mocharc\.\w+|pytest\.ini|tox\.ini|setup\.cfg|pyproject\.toml|package\.json|conftest\.py)$/;
const NARROWING =
  /\b(testPathIgnorePatterns|testIgnore|testNamePattern|grepInvert|collect_ignore|norecursedirs)\b|--(deselect|ignore|exclude)[ =]\S*(test|spec)|-k ["']not |\bexclude:.*\.(test|spec)\./;
const DEFINITION =
  /\b(?:function\*?|class|def|fn|func(?: \([^)]*\))?|interface|enum|struct|type|export (?:const|let|var))\s+([\w$]+)|^[ \t]+(?:(?:public|static|async|[\w<>]+) )*([\w$]+)\([^()]*\)[^;(){\n]*\{|\bexports\.([\w$]+) =/gm;

const textOf = (bytes: Buffer | null): string => (bytes && bytes.length <= MAX_BYTES ? decodeText(bytes) : '');
/** Rust keeps its tests in the file that they test. */
const holdsTests = (path: string): boolean => (isSource(path) && isTest(path)) || path.endsWith('.rs');
export const bearsOnTests = (path: string): boolean => holdsTests(path) || (!isProse(path) && RUNNER_CONFIG.test(path));

/** The names that the changed source defined before, and no longer mentions at all. */
function goneSubjects(changes: Change[]): Set<string> {
  const sources = changes.filter(({ path }) => isSource(path) && !isTest(path));
  const left = wordsOf(sources.map(({ path, after }) => codeOnly(path, textOf(after))).join('\n'));
  const defined = sources.flatMap(({ path, before }) =>
    [...codeOnly(path, textOf(before)).matchAll(DEFINITION)].map((found) => found[1] ?? found[2] ?? found[3] ?? ''),
  );
  return new Set(
    defined.filter((name) => !left.has(name) && !/^(if|for|while|switch|catch|constructor|test.*)$/.test(name)),
  );
}

function narrowed({ path, before, after }: Change): Weakening[] {
  if (!RUNNER_CONFIG.test(path) || before === null) return [];
  const script = path.endsWith('package.json') && weakerScript(textOf(before), textOf(after));
  if (script) return [{ path, ...script }];
  const known = new Set(textOf(before).match(/\S.*[^\s,]/g));
  return textOf(after)
    .split('\n')
    .flatMap((text, index) => {
      const setting = text.trim().replace(/,$/, '');
      return NARROWING.test(setting) && !known.has(setting)
        ? [{ path, line: index + 1, what: `narrows which tests run: ${setting}` }]
        : [];
    });
}

/** Pairs each old test with what it became: by name in its own file, else by name or body among the tests that are new. */
function successors(files: { old: TestCase[]; now: TestCase[] }[]): Map<TestCase, TestCase> {
  const pairs = new Map<TestCase, TestCase>();
  const spare = new Set(files.flatMap(({ now }) => now));
  const pair = (olds: TestCase[], among: TestCase[], key: (test: TestCase) => string): void => {
    const waiting = new Map<string, TestCase[]>();
    for (const test of among) if (spare.has(test)) waiting.set(key(test), [...(waiting.get(key(test)) ?? []), test]);
    for (const old of olds) {
      const found = pairs.has(old) ? undefined : waiting.get(key(old))?.shift();
      if (found && spare.delete(found)) pairs.set(old, found);
    }
  };
  for (const { old, now } of files) pair(old, now, ({ name, body }) => name + body);
  for (const { old, now } of files) pair(old, now, ({ name }) => name);
  const olds = files.flatMap(({ old }) => old);
  pair(olds, [...spare], ({ body }) => body);
  pair(olds, [...spare], ({ name }) => name);
  // A test that was renamed and rewritten looks like one removed and one added.
  for (const { old, now } of files)
    pair(
      old,
      now.filter(({ mark }) => !mark),
      ({ group }) => String(group),
    );
  return pairs;
}

/** Most edits of a Rust file end above its tests. */
function sparesTests({ path, before, after }: Change): boolean {
  const testsIn = (text: string): string => {
    const at = text.search(/#\[(cfg\(|[\w:]*)test\b/);
    return at === -1 ? '' : text.slice(Math.max(0, text.lastIndexOf('\n\n', at)));
  };
  return path.endsWith('.rs') && testsIn(textOf(before)) === testsIn(textOf(after));
}

/** A long assertion is shown from shortly before where it differs from the other. The cut could hide what marks a secret. */
function excerpt(...pair: [shown: string, other: string]): string {
  const [text = '', other = ''] = pair.map((one) => maskSecrets(one));
  const { prefix } = commonTo(text, other);
  return oneLine(prefix > 60 ? `…${text.slice(prefix - 30)}` : text, 90);
}

function widenedIn(path: string, was: TestCase, test: TestCase): Weakening[] {
  if (was.name !== test.name || was.text === test.text) return [];
  const pairs = widened(assertionsIn(was.code, was.text), assertionsIn(test.code, test.text));
  return [...new Map(pairs.map((pair) => [pair[1].at, pair])).values()].map(([old, now]) => ({
    path,
    line: lineCounter(test.code, test.firstLine)(now.at),
    what: `widens ${excerpt(old.text, now.text)} to ${excerpt(now.text, old.text)}`,
  }));
}

const lostAssertions = (was: TestCase, test: TestCase): number =>
  was.assertions > test.assertions
    ? was.assertions - test.assertions - merged(assertionsIn(was.code, was.text), assertionsIn(test.code, test.text))
    : 0;

/** Whether a test may have become a row of this table, which calls all that it did. */
const isRowOf = (old: TestCase, table: TestCase): boolean =>
  (old.code.match(/(?<![\w$.])[\w$]+(?=\()/g) ?? []).every((name) => table.words.has(name));

/** What the changes do to the tests. `retired` are the tests that went along with their subject. */
export function compareTests(changes: Change[]): { weakened: Weakening[]; retired: Weakening[] } {
  const weakened = changes.flatMap(narrowed);
  const retired: Weakening[] = [];
  const files = changes
    .filter((change) => holdsTests(change.path) && (change.after?.length ?? 0) <= MAX_BYTES && !sparesTests(change))
    .map(({ path, before, after }) => {
      const [was, is] = [textOf(before), textOf(after)];
      const lost = countAssertions(codeOnly(path, was)) - countAssertions(codeOnly(path, is));
      return { path, lost, old: testCases(path, was), now: testCases(path, is) };
    });
  if (files.length === 0) return { weakened, retired };
  const pairs = successors(files);
  const earlier = new Map([...pairs].map(([old, now]) => [now, old]));
  const gone = goneSubjects(changes);
  const lostSubject = (old: TestCase): boolean => [...old.words].some((word) => gone.has(word));
  for (const { path, lost, old, now } of files) {
    const tables = now.filter((test) => test.table && !test.mark && !earlier.get(test)?.table);
    const isTabled = (test: TestCase): boolean => tables.some((table) => isRowOf(test, table));
    for (const test of now) {
      const { mark, name } = test;
      const was = earlier.get(test);
      // Assertions that moved to a helper or to another test are still in the file.
      const fewer = was && lost > 0 && !lostSubject(was) && !isTabled(was) ? lostAssertions(was, test) : 0;
      if (mark?.kind === 'only' && was?.mark?.kind !== 'only')
        weakened.push({ path, line: mark.line, what: `runs only "${name}"` });
      else if (mark?.kind === 'skip' && was && was.mark?.kind !== 'skip' && !lostSubject(was))
        weakened.push({ path, line: mark.line, what: `skips "${name}"` });
      else if (fewer > 0)
        weakened.push({ path, line: test.line, what: `removes ${count(fewer, 'assertion')} from "${name}"` });
      else if (was) weakened.push(...widenedIn(path, was, test));
    }
    const removed = old.filter((test) => !pairs.has(test) && !test.group && test.mark?.kind !== 'skip');
    for (const test of removed.filter((one) => !isTabled(one)))
      (lostSubject(test) ? retired : weakened).push({ path, line: test.line, what: `removes the test "${test.name}"` });
  }
  return { weakened, retired };
}

/** Unconditional skips, `.only`, removed tests, removed or widened assertions, and narrowed runner settings. Pass the source changes too. */
export const weakenedTests = (changes: Change[]): Weakening[] => compareTests(changes).weakened;
