import { lazy } from '../../base/memo.ts';
import { byPrefix } from '../../base/text/id.ts';
import { promptsOf } from '../../judge/transcript/prompts.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { allCheckpoints, type Checkpoint, sessionCheckpoints } from '../../record/checkpoint/checkpoint-log.ts';
import { type Elsewhere, workElsewhere } from '../../record/checkpoint/choose.ts';
import { checkpointOf } from '../../record/checkpoint/of-call.ts';
import { isOwn, standingIn, turnsOf } from '../../record/checkpoint/turns.ts';
import type { Context } from '../../record/model/context.ts';
import { promptedTurns } from '../../record/session/prompted-turns.ts';
import { readSession } from '../../record/session/session.ts';

/** This worktree's checkpoints, oldest first, with those of calls that are still open. */
export function listCheckpoints({ project }: Context, session?: string): Checkpoint[] {
  const open = openCalls(project)
    .filter(({ root }) => root === project.root)
    .map((call) => checkpointOf(project, call, []));
  const all = [...allCheckpoints(project.state).filter(({ worktree }) => worktree === project.worktree), ...open];
  const ids = all.map((checkpoint) => checkpoint.session);
  const id = session && byPrefix(session, ids, 'session of this worktree', '`gate checkpoints` lists them.');
  return all.filter((checkpoint) => !id || checkpoint.session === id).sort((a, b) => a.at - b.at);
}

/** A turn that changed files. */
export interface TurnSummary {
  session: string;
  number: number;
  /** The host's id for it. */
  turn: string | null;
  at: number;
  /** The start of its prompt, if the transcript has it. */
  prompt: string | null;
  /** What it changed in this worktree. */
  changed: string[];
  /** Those of them that a rewind has taken back. */
  rewound: string[];
  elsewhere: Elsewhere[];
}

export function promptsOfSession({ project, hosts }: Context, session: string): Map<string | null, string> {
  const prompted = promptedTurns(project.state, session);
  if (prompted.size > 0) return prompted;
  const { host, transcript } = readSession(project.state, session) ?? {};
  const format = hosts.transcripts.find((other) => other.host === host);
  return transcript && format ? promptsOf(transcript, format) : new Map();
}

/** The numbered turns of a session, oldest first. */
export function listTurns(context: Context, session: string): TurnSummary[] {
  const { project } = context;
  const all = sessionCheckpoints(project.state, session);
  const standing = standingIn(all);
  const prompts = lazy(() => promptsOfSession(context, session));
  const pathsOf = (calls: Checkpoint[]): Set<string> =>
    new Set(calls.flatMap(({ steps }) => steps.filter(isOwn).map(({ path }) => path)));
  return turnsOf(all).flatMap(({ number, id, calls }) => {
    if (number === null) return [];
    const here = calls.filter(({ worktree }) => worktree === project.worktree);
    const [changed, left] = [[...pathsOf(here)].sort(), pathsOf(here.map(standing))];
    return {
      ...{ session, number, turn: id, at: calls[0]?.at ?? 0, prompt: prompts().get(id) ?? null },
      ...{ changed, rewound: changed.filter((path) => !left.has(path)), elsewhere: workElsewhere(project, calls) },
    };
  });
}
