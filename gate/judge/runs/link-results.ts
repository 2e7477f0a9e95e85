import type { CheckRun } from '../../parse/shell/core/effect.ts';
import { kindOfTask } from '../../parse/shell/programs/checkers.ts';
import { type CommandLink, linksOf, placeAmong, withoutLauncher } from './check-command.ts';
import { kindsIn } from './check-words.ts';
import type { CheckResult, RunEnding } from './run.ts';
import { failedTasks, runnerFailure, runnerSuccess, summaryIn, withoutColour } from './summary.ts';

// One command line has one output and one exit status. This works out what they say about each check in it.

export interface LinkResult extends Pick<CheckResult, 'result' | 'summary' | 'hidden'> {
  /** The task that holds it failed, perhaps for another of its checks. */
  taskFailed?: true;
}

/** A command line that has ended. `plain` is its `plainOutput`. */
export interface EndedLine extends RunEnding {
  command: string;
  plain: string;
}

/** Links that prepare the shell. A failure of the line is hardly ever theirs. */
const PREPARES = /^(cd|pushd|export|source|\.|set|unset|echo|nvm use)( |$)|^\w+=\S*$/;
const FAILURE_WORD = /fail|error|panic|✗|✘|×|not ok/i;
/** A complaint about a place in a file, as most linters and compilers print it. */
const DIAGNOSTIC = /^[\w./-]{1,200}\.\w+:\d+:\d+:? (?!.{0,20}\b(warn|note|info))/im;
/** The same under the file's name, as ESLint has it. */
const LISTED_COMPLAINT = /^ +\d+:\d+ +(error|✖) /m;
const CRASH =
  /^(Traceback \(most|[\w.]+(Error|Exception): |Oops! |panic: |Killed$|Segmentation fault)|: No module named /m;
/** With one of these, a checker exits with 0 and has checked nothing. */
const CHECKS_NOTHING = /^--(no-run|list|showConfig|listFilesOnly|init|print-config|show-(settings|files)|fixtures)$/;
const RESTORES = /^(git (stash (pop|apply)|checkout|switch|restore)|cp|mv)( |$)/;
const CHANGES_SOURCE =
  /^(git (stash(?! (list|show))|checkout|switch|restore|apply)|(sed|perl) -\w*i\S*|cp|mv|patch)( |$)/;

/** The exit status that `echo $?` printed. */
export function printedExit({ command, output }: Omit<EndedLine, 'plain'>): 'passed' | 'failed' | undefined {
  if (!/\$\?|PIPESTATUS/.test(command) || (/[^|]\|[^|]/.test(command) && !/PIPESTATUS|pipefail/.test(command)))
    return undefined;
  const printed = /^(?:[\w -]{0,20}(?:exit|status|rc|code)[\w ]{0,8}[:= ] ?)?(\d{1,3})\W*$/gim;
  const code = [...output.slice(-4000).matchAll(printed)].at(-1)?.[1];
  return code === undefined ? undefined : code === '0' ? 'passed' : 'failed';
}

/** Whether a failing exit status of the line is that of this link. `began` is whether the output shows that it ran. */
export function ownsFailure(links: CommandLink[], place: number, began: boolean): boolean {
  const first = links.findLastIndex(({ next }, at) => at < place && next !== '&&' && next !== '|') + 1;
  const skippable = links.slice(first, place).some(({ text, next }) => next === '&&' && !PREPARES.test(text));
  return place >= 0 && links.slice(place + 1).every(({ text }) => PREPARES.test(text)) && (began || !skippable);
}

/** The commands that a link's output is piped through. */
function filtersAfter(links: CommandLink[], place: number): string[] {
  const end = links.findIndex(({ next }, at) => at >= place && next !== '|');
  return place < 0 ? [] : links.slice(place + 1, end + 1).map(({ text }) => withoutLauncher(text));
}

/** What a run that printed no summary and no failure has shown. */
function quietResult({ kind }: CheckRun, filters: string[], { command, output, plain, status }: EndedLine): LinkResult {
  if (/>\s*[^&\s]/.test(command.replace(/2>\s*\/dev\/null|<<[\s\S]*/g, ''))) return { result: 'unknown', hidden: true };
  const search = filters.find((text) => /^(e?grep|rg) /.test(text));
  if (search) {
    // A filter that lets failures through, and has none to show, is how agents keep a long run short.
    const keepsFailures = / (-\w*v\w*|--invert-match) /.test(search) !== FAILURE_WORD.test(search);
    const shown = output.replace(/\b(0|no) (fail|error)\w*|^[$>] .*/gim, '');
    return { result: keepsFailures && !FAILURE_WORD.test(shown) && !/ -\w*[cq]/.test(search) ? 'passed' : 'unknown' };
  }
  if (filters.some((text) => /^wc\b/.test(text)) && !/^\s*0\s*$/m.test(output)) return { result: 'unknown' };
  // Compilers and linters say nothing when all is well. A test runner always says something.
  const end = withoutColour(output.slice(-4000));
  // Beside another program, a stack trace may as well be that one's.
  const isAlone = (): boolean =>
    linksOf(command).filter(({ text }) => !PREPARES.test(text)).length <= filters.length + 1;
  const complains =
    /\b[1-9]\d* errors?\b|\berror\b[:[]/i.test(plain) ||
    DIAGNOSTIC.test(output.slice(-4000)) ||
    (kind === 'lint' && LISTED_COMPLAINT.test(end)) ||
    (CRASH.test(end) && isAlone());
  if (kind !== 'test' && status !== 'failed' && !complains) return { result: 'passed' };
  const cut = output.trim() === '' || filters.some((text) => text.startsWith('head'));
  return { result: 'unknown', hidden: (kind === 'test' && cut && status !== 'failed') || undefined };
}

/** What the output says of each check by its own summary, or by a task runner's word that its task failed. */
function shownResults(checks: CheckRun[], { plain }: EndedLine): (LinkResult | undefined)[] {
  const tasks = failedTasks(plain);
  return checks.map(({ kind, words, runners }) => {
    const summary = summaryIn(kind, plain);
    if (summary && !summary.passed) return { result: 'failed', summary: summary.text };
    // A task such as `check` is a lint run by its name alone, and may have failed for another of its parts.
    const task = tasks.find(({ name }) => kindOfTask(name) === kind && (kindsIn(name).includes(kind) || !runners));
    const own = task && (words.includes(task.name) || !checks.some((other) => other.words.includes(task.name)));
    if (own) return { result: 'failed', summary: task.text };
    return summary ? { result: 'passed', summary: summary.text } : undefined;
  });
}

/**
 * Whether a result may be that of other source than the line leaves behind. Agents stash or break their change to see a test fail,
 * and put it back in the same line. `places` are the links that run this kind of check.
 */
function isOfOtherSource(links: CommandLink[], places: number[], { result }: LinkResult): boolean {
  if (!links.some(({ text }) => CHANGES_SOURCE.test(text))) return false;
  const runs = [...links.keys()].filter((at) => places.some((place) => links[place]?.text === links[at]?.text));
  const [first = 0, last = 0] = [runs[0], runs.at(-1)];
  const has = (program: RegExp, from: number, to?: number): boolean =>
    links.slice(from, to).some(({ text }) => program.test(text));
  if (result !== 'failed') return has(/^git stash/, 0, last) && has(/^git stash (pop|apply)/, last + 1);
  return has(CHANGES_SOURCE, first, last) || (has(CHANGES_SOURCE, 0, first) && has(RESTORES, last + 1));
}

/** The result of each check of a line, or null for one that `&&` skipped. */
export function linkResults(checks: CheckRun[], line: EndedLine): (LinkResult | null)[] {
  const { status, plain } = line;
  if (status === 'running') return checks.map(() => ({ result: 'pending' }));
  const links = linksOf(line.command);
  const places = checks.map(({ command }) => placeAmong(links, command));
  const printed = printedExit(line);
  const shown = shownResults(checks, line);
  const indexes = [...checks.keys()];
  /** The checks that run only if this one passes. */
  const gatedBy = (index: number): number[] =>
    indexes.filter((other) => other > index && checks[index]?.link.decisive && places[other] !== places[index]);
  // Two kinds can share a sign, such as a compiler's error. It shows only that the first of them ran.
  const began = (index: number): boolean =>
    shown[index] !== undefined && shown.findIndex((one) => one?.summary === shown[index]?.summary) === index;
  const explained = shown.some((one) => one?.result === 'failed');
  const [failure, tasks] = [runnerFailure(plain), failedTasks(plain)];

  const matesOf = (check: CheckRun): number[] => indexes.filter((other) => checks[other]?.command === check.command);

  /** Whether the command that ran this check has failed, by its exit status or by a task runner's word. */
  function commandFailed(check: CheckRun, index: number): boolean {
    const [place = -1, mates] = [places[index], matesOf(check)];
    const ran = mates.some(began) || indexes.some((other) => began(other) && places[other] === place - 1);
    if (printed) return printed === 'failed';
    if (status === 'failed' && check.link.decisive && ownsFailure(links, place, ran)) return true;
    if (!failure || mates.length < checks.length) return false;
    if (tasks.some(({ name }) => !check.command.includes(name) && line.command.includes(name))) return false;
    // After a passing summary, the complaint may be a test's own output, or a later link's.
    return !shown[index] || !(/not found/.test(failure) || (check.link.decisive && !ownsFailure(links, place, true)));
  }

  /** Among the checks of a task that failed, the one that it is named for is to blame, or else the only quiet one. */
  function isToBlame(check: CheckRun, index: number): boolean {
    const mates = matesOf(check);
    if (mates.length === 1 || kindsIn(check.command).join() === check.kind) return true;
    const quiet = mates.filter((other) => !shown[other]);
    return quiet.length === 0 ? check.kind === 'test' : quiet.length === 1 && quiet[0] === index;
  }

  const results = checks.map((check, index): LinkResult => {
    const own = shown[index];
    const exited =
      (printed ? printed === 'passed' : status === 'succeeded' && check.link.decisive) || gatedBy(index).some(began);
    // A script can swallow its test runner's status, so a failing summary of tests outweighs an exit status of 0.
    if (
      own?.result === 'failed' &&
      (!exited || (check.kind === 'test' && !tasks.some(({ text }) => text === own.summary)))
    )
      return own;
    if (exited) return own?.result === 'passed' ? own : { result: 'passed' };
    if (status === 'interrupted') return { result: 'unknown' };
    const mateFailed = matesOf(check).some((other) => shown[other]?.result === 'failed');
    if ((!explained || (mateFailed && kindsIn(check.command).join() === check.kind)) && commandFailed(check, index))
      return isToBlame(check, index) ? { result: 'failed', summary: failure } : { result: 'unknown', taskFailed: true };
    if (own) return own;
    const success = runnerSuccess(plain);
    if (success && !failure) return { result: 'passed', summary: success };
    return failure || mateFailed
      ? { result: 'unknown' }
      : quietResult(check, filtersAfter(links, places[index] ?? -1), line);
  });
  const skipped = indexes.filter((index) => results[index]?.result === 'failed').flatMap(gatedBy);
  return results.map((result, index) => {
    if (skipped.includes(index) && !began(index)) return null;
    const alike = places.filter((_, other) => checks[other]?.kind === checks[index]?.kind);
    const idle = result.result === 'passed' && checks[index]?.words.some((word) => CHECKS_NOTHING.test(word));
    return idle || isOfOtherSource(links, alike, result) ? { result: 'unknown' } : result;
  });
}
