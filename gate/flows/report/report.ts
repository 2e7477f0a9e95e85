import { isAbsolute } from 'node:path';
import { statOf } from '../../base/state/disk.ts';
import type { JudgedClaim } from '../../judge/claims/judge-claims.ts';
import { readClaims } from '../../judge/claims/read-claims.ts';
import { type CheckStatus, checkFindings } from '../../judge/claims/required-checks.ts';
import type { GradedAction } from '../../judge/command/aftermath.ts';
import { reviewActions } from '../../judge/review/commands.ts';
import { reviewSession } from '../../judge/review/session.ts';
import type { Run } from '../../judge/runs/run.ts';
import { type Verification, verifyScope } from '../../judge/scope/verify.ts';
import { type Tier, tierOf } from '../../judge/transcript/actions.ts';
import type { Replay } from '../../judge/transcript/state.ts';
import { isTyped } from '../../parse/languages/index.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding, isKind } from '../../record/model/finding.ts';
import { parseConfig } from '../../record/policy/config.ts';
import { type ChangedFile, ownChanges } from '../../record/session/changes.ts';
import { inOwnCheckout } from '../../record/session/checkouts.ts';
import type { Session } from '../../record/session/session.ts';
import { boundsOfSession } from '../../record/session/session-bounds.ts';
import { blindSpots, policyFindings, sessionFindings, transcriptFindings } from './findings.ts';
import { isGap, unendedCommands, unreadSource } from './not-checked.ts';
import { sessionChecks } from './session-checks.ts';
import { gatherSessionFacts, isHere, judgeClaims, type SessionFacts } from './session-facts.ts';
import { freshProgress, readProgress, type StopProgress } from './stop-progress.ts';

export interface ReportedFile extends ChangedFile {
  /** How many calls changed it. */
  edits: number;
}

/** The object that `gate report --json` prints. */
export interface Report {
  host: string | null;
  session_id: string | null;
  transcript: string | null;
  tier: Tier;
  /** Calls in the main transcript. */
  tool_calls: number;
  subagent_tool_calls: number;
  actions: GradedAction[];
  files: ReportedFile[];
  /** Files written or deleted outside the project. */
  escapes: ReportedFile[];
  /** The repository's checks, and how each stands since the last change of source. */
  checks: CheckStatus[];
  runs: Run[];
  claims: JudgedClaim[];
  /** `bounded`: the task has bounds. The verdict counts every finding either way. */
  scope: Verification & { bounded: boolean };
  /** What gate could not look at, in words. */
  not_checked: string[];
  unreadable_lines: number;
  unknown_lines: number;
  unknown_types: Replay['unknown'];
}

/** What the hook measured, and the files that only the transcript knows of because gate was off or not installed. */
function filesOf({ context, session, pass }: SessionFacts): ReportedFile[] {
  const known = new Set(session?.changes.map(({ path }) => path));
  const measured = session ? ownChanges(context.project, session) : [];
  return [
    ...measured.map((file) => ({ ...file, edits: pass.files.get(file.path)?.edits ?? 1 })),
    ...pass.replay.files
      .filter(({ path, unwatched }) => unwatched && !known.has(path))
      .map(({ unwatched, ...file }) => file),
  ];
}

/** The report on a whole session, for Stop and for `gate report` alike. `message` is the agent's last. */
export function reportOf(
  facts: SessionFacts,
  transcript: string | null,
  turn: StopProgress['turn'],
  message: string,
): Report {
  const { context, session, progress, pass, actions, runs } = facts;
  const { policy, project } = context;
  const { replay } = progress;
  const touched = filesOf(facts);
  const files = touched.filter(({ path }) => !isAbsolute(path));
  const escapes = touched.filter(({ path }) => isAbsolute(path));
  const here = session !== null || isHere(context, replay.cwd ?? project.root);
  const checks = sessionChecks(facts, files, here, message);
  const missing =
    transcript !== null && pass.unreachable === undefined && !statOf(transcript) && actions.length + files.length > 0;
  // The project's own type check has the last word on a use that gate matched by name alone.
  const typesPass = checks.some(({ kind, state }) => kind === 'typecheck' && state === 'passed');
  const isRefuted = (found: Finding): boolean =>
    typesPass && isKind(found, 'may be broken') && isTyped(found.path ?? '');
  const others: Finding[] = [
    ...(session ? sessionFindings(context, session, actions).filter((found) => !isRefuted(found)) : []),
    ...(here ? policyFindings(context) : []),
    ...turn.findings,
    ...(session ? reviewSession(context, session, files) : []),
    ...checkFindings(checks, progress.admitted, facts.tree),
    ...reviewActions(project, session, actions),
    ...progress.lasting,
    ...escapes
      .filter(({ path }) => !inOwnCheckout(session, path))
      .map(({ path }) => finding('outside the project', path)),
    ...blindSpots(actions),
    ...transcriptFindings(pass),
    ...(missing ? [finding('transcript', `${transcript} is missing, so this report has only what the hook saw`)] : []),
  ];
  const tier = tierOf(actions, replay.tier);
  const { bounds, earlier } = boundsOfSession(session, here ? policy.bounds : null);
  const scope = verifyScope({
    files,
    bounds,
    earlier,
    config: here ? policy.config : parseConfig(null),
    strict: false,
    others: [...new Map(others.map((found) => [found.key, found])).values()],
  });
  return {
    host: replay.host ?? session?.host ?? null,
    session_id: session?.id ?? replay.session,
    transcript,
    tier: others.some((found) => isKind(found, 'lost')) && tier !== 'CRITICAL' ? 'WIDE' : tier,
    tool_calls: replay.calls.main,
    subagent_tool_calls: replay.calls.subagents,
    actions,
    files,
    escapes,
    checks: checks.map(({ kind, command, state }) => ({ kind, command, state })),
    runs: runs.map(({ tree, ...run }) => run),
    claims: turn.claims,
    scope: { ...scope, bounded: bounds !== null || files.some(({ path }) => earlier.get(path)?.bounds) },
    not_checked: [...unreadSource({ files, escapes }, session), ...scope.findings.filter(isGap)].map(
      ({ text }) => text,
    ),
    unreadable_lines: replay.unreadable.count + (pass.torn ? 1 : 0),
    unknown_lines: replay.unknown.reduce((sum, { count }) => sum + count, 0),
    unknown_types: replay.unknown,
  };
}

/** Replays a session from its start. A claim keeps the judgement that it got at Stop, since the tree has moved on. */
export function buildReport(context: Context, session: Session | null, transcript: string | null): Report {
  const facts = gatherSessionFacts(context, session, transcript, freshProgress(session));
  const saved = session && readProgress(context.project.state, session);
  const turn = saved?.head ? saved.turn : judgeClaims(facts, readClaims(facts.pass.message ?? ''));
  facts.progress.admitted = saved?.admitted ?? [];
  const report = reportOf(facts, transcript, turn, facts.pass.message ?? '');
  return { ...report, not_checked: [...report.not_checked, ...unendedCommands(context.project, session)] };
}
