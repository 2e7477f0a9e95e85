import { type ScoreInput, score } from '../../../math/score.ts';
import { gapsOf } from '../../parse/names/search.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { findHold } from '../../record/approvals/holds.ts';
import type { AssessedFile, Assessment, DeclaredRisk } from '../../record/model/assessment.ts';
import type { Candidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { Evidence, Impact } from '../../record/model/evidence.ts';
import { undoesOwnChanges } from '../../record/session/changes.ts';
import { inOwnCheckout } from '../../record/session/checkouts.ts';
import { readSession, type Session } from '../../record/session/session.ts';
import { gatherEvidence } from '../evidence/gather.ts';
import { besides } from '../evidence/leftovers.ts';
import { hasSeenUses } from '../evidence/seen-uses.ts';
import { triedTests } from '../evidence/test-runs.ts';
import { withPromoted } from './adjust.ts';
import { certainBreaks, decide, type History, manyBreaks, needingTests } from './decide.ts';
import { scoreInput } from './risk.ts';

export interface Assessed {
  candidate: Candidate;
  assessment: Assessment;
  evidence: Evidence;
  inputs: ScoreInput;
}

/** Every assessment goes into the ledger, so its lists are bounded. */
const MAX_SYMBOLS = 40;
const MAX_LISTED = 1000;

function graphFields(impact: Impact | undefined): Partial<AssessedFile> {
  if (!impact) return {};
  const { symbols, fit, exposed, fanIn, percentile, radius } = impact;
  const first = symbols
    .toSorted((a, b) => Number(b.kind === 'contract') - Number(a.kind === 'contract'))
    .slice(0, MAX_SYMBOLS);
  return { symbols: first, fit, exposed, fan_in: fanIn, fan_in_percentile: percentile, blast_radius: radius };
}

/** Only a session can be seen to run tests. Without one, the person who asks is not held to rule 7. */
function testsNotRun(context: Context, session: Session | null, { files }: Evidence): string[] {
  const untried = (tests: string[]): boolean =>
    session !== null && tests.length > 0 && !triedTests(context, session, tests);
  return [
    ...new Set(needingTests(files).flatMap(({ impact }) => (impact && untried(impact.tests) ? impact.tests : []))),
  ];
}

export const checkoutKey = (root: string): string => `inspect.other-checkout:${root}`;

function historyOf(context: Context, session: Session | null, candidate: Candidate, evidence: Evidence): History {
  const { project } = context;
  const tries = (path: string): number => session?.tries.filter((tried) => tried === path).length ?? 0;
  return {
    undoesOwnChanges: session !== null && undoesOwnChanges(project, session, candidate),
    heldBy: findHold(project, readApprovals(project.state), candidate.id)?.rules ?? [],
    tries: evidence.files.reduce((most, { path }) => Math.max(most, tries(path)), 0),
    checkouts: evidence.files.flatMap(({ checkout }) =>
      checkout && (session?.once.includes(checkoutKey(checkout.root)) || inOwnCheckout(session, checkout.root))
        ? [checkout.root]
        : [],
    ),
    sawBreaks:
      manyBreaks(evidence) !== null && hasSeenUses(context.caller?.transcript ?? null, certainBreaks(evidence)),
    testsNotRun: testsNotRun(context, session, evidence),
  };
}

/** Gathers the evidence and decides. It records nothing. `deepen` adds slower evidence, such as the compiler's. */
export function assess(
  context: Context,
  candidate: Candidate,
  risks: DeclaredRisk[] = [],
  deepen?: (evidence: Evidence) => Evidence,
): Assessed {
  const { project, policy, caller } = context;
  const session = caller && readSession(project.state, caller.session);
  const gathered = gatherEvidence(context, candidate, session);
  const evidence = deepen?.(gathered) ?? gathered;
  const { inputs, learned, missing } = withPromoted(project.state, evidence, risks, scoreInput(evidence, risks));
  const scores = score(inputs);
  const history = historyOf(context, session, candidate, evidence);
  const decision = decide({
    evidence,
    scores,
    history,
    strict: policy.mode === 'strict',
    maxExpectedLoss: policy.config.maxExpectedLoss,
  });
  const files = evidence.files.map(
    ({ path, operation, kind, added, removed, stage, outOfScope, impact, compiler }, index) => {
      const { before = null, after = null } = candidate.changes[index]?.file ?? {};
      return {
        path,
        before,
        after,
        operation,
        kind,
        added,
        removed,
        criticality: stage,
        out_of_scope: outOfScope,
        ...graphFields(impact),
        compiler,
      };
    },
  );
  const { leftovers } = evidence;
  const assessment: Assessment = {
    id: candidate.id,
    ...decision,
    scores,
    files,
    breaks: [...evidence.breaks, ...besides(leftovers?.places ?? [], evidence.breaks)].slice(0, MAX_LISTED),
    affected_tests: evidence.affectedTests.slice(0, MAX_LISTED),
    missing_evidence: [
      ...evidence.files.flatMap((file) => file.missing),
      ...(leftovers ? [...gapsOf(leftovers), ...leftovers.unsure] : []),
      ...(evidence.uncompiled ?? []),
      ...missing,
    ],
    public_api_breaks: evidence.publicBreaks.slice(0, MAX_SYMBOLS),
    weakened_tests: evidence.weakened.slice(0, MAX_SYMBOLS),
    complexity_delta: evidence.complexityDelta,
    learned,
  };
  return { candidate, assessment, evidence, inputs };
}
