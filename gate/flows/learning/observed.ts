import { isSource } from '../../base/repo/file-kind.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import type { Assessment } from '../../record/model/assessment.ts';
import type { Labels, Outcome } from '../../record/model/outcome.ts';
import type { Case, Landing } from './experience.ts';

type Recorded<Type> = Extract<LedgerRecord, { type: Type }>;

/** The session's candidates that landed since a time, and that changed the code of one of these files. */
function landedSince(landings: Landing[], own: string | undefined, since: number, paths: string[]): Case[] {
  const recent = landings
    .slice(landings.findLastIndex(({ at }) => at < since) + 1)
    .filter(({ session }) => session === undefined || session === own);
  const touches = ({ files }: Case): boolean =>
    files.some(({ path, kind }) => kind !== 'cosmetic' && paths.includes(path));
  return [...new Set(recent.map(({ found }) => found))].filter(touches);
}

/** The compiler's verdict in `gate assess --deep`. It is about the bytes, whether or not they land. */
export function deepOutcome({ files }: Assessment): Outcome | null {
  const judged = files.filter(
    ({ path, operation, kind }) => isSource(path) && operation !== 'create' && kind !== 'cosmetic',
  );
  const broken = files.some(({ compiler }) => compiler?.verdict === 'broken');
  // Where the graph found no users, the compiler was never asked.
  const whole = judged.some(({ fan_in }) => fan_in) && judged.every(({ compiler }) => compiler?.verdict === 'whole');
  return broken || whole ? { source: 'compiler', labels: { dependency_break: broken } } : null;
}

function labelsOf({ kind, passed, blamed = [] }: Recorded<'run'>, { files }: Case): Labels {
  if (kind === 'test') return { test_regression: !passed, success: passed };
  if (passed) return { dependency_break: false };
  // A compiler names files from the folder that it ran in, or from the root of the disk.
  const isOwn = (named: string): boolean =>
    files.some(({ path }) => `/${path}`.endsWith(`/${named}`) || named.endsWith(`/${path}`));
  return blamed.every(isOwn) ? {} : { dependency_break: true };
}

/**
 * A run speaks of one candidate if that is the only change to the source since the same command last passed. Any other pass is
 * noted as shared: its failing twin could not be put down to anyone, so training on it would flatter the rates.
 */
export function runOutcomes(run: Recorded<'run'>, landings: Landing[]): [Case, Outcome][] {
  const { kind, passed, since, changed } = run;
  const source = kind === 'test' ? 'tests' : 'compiler';
  const cases = landedSince(
    landings,
    run.session,
    since,
    changed.map(([path]) => path),
  );
  const [first] = cases;
  const explains = ({ files }: Case): boolean =>
    changed.every(([path, hash]) => files.some((file) => file.path === path && file.after === hash));
  const alone = run.baseline && cases.length === 1 && first !== undefined && explains(first);
  if (!alone && !passed) return [];
  return cases.flatMap((found): [Case, Outcome][] => {
    const labels = labelsOf(run, found);
    return Object.keys(labels).length > 0 ? [[found, { source, labels, shared: alone ? undefined : true }]] : [];
  });
}

export function rewindOutcomes(
  { session, since, until, paths }: Recorded<'rewind'>,
  landings: Landing[],
): [Case, Outcome][] {
  const earlier = landings.filter(({ at }) => until === undefined || at < until);
  const cases = landedSince(earlier, session, since, paths);
  const shared = cases.length > 1 ? true : undefined;
  return cases.map((found) => [found, { source: 'rewind', status: 'rejected', labels: { success: false }, shared }]);
}
