import { isSource } from '../../base/repo/file-kind.ts';
import { readHead } from '../../base/repo/head.ts';
import { bearsOnTests, weakenedTests } from '../../judge/evidence/weakened.ts';
import { findingOf } from '../../judge/review/findings.ts';
import { filesNamed } from '../../judge/review/neighbours.ts';
import { reviewChange } from '../../judge/review/review.ts';
import { isDerived, type Verification, verifyScope } from '../../judge/scope/verify.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Bounds } from '../../record/model/policy.ts';
import { onBranch } from '../../record/policy/bounds.ts';
import { withTask } from '../../record/policy/task-scope.ts';
import { breakFindings } from './breaks.ts';
import type { ChangeSet } from './change-set.ts';
import type { ExecutorReport } from './executor-report.ts';
import { boundsFor, configFor, type NamedBounds } from './policy-for-change.ts';
import { fileClaims, runClaims } from './report-claims.ts';
import { seenRuns } from './seen-runs.ts';

interface VerifyOptions {
  bounds?: NamedBounds;
  report?: ExecutorReport;
  /** The branch that the change belongs to, where HEAD is detached. */
  branch?: string;
  strict?: boolean;
  /** The compiler checks the users of what changed. */
  deep?: boolean;
}

function weakened(changes: ChangeSet): Finding[] {
  const paths = changes.files.map(({ path }) => path);
  if (!paths.some(bearsOnTests)) return [];
  // Source files tell whether a test went with the code that it tested.
  const versions = changes.versions(
    paths.filter((path) => bearsOnTests(path) || isSource(path)),
    false,
  );
  return weakenedTests(versions).map(({ path, line, what }) =>
    finding('tests weakened', `${path}:${line} ${what}`, { path, line }),
  );
}

/** Every check that needs no session, as `gate verify` runs them. `bounds` are those that the change was judged by. */
export function verifyChange(
  context: Context,
  changes: ChangeSet,
  { bounds: named, report, branch, strict = false, deep = false }: VerifyOptions = {},
): { verification: Verification; bounds: Bounds | null } {
  const { project, policy } = context;
  const { files } = changes;
  const on = branch || readHead(project).branch;
  const judged = boundsFor(policy, changes, on, named);
  const fromFile = judged.rules && onBranch(judged.rules, on);
  const bounds = named ? fromFile : withTask(fromFile, policy.task);
  const { rules: config, findings: configFindings } = configFor(policy, changes);
  const claims =
    report &&
    fileClaims(
      project.root,
      report,
      files.map(({ path }) => path),
    );
  const [runs, required] = [report?.runs ?? [], files.length > 0 ? config.checks : []];
  const seen = runs.length + required.length > 0 && changes.isOnDisk() ? seenRuns(project) : [];
  const written = files.map(({ path }) => path).filter((path) => !isDerived(config, path));
  const others = [
    ...judged.findings,
    ...(claims?.findings ?? []),
    ...configFindings,
    ...changes.findings,
    ...runClaims(runs, required, seen),
    ...breakFindings(context, changes, deep),
    ...weakened(changes),
    ...reviewChange(changes.versions(written, false), (names) => filesNamed(project, names)).map(findingOf),
    ...(fromFile === judged.rules
      ? []
      : [finding('other branch', `the editable paths and the budget are for ${bounds?.branch}`)]),
  ];
  const verification = verifyScope({ files, bounds, config, strict, others });
  return { verification: { ...verification, fabricated_claims: claims?.fabricated ?? [] }, bounds };
}
