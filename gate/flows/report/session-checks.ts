import { isSource } from '../../base/repo/file-kind.ts';
import { inside } from '../../base/repo/paths.ts';
import { CHECK_ORDER, checksFor, kindsOfCommand } from '../../judge/checks/repository-checks.ts';
import { type JudgedCheck, judgeByKind, judgeConfigured } from '../../judge/claims/required-checks.ts';
import { sceneOf } from '../../judge/transcript/state.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import type { SessionFacts } from './session-facts.ts';

const KEEP_ADMITTED = 40;

const admitsFailure = (message: string): boolean => /\bfail(s|ed|ing|ures?)\b/i.test(message);

/** The config's `checks`, or else those that the repository's files name for this source. */
function namedChecks({ context, pass, runs, staleness }: SessionFacts, source: string[]): JudgedCheck[] {
  const { root } = context.project;
  const surroundings = { ...sceneOf(pass), root, cwd: root };
  const { checks } = context.policy.config;
  if (checks.length === 0) return checksFor(surroundings, source).map((check) => judgeByKind(check, runs, staleness));
  return checks.map((command) => {
    const [kind = 'other', ...more] = kindsOfCommand(command, surroundings);
    return judgeConfigured({ kind: more.length > 0 ? 'other' : kind, command }, runs, staleness);
  });
}

/**
 * The checks that stand behind a session's work. Those that nothing names count too if they failed, or if nothing names any.
 * A failure that the agent's message owns up to is noted in `progress`.
 */
export function sessionChecks(
  facts: SessionFacts,
  files: ChangedFile[],
  here: boolean,
  message: string,
): JudgedCheck[] {
  const { context, progress, staleness } = facts;
  const runs = facts.runs.filter(({ cwd }) => cwd === undefined || inside(context.project.root, cwd) !== null);
  const source = files.map(({ path }) => path).filter(isSource);
  const named = here && source.length > 0 ? namedChecks({ ...facts, runs }, source) : [];
  const others = CHECK_ORDER.flatMap((kind): JudgedCheck[] => {
    const judged = judgeByKind({ kind, command: '' }, runs, staleness);
    const { state, failure } = judged;
    const isNews = failure ? !named.some((check) => check.failure?.call_id === failure.call_id) : named.length === 0;
    const run = failure ?? runs.findLast((one) => one.kind === (kind === 'format' ? 'lint' : kind));
    return state !== 'not run' && isNews && run ? [{ ...judged, command: run.command }] : [];
  });
  const checks = [...named, ...others];
  const admitted = checks.flatMap(({ failure }) => (failure && admitsFailure(message) ? failure.call_id : []));
  progress.admitted = [...new Set([...progress.admitted, ...admitted])].slice(-KEEP_ADMITTED);
  return checks;
}
