import { join } from 'node:path';
import { isDeclined, resultOf } from '../../judge/transcript/find-result.ts';
import type { Hold } from '../../record/approvals/approval-store.ts';
import { pendingHolds } from '../../record/approvals/holds.ts';
import { openCalls } from '../../record/authorship/open-calls.ts';
import { type Candidate, makeCandidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { Unapproved } from '../../record/model/policy.ts';

/** Something that waits for the person. A `policy` entry is a loosened config or bounds file that is not yet in force. */
export interface Pending
  extends Pick<Hold, 'id' | 'worktree' | 'session' | 'decision' | 'rule' | 'reason' | 'paths' | 'command'> {
  kind: Hold['kind'] | 'policy';
  at: string | null;
}

export function policyCandidate({ project, policy }: Context, { path, bytes }: Unapproved): Candidate {
  const accepted = policy.texts[path];
  const absolute = join(project.root, path);
  return makeCandidate(project, [
    { absolute, spelled: absolute, before: accepted === undefined ? null : Buffer.from(accepted), after: bytes },
  ]);
}

/** A no at the host's prompt ends the turn with no event, so the hold is still stored until the session's next call. */
function unansweredHolds({ project, hosts }: Context): Hold[] {
  const holds = pendingHolds(project);
  const asked = holds.length > 0 ? openCalls(project).filter(({ approval }) => approval === 'asked') : [];
  const declined = asked.filter((call) => isDeclined(call, resultOf(hosts.transcripts, call)));
  return holds.filter(({ id, at }) => !declined.some((call) => call.subject === id && call.at >= at));
}

export function listPending(context: Context): Pending[] {
  const { project, policy } = context;
  const holds = unansweredHolds(context).map(({ rules: _, at, ...hold }) => ({
    ...hold,
    at: new Date(at).toISOString(),
  }));
  const loosened = policy.unapproved.map((change): Pending => {
    const { id } = policyCandidate(context, change);
    const reason = `${change.path} was changed during an agent's call, and the change ${change.ways.join('; ')}`;
    return {
      id,
      kind: 'policy',
      worktree: project.worktree,
      session: null,
      at: null,
      decision: 'ask_human',
      rule: 'protected.policy',
      reason,
      paths: [change.path],
    };
  });
  return [...holds, ...loosened];
}
