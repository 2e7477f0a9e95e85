import { posix } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { inside } from '../../base/repo/paths.ts';
import {
  CHECK_ORDER,
  checksFor,
  kindsOfCommand,
  type RepositoryCheck,
  repositoryChecks,
} from '../../judge/checks/repository-checks.ts';
import { admitsFailure } from '../../judge/claims/admissions.ts';
import { folderOf } from '../../judge/claims/reach.ts';
import {
  admissionKey,
  failuresByKind,
  type JudgedCheck,
  judgeByKind,
  judgeConfigured,
  mayHaveRunUnseen,
  type RunOfPart,
} from '../../judge/claims/required-checks.ts';
import { mindingLayout } from '../../judge/claims/tidied.ts';
import type { WatchedRun } from '../../judge/claims/watched-runs.ts';
import { isCheck } from '../../judge/runs/check-command.ts';
import { sceneOf } from '../../judge/transcript/state.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import type { SessionFacts } from './session-facts.ts';

const KEEP_ADMITTED = 40;

/** The runs as one check sees them: those in a package below its folder are a part of it, and those elsewhere are none. */
function runsWithin(root: string, { source }: RepositoryCheck, runs: WatchedRun[]): RunOfPart[] {
  const home = source.startsWith('.github/') ? '.' : posix.dirname(source);
  return runs.flatMap((run) => {
    const folder = folderOf(root, run) ?? home;
    if (folder === home) return run;
    return home === '.' || folder.startsWith(`${home}/`) ? { ...run, narrowed: true, wholeHere: !run.narrowed } : [];
  });
}

/** The config's `checks`, or else those that the repository's files name for this source. */
function namedChecks({ context, pass, staleness }: SessionFacts, runs: WatchedRun[], source: string[]): JudgedCheck[] {
  const { root } = context.project;
  const surroundings = { ...sceneOf(pass), root, cwd: root };
  const { checks } = context.policy.config;
  const tasks = checks.length > 0 ? repositoryChecks(surroundings) : [];
  const configured = (command: string): JudgedCheck => {
    const [kind = 'other', ...more] = kindsOfCommand(command, surroundings);
    const body = tasks.find((task) => isCheck(command, task.command))?.body;
    return judgeConfigured({ kind: more.length > 0 ? 'other' : kind, command, body }, runs, staleness);
  };
  const judged =
    checks.length > 0
      ? checks.map(configured)
      : checksFor(surroundings, source).map((check) => judgeByKind(check, runsWithin(root, check, runs), staleness));
  // One configured check is not taken to run another.
  const unnamed = runs.filter(({ command }) => !checks.some((check) => isCheck(command, check)));
  const unsure = mayHaveRunUnseen(unnamed, staleness);
  return judged.map((check) => (unsure && check.state === 'not run' ? { ...check, state: 'unknown' } : check));
}

/** Where nothing names a check, the kinds that ran on this source are all there is to tell. */
const checksThatRan = ({ staleness }: SessionFacts, runs: WatchedRun[]): JudgedCheck[] =>
  CHECK_ORDER.flatMap((kind) => {
    const judged = judgeByKind({ kind, command: '' }, runs, staleness);
    const run = judged.failure ?? runs.findLast((one) => one.kind === (kind === 'format' ? 'lint' : kind));
    return run && judged.state !== 'not run' ? { ...judged, command: run.command } : [];
  });

/** Words that explain a failure without naming its check: "the 2 errors are from ...", "that error is pre-existing". */
const EXPLAINS =
  /\b(errors?|failures?)\b\W? [^.\n]{0,60}\b(is|are) (just|only|from|due to|pre-?existing|unrelated)\b|\bexpected\b[^.\n]{0,20}\b(errors?|failures?)\b\W? (is|are)\b|\b(was|is) (just )?flaky\b/i;

function isAdmitted({ kind }: JudgedCheck, message: string): boolean {
  return (
    EXPLAINS.test(message) || admitsFailure(message, kind === 'other' ? undefined : kind === 'format' ? 'lint' : kind)
  );
}

/** The checks that stand behind a session's work, and any other that failed. What `message` owns up to is noted in `progress`. */
export function sessionChecks(
  given: SessionFacts,
  files: ChangedFile[],
  here: boolean,
  message: string,
): JudgedCheck[] {
  const facts = { ...given, staleness: mindingLayout(given.staleness, given.progress.tidied) };
  const { progress, pass, staleness } = facts;
  const { root } = sceneOf(pass);
  const runs = facts.runs.filter(({ cwd }) => cwd === undefined || inside(root, cwd) !== null);
  const source = files.map(({ path }) => path).filter(isSource);
  const named = here && source.length > 0 ? namedChecks(facts, runs, source) : [];
  const listed = named.length > 0 ? named : checksThatRan(facts, runs);
  const isListed = ({ failure }: JudgedCheck): boolean =>
    listed.some((check) => check.failure?.call_id === failure?.call_id);
  const checks = [...listed, ...failuresByKind(runs, staleness).filter((check) => !isListed(check))];
  const admitted = checks.flatMap((check) => (check.failure && isAdmitted(check, message) ? admissionKey(check) : []));
  progress.admitted = [...new Set([...progress.admitted, ...admitted])].slice(-KEEP_ADMITTED);
  return checks;
}
