import { maskedStart } from '../../base/text/mask.ts';
import type { CheckRun } from '../../parse/shell/core/effect.ts';

export type CheckKind = CheckRun['kind'];
export const CHECK_KINDS = ['test', 'typecheck', 'lint', 'build'] as const;

/** What a runner said of its own run. */
interface RunSummary {
  passed: boolean;
  /** The line that says so. */
  text: string;
}

const MAX_OUTPUT = 262_144;
const MAX_LINE = 600;

type Signs = { failed: RegExp[]; passed: RegExp[] };

/** Each pattern matches from the start of a line. A failure anywhere outweighs a pass, since one command can run many suites. */
const testSigns = (): Signs => ({
  failed: [
    /^(Tests?|Test (Files|Suites)):? +(.*\b)?[1-9]\d* failed.*/m, // vitest, jest
    /^Errors +[1-9]\d* errors?$|^No tests? (files )?found.*code 1/m,
    // A count that goes on as a sentence is a test's own output.
    /^[1-9]\d* (failing|fail|(tests? )?failed)($|[,;] ?\d+ (pass|skip|pend|todo|total|warn|error|desel|x)| ?\(| in [\d.]+ ?m?s).*/m, // mocha, bun, ava, playwright, pytest -q
    /^[1-9]\d* (uncaught exceptions?|unhandled rejections?|tests? remained pending.*|did not run)$/m, // ava, playwright
    /^Timed out waiting \S+ for the test suite.*|^[1-9]\d* errors? (was|were) not a part of any test.*/m, // playwright
    /^(ERROR: Coverage for|Jest: .*[Cc]overage).* (does not meet|not met).*|^FAIL Required test coverage.*/m,
    /^[#ℹ] (fail|cancelled) +[1-9].*|^✖ failing tests:|^not ok \d+(?!.*# TODO).*/m, // node:test, TAP
    /^=* ?(\d+ \w+, )*[1-9]\d* (failed|errors?)\b.* in [\d.]+ ?s.*|^=* ?no tests ran.*/m, // pytest
    /^FAILED( \((failures|errors)=| \S+::| \|).*/m, // unittest, pytest, deno
    /^FAIL($|\t.*| +\S*[/.]\w+($| +[[(>\d].*))|^--- FAIL: .*|^DONE \d+ tests.* \d+ (failures?|errors?).*/m, // go, gotestsum
    /^test result: FAILED.*|^error: (test( run)? failed|could not compile).*|^Summary \[.* [1-9]\d* failed.*/m, // cargo
    /^(\[\w+\] )?Tests run: \d+, Failures: (0, Errors: )?[1-9].*|^(\[\w+\] )?BUILD FAIL(URE|ED).*/m, // Maven, Gradle
    /^\d+ tests? completed, [1-9]\d* failed.*/m,
    /^Executed \d+ (tests?, with (\d+ tests? skipped and )?[1-9]|out of .* [1-9]\d* fails? ).*|^[\d:]+ \+.*: Some tests failed.*/m, // XCTest, Bazel, Dart
    /^\d+ (examples?|(doc)?tests?|runs?), (\d+ \w+, ){0,3}[1-9]\d* (failures?|errors?)\b.*|^(FAILURES|ERRORS)!|^Failed! +- Failed:.*/m,
    /^\d+ (tests? )?passed[,;|] ?[1-9]\d* failed.*|^\d+% tests passed, [1-9].*/m,
  ],
  passed: [
    /^Tests?:? +(.*\b)?[1-9]\d* passed.*/m,
    /^[1-9]\d* (passing|pass|(tests? )?passed)($|[,;(]| [(|]| in [\d.]+ ?m?s).*|^0 fail$/m,
    /^[#ℹ] pass +[1-9].*|^[#ℹ] fail 0$/m,
    /^=+ (\d+ \w+, )*[1-9]\d* passed.*/m,
    /^Ran [1-9]\d* tests? in .*\n+OK\b|^OK \(\d+ tests?.*/m,
    /^ok\s+\S+\s+([\d.]+s|\(cached\))(?!.*no tests to run).*|^DONE [1-9]\d* tests.*|^ok \| [1-9]\d* passed.*/m,
    /^test result: ok\. [1-9].*|^Summary \[.* [1-9]\d* passed.*/m,
    /^(\[\w+\] )?Tests run: [1-9]\d*, Failures: 0, Errors: 0.*/m,
    /^Executed ([1-9]\d* tests?, with (\d+ tests? skipped and )?0 failures|\d+ out of .* \d+ tests? pass(es)?\.).*|^[\d:]+ \+.*: All tests passed!/m,
    /^[1-9]\d* (examples?|(doc)?tests?|runs?), (\d+ (assertions|tests?), )?0 failures.*|^Passed! +- Failed: +0.*|^100% tests passed.*/m,
  ],
});

const otherSigns = (): Record<Exclude<CheckKind, 'test'>, Signs> => ({
  typecheck: {
    failed: [
      /^.*?error TS\d+.*|^Found [1-9]\d* errors? in .*|^[1-9]\d* errors?, \d+ warnings?.*/m,
      /^error(\[E\d+\]|: could not compile).*/m,
    ],
    passed: [/^Success: no issues found.*|^0 errors, \d+ warnings?.*|^Found 0 errors.*/m],
  },
  lint: {
    failed: [
      /^✖ \d+ problems? \([1-9].*|^Found [1-9]\d* errors?\.$|^[1-9]\d* issues?:.*|^error: could not compile.*/m,
      /^(vet: )?\S+\.go:\d+:\d+: .*|^ESLint found too many warnings.*|^× Some (errors|warnings) were emitted.*/m,
      /^Code style issues.*|^Diff in \S+.*|^[1-9]\d* files? would be reformatted.*/m,
      /^\d+ files? inspected, [1-9]\d* offenses? detected(?!.* corrected).*/m,
    ],
    passed: [/^All checks passed!|^0 issues\.|^Checked \d+ files? in .*|^✔ No ESLint warnings or errors/m],
  },
  build: {
    failed: [
      /^.*?error TS\d+.*|^(\[\w+\] )?BUILD FAIL(URE|ED).*|^error(\[E\d+\]|: could not compile| during build).*/m,
      /^Failed to compile.*|^\S+\.go:\d+:\d+: .*|^Build (failed|FAILED).*/m,
    ],
    passed: [/^(\[\w+\] )?BUILD SUCCESS.*|^Finished .*target\(s\).*|^✓ (built in|Compiled successfully).*/m],
  },
});

let signs: Record<CheckKind, Signs> | undefined;

/** The lines that could be part of a summary. There are many patterns, and most output has nothing for any of them. */
function tellingLines(output: string): string {
  const word =
    /pass|Pass|fail|Fail|FAIL|rror|ERR|ELIFE|ok\b|OK\b|cancelled|No test|no tests|Ran |DONE|SUCCESS|issue|problem|Checked|Finished|built in|Compiled|not found|\.go:|\*\*\*|uccessful|overage|Timed out|uncaught|unhandled|pending|did not run|arnings|Diff in|reformatted|offense/g;
  const lines: string[] = [];
  for (let found = word.exec(output); found; found = word.exec(output)) {
    const end = output.indexOf('\n', found.index);
    word.lastIndex = end === -1 ? output.length : end;
    lines.push(output.slice(output.lastIndexOf('\n', found.index) + 1, word.lastIndex).slice(-MAX_LINE));
  }
  return lines.join('\n');
}

export const withoutColour = (text: string): string =>
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with this one
  text.replace(/\u001b\[[\d;?]*[a-z]/gi, '').replace(/\r\n?/g, '\n');

/** Nx lists its failed tasks one to a line. They are put on one, as Turborepo has them. */
const withTasksJoined = (output: string): string =>
  output.includes('Failed tasks:')
    ? withoutColour(output).replace(
        /^ *Failed tasks:\n((?:\n? *- \S+\n?){1,50})/gm,
        (_, list: string) =>
          `Failed: ${list
            .match(/\S+:\S+/g)
            ?.map((task) => task.replace(':', '#'))
            .join(', ')}\n`,
      )
    : output;

/** Those lines as the runner wrote them: no colour, no indentation, and none of the labels that task runners put on each line. */
export function plainOutput(output: string): string {
  return withoutColour(tellingLines(withTasksJoined(output.slice(-MAX_OUTPUT))))
    .replace(
      /^[ \t]*(?:\[(?![A-Z]+\]|[^\]\n]{1,60} [0-9a-f]{7,}\])[^\]\n]{1,60}\][ \t|]*|[\w@/.-]+[: ](?:test|lint|build|type-?check|check)[\w:-]*: +|(?!(?:FAILED|ok) +\| \d+ passed)[\w-]+ +\| +|\| +)?/gm,
      '',
    )
    .replace(/^[ \t\u2009]+|(?<![ \t])[ \t]+$/gm, '');
}

/** The summary of one kind of check in plain output. */
export function summaryIn(kind: CheckKind, plain: string): RunSummary | null {
  if (plain === '') return null;
  signs ??= { test: testSigns(), ...otherSigns() };
  for (const passed of [false, true]) {
    for (const pattern of signs[kind][passed ? 'passed' : 'failed']) {
      const line = pattern.exec(plain)?.[0];
      if (line)
        return {
          passed,
          text: maskedStart(line.replace(/^=+ | =+$/g, '').replace(/\s+/g, ' '), 120),
        };
    }
  }
  return null;
}

/** The summary in output that may be of anything. */
export const testSummary = (output: string): RunSummary | null => summaryIn('test', plainOutput(output));

/** What a task runner or the shell prints when the command under it fails, which a pipe does not hide. */
export function runnerFailure(plain: string): string | undefined {
  const line =
    /^(npm (error|ERR!) (Lifecycle|Missing script|Test failed|code)|ELIFECYCLE|ERR_PNPM|error Command failed|g?make(\[\d+\])?: \*\*\*|error: ([Rr]ecipe|script) .*(failed|exited)|ERROR +run failed|ERROR task failed|NX +Running targets? .* failed|\S+: (line \d+: |\d+: )?\S+: (command )?not found).*/m.exec(
      plain,
    )?.[0];
  return line && maskedStart(line, 120);
}

const FAILED_TASK =
  /^(?:error: (?:script|[Rr]ecipe) ["`](\S+)["`] (?:exited|failed)|npm (?:error|ERR!) Lifecycle script `(\S+)` failed|ELIFECYCLE\s+(Test) failed|g?make(?:\[\d+\])?: \*\*\* \[(?:\S+ )?(\S+)\] Error|Failed: +(\S+#.*)).*/gm;

/** The tasks that a task runner says have failed, each with the line that says so. */
export const failedTasks = (plain: string): { name: string; text: string }[] =>
  [...plain.matchAll(FAILED_TASK)].flatMap(([line, ...groups]) =>
    (groups.find(Boolean) ?? '').split(', ').map((task) => ({
      name: task.slice(task.indexOf('#') + 1).toLowerCase(),
      text: maskedStart(line.replace(/\s+/g, ' '), 120),
    })),
  );

/** What a task runner prints when all of its tasks have succeeded. */
export const runnerSuccess = (plain: string): string | undefined =>
  /^Tasks: +([1-9]\d*) successful, \1 total|^(NX +)?Successfully ran targets? .{0,80}|^(\[INFO\] )?BUILD SUCCESS.{0,80}/m
    .exec(plain)?.[0]
    .replace(/\s+/g, ' ');
