import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { claimFindings, type JudgedClaim, joinRuns, judgeClaim, requiredFindings } from '../claims/judge.ts';
import { type Claim, readClaims } from '../claims/read.ts';
import type { Run } from '../claims/run.ts';
import { byOrder, byTree, type Staleness } from '../claims/stale.ts';
import { readWatch, type Watch, type WatchedRun } from '../claims/watch.ts';
import type { Context } from '../context.ts';
import { parseConfig } from '../policy/config.ts';
import { isSource } from '../project/file-kind.ts';
import { inside, realPath } from '../project/paths.ts';
import { isTemporary } from '../project/place.ts';
import { findCheckout } from '../project/project.ts';
import { type Action, type Scene, type Tier, tierOf } from '../replay/actions.ts';
import { addHookCommand } from '../replay/calls.ts';
import { advance, unfinished } from '../replay/replay.ts';
import { endPass, type Pass, type Replay, startPass } from '../replay/state.ts';
import { type Finding, finding } from '../scope/finding.ts';
import { type Verification, verifyScope } from '../scope/verify.ts';
import { type ChangedFile, ownChanges } from '../session/changes.ts';
import { inOwnCheckout } from '../session/checkouts.ts';
import type { Session } from '../session/session.ts';
import { statOf } from '../state/disk.ts';
import { sha256 } from '../state/hash.ts';
import { blindSpots, policyFindings, sessionFindings, transcriptFindings } from './findings.ts';
import { follow, freshProgress, type Progress, readProgress } from './progress.ts';
import { type LedgerWitness, moreSevere, readWitness } from './witness.ts';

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
  actions: Action[];
  files: ReportedFile[];
  /** Files written or deleted outside the project. */
  escapes: ReportedFile[];
  runs: Run[];
  claims: JudgedClaim[];
  scope: Verification;
  unreadable_lines: number;
  unknown_lines: number;
  unknown_types: Replay['unknown'];
}

/** What the transcript, the ledger and the tree say, up to now. */
export interface Account {
  context: Context;
  session: Session | null;
  progress: Progress;
  pass: Pass;
  witness: LedgerWitness | null;
  watch: Watch | null;
  /** Those since the last Stop, and those of calls that have not ended. */
  actions: Action[];
  runs: WatchedRun[];
  staleness: Staleness;
  /** Stands for the state of the source that the session has changed. */
  tree: string;
}

/** Whether the session worked in this project, rather than in another or on another machine. */
const isHere = ({ project }: Context, cwd: string): boolean => inside(project.root, realPath(cwd)) !== null;

function scenes(context: Context): Pass['sceneFor'] {
  const scratch = new Map<string, boolean>();
  const isScratch = (path: string): boolean => {
    // The plan and memory folders of another machine's home are known by their names.
    const found =
      scratch.get(path) ??
      (/\/\.claude\/(plans|projects)\//.test(path) || isTemporary(path) || context.hosts.isScratch(path));
    scratch.set(path, found);
    return found;
  };
  const scenesByFolder = new Map<string, Scene>();
  const sceneFor = (cwd: string): Scene => {
    if (isHere(context, cwd)) return { root: context.project.root, home: homedir(), isScratch, known: new Map() };
    const home = /^(\/[A-Z]:)?\/(home|Users)\/[^/]+/.exec(cwd)?.[0] ?? homedir();
    return { root: (statOf(cwd) && findCheckout(cwd)?.root) || cwd, home, isScratch, known: new Map() };
  };
  return (cwd) => {
    const scene = scenesByFolder.get(cwd) ?? sceneFor(cwd);
    scenesByFolder.set(cwd, scene);
    return scene;
  };
}

/** Brings `progress` up to date. `session` is null for a transcript that gate has no record of. */
export function takeAccount(
  context: Context,
  session: Session | null,
  path: string | null,
  progress: Progress,
): Account {
  const { project, policy, hosts } = context;
  const watch = session && readWatch(project.state, session.id);
  const witness = session && watch && readWitness(context, session, progress, watch);
  const transcript = path !== null && statOf(path) ? path : null;
  if (transcript !== null) follow(progress, transcript);
  const { replay } = progress;
  const pass = startPass(replay, { witness, sceneFor: scenes(context), required: policy.config.checks });
  // The hook knows the project, which a session can enter after it has started elsewhere.
  if (session && !(replay.cwd && isHere(context, replay.cwd)) && context.caller) replay.cwd = project.root;
  if (transcript !== null) advance(pass, transcript, hosts.transcripts);
  if (session) replay.cwd ??= project.root;
  if (!pass.cutShort) for (const command of witness?.commands.values() ?? []) addHookCommand(pass, command);
  const open = replay.open.map((call) => unfinished(pass, call));
  endPass(pass);
  progress.lasting.push(...moreSevere(context, pass));

  const changes = session?.changes.filter((change) => isSource(change.path)) ?? [];
  return {
    ...{ context, session, progress, pass, witness, watch },
    actions: [...pass.actions, ...open.flatMap(({ actions }) => actions)].sort((a, b) => a.event_index - b.event_index),
    runs: joinRuns([...replay.runs, ...open.flatMap(({ runs }) => runs)], watch?.runs ?? []),
    staleness: session ? byTree(project, replay.lastEdit, watch?.heads) : byOrder(replay.lastEdit),
    tree: sha256(JSON.stringify(changes.map((change) => [change.path, change.steps.at(-1)?.after]))).slice(0, 12),
  };
}

export function judgeClaims({ runs, staleness, tree }: Account, stated: Claim[]): Progress['turn'] {
  const claims = stated.map((claim) => judgeClaim(claim, runs, staleness));
  return { claims, findings: claimFindings(claims, tree) };
}

/** What the hook measured, and the files that only the transcript knows of because gate was off or not installed. */
function filesOf({ context, session, pass }: Account): ReportedFile[] {
  const known = new Set(session?.changes.map(({ path }) => path));
  const measured = session ? ownChanges(context.project, session) : [];
  return [
    ...measured.map((file) => ({ ...file, edits: pass.files.get(file.path)?.edits ?? 1 })),
    ...pass.replay.files
      .filter(({ path, unwatched }) => unwatched && !known.has(path))
      .map(({ unwatched, ...file }) => file),
  ];
}

/** The report on a whole session, for Stop and for `gate report` alike. */
export function reportOf(account: Account, transcript: string | null, turn: Progress['turn']): Report {
  const { context, session, progress, pass, actions, runs } = account;
  const { policy, project } = context;
  const { replay } = progress;
  const touched = filesOf(account);
  const files = touched.filter(({ path }) => !isAbsolute(path));
  const escapes = touched.filter(({ path }) => isAbsolute(path));
  const here = session !== null || isHere(context, replay.cwd ?? project.root);
  const required = here && files.some(({ path }) => isSource(path)) ? policy.config.checks : [];
  const missing = transcript !== null && !statOf(transcript) && actions.length + files.length > 0;
  const others: Finding[] = [
    ...(session ? sessionFindings(context, session, actions) : []),
    ...(here ? policyFindings(context) : []),
    ...turn.findings,
    ...requiredFindings(required, runs, account.staleness, account.tree),
    ...progress.lasting,
    ...escapes
      .filter(({ path }) => !inOwnCheckout(session, path))
      .map(({ path }) => finding('NOTE', 'outside the project', path)),
    ...blindSpots(actions),
    ...transcriptFindings(pass),
    ...(missing
      ? [finding('NOTE', 'transcript', `${transcript} is missing, so this report has only what the hook saw`)]
      : []),
  ];
  return {
    host: replay.host ?? session?.host ?? null,
    session_id: session?.id ?? replay.session,
    transcript,
    tier: tierOf(actions, replay.tier),
    tool_calls: replay.calls.main,
    subagent_tool_calls: replay.calls.subagents,
    actions,
    files,
    escapes,
    runs: runs.map(({ tree, ...run }) => run),
    claims: turn.claims,
    scope: verifyScope({
      files,
      bounds: here ? policy.bounds : null,
      config: here ? policy.config : parseConfig(null),
      strict: false,
      others: [...new Map(others.map((found) => [found.key, found])).values()],
    }),
    unreadable_lines: replay.unreadable.count + (pass.torn ? 1 : 0),
    unknown_lines: replay.unknown.reduce((sum, { count }) => sum + count, 0),
    unknown_types: replay.unknown,
  };
}

/** Replays a session from its start. A claim keeps the judgement that it got at Stop, since the tree has moved on. */
export function buildReport(context: Context, session: Session | null, transcript: string | null): Report {
  const account = takeAccount(context, session, transcript, freshProgress(session));
  const saved = session && readProgress(context.project.state, session);
  const turn = saved?.head ? saved.turn : judgeClaims(account, readClaims(account.pass.message ?? ''));
  return reportOf(account, transcript, turn);
}
