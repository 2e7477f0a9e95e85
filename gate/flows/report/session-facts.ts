import { isAbsolute } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { isTemporary } from '../../base/repo/place.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { sha256 } from '../../base/state/hash.ts';
import { claimFindings, type JudgedClaim, joinRuns, judgeClaim } from '../../judge/claims/judge-claims.ts';
import { type Claim, readPublishedClaims } from '../../judge/claims/read-claims.ts';
import { withInputsNow } from '../../judge/claims/run-inputs.ts';
import { byOrder, byTree, type Staleness } from '../../judge/claims/stale.ts';
import { tidies } from '../../judge/claims/tidied.ts';
import { readWatchedRuns, type WatchedRun, type WatchedRuns } from '../../judge/claims/watched-runs.ts';
import type { GradedAction } from '../../judge/command/aftermath.ts';
import { isLater } from '../../judge/runs/run.ts';
import { type Scene, type Tier, tierOf } from '../../judge/transcript/actions.ts';
import { addHookCommand } from '../../judge/transcript/calls.ts';
import { underHookIds } from '../../judge/transcript/hook-ids.ts';
import { advance, databaseOf, unfinished } from '../../judge/transcript/replay.ts';
import { endPass, type ReplayPass, startPass } from '../../judge/transcript/state.ts';
import type { Context } from '../../record/model/context.ts';
import type { TranscriptEvent, TranscriptFormat } from '../../record/model/transcript.ts';
import type { Session } from '../../record/session/session.ts';
import { causesOf } from './first-line.ts';
import { type GraveCalls, gradeActions, noteResult } from './grade-actions.ts';
import { type LedgerSinceStop, moreSevere, readLedgerSinceStop } from './ledger-since-stop.ts';
import { followTranscript, type StopProgress } from './stop-progress.ts';

/** What the transcript, the ledger and the tree say, up to now. */
export interface SessionFacts {
  context: Context;
  session: Session | null;
  progress: StopProgress;
  pass: ReplayPass;
  hookRecords: LedgerSinceStop | null;
  watch: WatchedRuns | null;
  /** Those since the last Stop, and those of calls that have not ended. */
  actions: GradedAction[];
  runs: WatchedRun[];
  staleness: Staleness;
  /** Stands for the state of the source that the session has changed. */
  tree: string;
}

/** Whether the session worked in this project, rather than in another or on another machine. */
export const isHere = ({ project }: Context, cwd: string): boolean => inside(project.root, realPath(cwd)) !== null;

function scenes(context: Context): ReplayPass['sceneFor'] {
  const scratch = new Map<string, boolean>();
  const isScratch = (path: string): boolean => {
    const found =
      scratch.get(path) ?? (context.hosts.looksScratch(path) || isTemporary(path) || context.hosts.isScratch(path));
    scratch.set(path, found);
    return found;
  };
  const hosts = context.hosts.shell;
  const scenesByFolder = new Map<string, Scene>();
  const sceneFor = (cwd: string): Scene => {
    if (isHere(context, cwd))
      return { root: context.project.root, home: homeFolder(), hosts, isScratch, known: new Map() };
    const home = /^(\/[A-Z]:)?\/(home|Users)\/[^/]+/.exec(cwd)?.[0] ?? homeFolder();
    return { root: (statOf(cwd) && findCheckout(cwd)?.root) || cwd, home, hosts, isScratch, known: new Map() };
  };
  return (cwd) => {
    const scene = scenesByFolder.get(cwd) ?? sceneFor(cwd);
    scenesByFolder.set(cwd, scene);
    return scene;
  };
}

/** The same formats with the hook's ids for calls, which also show each event to `listen` before the replay takes it. */
const overheard = (
  pass: ReplayPass,
  formats: TranscriptFormat[],
  listen: (event: TranscriptEvent) => void,
): TranscriptFormat[] =>
  formats.map((format) => ({
    ...format,
    read(line) {
      const read = format.read(line);
      const events = read && underHookIds(pass, read);
      for (const event of events ?? []) listen(event);
      return events;
    },
  }));

/** Brings `progress` up to date. `session` is null for a transcript that gate has no record of. */
export function gatherSessionFacts(
  context: Context,
  session: Session | null,
  path: string | null,
  progress: StopProgress,
): SessionFacts {
  const { project, policy, hosts } = context;
  const watch = session && readWatchedRuns(project.state, session.id);
  const hookRecords = session && watch && readLedgerSinceStop(context, session, progress, watch);
  const transcript = path !== null && (statOf(path) || databaseOf(hosts.transcripts, path)) ? path : null;
  if (transcript !== null) followTranscript(progress, transcript);
  const { replay } = progress;
  const pass = startPass(replay, { hookRecords, sceneFor: scenes(context), required: policy.config.checks });
  // The hook knows the project, which a session can enter after it has started elsewhere.
  if (session && !(replay.cwd && isHere(context, replay.cwd)) && context.caller) replay.cwd = project.root;
  const [earlierTier, grave]: [Tier, GraveCalls] = [replay.tier, new Map()];
  const formats = overheard(pass, hosts.transcripts, (event) => {
    noteResult(pass, grave, event);
    if (!session && event.type === 'call' && event.work.type === 'command' && tidies(event.work.command))
      progress.tidied = { call: event.id, at: event.at ?? replay.at };
  });
  if (transcript !== null) advance(pass, transcript, formats);
  if (session) replay.cwd ??= project.root;
  if (!pass.cutShort) for (const command of hookRecords?.commands.values() ?? []) addHookCommand(pass, command);
  const open = replay.open.map((call) => unfinished(pass, call));
  const ended = gradeActions(pass, pass.actions, grave, hookRecords);
  const unended = gradeActions(
    pass,
    open.flatMap(({ actions }) => actions),
    grave,
    hookRecords,
  );
  replay.tier = tierOf(ended, earlierTier);
  progress.causes = [
    ...new Set([...(replay.tier === earlierTier ? progress.causes : []), ...causesOf(ended, replay.tier)]),
  ];
  endPass(pass);
  progress.lasting.push(...moreSevere(context, pass));

  const runs = joinRuns([...replay.runs, ...open.flatMap((call) => call.runs)], watch?.runs ?? []);
  const changes = session?.changes.filter((change) => isSource(change.path)) ?? [];
  return {
    ...{ context, session, progress, pass, hookRecords, watch },
    actions: [...ended, ...unended].sort((a, b) => a.event_index - b.event_index),
    runs: session ? runs.map((run) => withInputsNow(project, session, run)) : runs,
    staleness: session ? byTree(project, replay.lastEdit, watch?.heads) : byOrder(replay.lastEdit),
    tree: sha256(JSON.stringify(changes.map((change) => [change.path, change.steps.at(-1)?.after]))).slice(0, 12),
  };
}

export function judgeClaims(facts: SessionFacts, stated: Claim[]): StopProgress['turn'] {
  const { context, session, pass, runs, staleness, tree } = facts;
  const { attempts, lastEdit, cwd, files } = pass.replay;
  const changed = [...new Set([...(session?.changes ?? []), ...files].map(({ path }) => path))].filter(
    (path) => !isAbsolute(path),
  );
  const project = session || (cwd !== null && isHere(context, cwd)) ? context.project : null;
  const judge = (claim: Claim): JudgedClaim =>
    judgeClaim(claim, runs, staleness, { project, changed, attempts, lastEdit });
  // A pull request's text was about the source as it was then.
  const { pullRequest } = pass;
  const published =
    pullRequest && !(lastEdit && isLater(lastEdit, pullRequest)) ? readPublishedClaims(pullRequest.text) : [];
  const claims = [...stated, ...published].map(judge);
  return { claims, findings: claimFindings(claims, tree) };
}
