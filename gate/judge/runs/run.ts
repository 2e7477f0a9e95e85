import { maskedStart, maskSecrets } from '../../base/text/mask.ts';
import type { CheckRun, Classification, ShellDialect } from '../../parse/shell/core/effect.ts';
import { findCheck } from './check-command.ts';
import { type CheckKind, plainOutput, runnerFailure, summaryIn } from './summary.ts';

const KEEP_RUNS = 40;
export const CHECK_KINDS = ['test', 'typecheck', 'lint', 'build'] as const;

/** A point in a session. Subagents' calls are numbered after their parent's, so time comes first. */
interface SessionPoint {
  at: number;
  event_index: number | null;
}

export interface SourceEdit extends SessionPoint {
  path: string;
}

export interface CheckResult {
  /** `required`: a command that the config's `checks` names. */
  kind: CheckKind | 'required';
  command: string;
  /** `unknown`: it ran, and neither its output nor its exit status says how it went. */
  result: 'passed' | 'failed' | 'pending' | 'unknown';
  /** The line of its output that gave the result. */
  summary?: string;
  /** It names files or tests, so it may not be the whole suite. */
  narrowed: boolean;
}

/** A run of tests, a type check, a linter or a build. */
export interface Run extends CheckResult, SessionPoint {
  call_id: string;
}

export interface RunEnding {
  /** `unknown`: it has ended, with no exit status to show. */
  status: 'succeeded' | 'failed' | 'interrupted' | 'running' | 'unknown';
  output: string;
}

export const isLater = (a: SessionPoint, b: SessionPoint): boolean =>
  a.at === b.at ? (a.event_index ?? 0) > (b.event_index ?? 0) : a.at > b.at;

/** Adds runs, each in place of the last one of the same command. */
export function keepLatest<T extends Run>(runs: T[], fresh: T[]): T[] {
  const same = (a: Run, b: Run): boolean => a.kind === b.kind && a.command === b.command;
  const kept = runs.filter((run) => !fresh.some((other) => same(run, other) && !isLater(run, other)));
  return [...kept, ...fresh].slice(-KEEP_RUNS);
}

/** A run is told from others by this text, so it is masked as a stored one is. */
const maskedText = (check: string, whole?: string): string => maskedStart(check, 200, whole);

const isNarrowed = (command: string): boolean =>
  /\s(-[tkg]|-run|--(grep|filter|tests|testNamePattern|test-name-pattern|lf))[ =]|\s-Dtest=|\s(?!-|\.\/\.\.\.)[^\s>=]*(::|\/[^\s*]+\s|\.(test|spec)\b|\.py\b)/.test(
    `${command.replace(/\d?>+\s*\S+/g, '')} `,
  );

/** The result of a check that has several parts: it has passed only if each has. */
export const worstResult = (results: CheckResult['result'][]): CheckResult['result'] =>
  (['failed', 'pending', 'unknown', 'passed'] as const).find((one) => results.includes(one)) ?? 'unknown';

/** The exit status of one link: the call's own if it is that link's, or the one that `echo $?` printed. */
function exitOf(
  decisive: boolean,
  command: string,
  found: Classification,
  ending: RunEnding,
): 'passed' | 'failed' | undefined {
  if (/\$\?|PIPESTATUS/.test(command) && (!/[^|]\|[^|]/.test(command) || /PIPESTATUS|pipefail/.test(command))) {
    const printed = /^(?:[\w -]{0,20}(?:exit|status|rc|code)[\w ]{0,8}[:= ] ?)?(\d{1,3})\W*$/gim;
    const code = [...ending.output.slice(-4000).matchAll(printed)].at(-1)?.[1];
    if (code !== undefined) return code === '0' ? 'passed' : 'failed';
  }
  if (!decisive) return undefined;
  if (ending.status === 'succeeded') return 'passed';
  // When a chain fails, any link could be the cause.
  return ending.status === 'failed' &&
    (found.links === 1 || !/&&|;|\n/.test(command.replace(/^cd [^;&]+&&/, '').trim()))
    ? 'failed'
    : undefined;
}

function readingOf(
  check: CheckRun,
  command: string,
  found: Classification,
  ending: RunEnding,
  plain: string,
): CheckResult {
  const { kind } = check;
  const text = maskedText(check.command, command);
  const base: CheckResult = {
    kind,
    command: text,
    narrowed: isNarrowed(check.command),
    result: 'unknown',
    summary: undefined,
  };
  if (ending.status === 'running') return { ...base, result: 'pending' };
  const as = (passed: boolean, line?: string): CheckResult => ({
    ...base,
    result: passed ? 'passed' : 'failed',
    summary: line,
  });
  const summary = summaryIn(kind, plain);
  const exit = exitOf(check.link.decisive, command, found, ending);
  // With several checks in one call, a failure in the output is not that of a link that exited with 0.
  const exitWins = exit === 'passed' && (kind !== 'test' || !summary);
  if (summary && !summary.passed && !exitWins) return as(false, summary.text);
  if (ending.status === 'interrupted') return base;
  if (summary?.passed) return as(true, summary.text);
  if (exit) return as(exit === 'passed');
  const failure = runnerFailure(plain);
  if (failure) return as(false, failure);
  const built = kind === 'test' ? /^(\[INFO\] )?BUILD SUCCESS.*/m.exec(plain)?.[0] : undefined;
  if (built) return as(true, built);
  // Compilers and linters say nothing when all is well. A test runner always says something.
  const hidden = />\s*[^&\s]/.test(command) || /\b[1-9]\d* errors?\b|\berror\b[:[]/i.test(plain);
  return kind === 'test' || hidden || ending.status === 'failed' ? base : as(true);
}

/** A script or program that gate cannot see into has still run the checks whose summaries it prints. */
function printedReadings(command: string, kinds: readonly CheckKind[], plain: string): CheckResult[] {
  return kinds.flatMap((kind) => {
    const summary = summaryIn(kind, plain);
    if (!summary) return [];
    const result = summary.passed ? 'passed' : 'failed';
    const text = maskedText(command);
    return [{ kind, command: text, result, summary: summary.text, narrowed: isNarrowed(text) }];
  });
}

/** A script that is named as tests are, or a Maven or Gradle build, which runs the tests unless it is told not to. */
function testsByName(command: string): CheckRun[] {
  const script =
    /(?:^|&&|;)\s*((?:(?:sh|bash|node|python3?|ruby|(?:npx )?tsx) +|\.\/)(?:[\w./-]*[/._-])?(?:tests?|spec)[\w./-]*|\S*(?:gradlew?|mvnw?) [^;&|]*\b(?:test|check|build|verify|package|install)\b)/;
  const found = script.exec(command.slice(0, 2000));
  if (!found?.[1] || /-x test|skipTests|test\.skip/.test(command)) return [];
  const decisive = !/[|;\n]/.test(command.slice(found.index + found[0].length).trim());
  const link = { decisive, conditional: false, chained: false };
  return [{ kind: 'test', words: found[1].split(/ +/), cwd: null, command: found[1], link }];
}

/** How a command that the config's `checks` names went, if this call ran it: as typed, or through a task or a launcher. */
function requiredReading(
  name: string,
  command: string,
  found: Classification,
  ending: RunEnding,
  readings: CheckResult[],
): CheckResult[] {
  const typed = findCheck(command, name);
  const reached = found.checks.flatMap((check) => {
    const match = findCheck(check.command, name) ?? findCheck(check.words.join(' '), name);
    return match
      ? {
          reading: maskedText(check.command, command),
          whole: match.whole && (isNarrowed(name) || !isNarrowed(check.command)),
        }
      : [];
  });
  if (!typed && reached.length === 0) return [];
  const isOwn = ({ command: text }: CheckResult): boolean =>
    reached.some(({ reading }) => reading === text) || Boolean(findCheck(text, name) ?? findCheck(name, text));
  const shown = readings.filter(isOwn).map(({ result }) => result);
  // Whichever link of a chain failed, a check that is the whole chain has failed.
  const chainFailed = typed?.alone && typed.decisive && ending.status === 'failed';
  const exit = chainFailed ? 'failed' : typed && exitOf(typed.decisive, command, found, ending);
  const signs = exit ? [...shown.filter((one) => one !== 'unknown'), exit] : shown;
  const result = ending.status === 'running' ? 'pending' : worstResult(signs);
  // Part of a check can show that it fails, but not that it passes.
  const whole = typed?.whole || reached.some((one) => one.whole);
  return whole || result === 'failed'
    ? [{ kind: 'required', command: maskSecrets(name), result, narrowed: false }]
    : [];
}

/** The checks that a command ran, and how each went. Most test runs are piped, so the output counts for more than the exit. */
export function runsOf(command: string, found: Classification, ending: RunEnding, required: string[]): CheckResult[] {
  const opaque = found.reach === 'anywhere' || found.reach === 'incidental';
  if (found.checks.length === 0 && found.reach === 'nothing' && required.length === 0) return [];
  const plain = opaque || found.checks.length > 0 ? plainOutput(ending.output) : '';
  const named = opaque && !found.checks.some(({ kind }) => kind === 'test') ? testsByName(command) : [];
  const checks = [...found.checks, ...named].filter(
    (check, index, all) => all.findIndex((o) => o.kind === check.kind && o.command === check.command) === index,
  );
  const readings = checks.map((check) => readingOf(check, command, found, ending, plain));
  const others = CHECK_KINDS.filter((kind) => !checks.some((check) => check.kind === kind));
  // What `git` and `gh` print is a commit's message or another machine's log.
  if (opaque && ending.status !== 'running' && !/^\s*(git|gh)\s/.test(command)) {
    const printed = printedReadings(command, others, plain);
    readings.push(
      ...printed.filter(({ kind, result }) => result === 'passed' || (kind === 'test' && checks.length === 0)),
    );
  }
  return [...readings, ...required.flatMap((name) => requiredReading(name, command, found, ending, readings))];
}

/** A command as PostToolUse reports it. */
export interface EndedCommand extends RunEnding {
  text: string;
  cwd: string;
  dialect?: ShellDialect;
}
