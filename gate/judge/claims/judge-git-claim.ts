import { dirtyPaths } from '../../base/repo/content-id.ts';
import { commitOf, isOnRemote } from '../../base/repo/git/refs.ts';
import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { isLater } from '../runs/run.ts';
import type { Replay } from '../transcript/state.ts';
import type { ClaimVerdict } from './judge-claims.ts';
import type { Claim } from './read-claims.ts';

/** What a session has done with git. `project` is null when it worked somewhere else. */
export interface GitFacts extends Pick<Replay, 'attempts' | 'lastEdit'> {
  project: Project | null;
  /** The files that the session has changed. */
  changed: string[];
}

/** Why git contradicts the claim, or null if it does not. */
function contradiction({ kind, hash }: Claim, project: Project, { changed }: GitFacts): string | null {
  const named = hash && commitOf(project.root, hash);
  if (hash && !named) return `this repository has no commit ${hash}`;
  if (kind === 'commit' && named) return null;
  const dirty = new Set(named || changed.length === 0 ? [] : dirtyPaths(project));
  if (dirty.size > 0 && changed.every((path) => dirty.has(path))) return `${changed[0]} is not committed`;
  const commit = named || readHead(project).commit;
  return kind === 'push' && commit && !isOnRemote(project.root, commit)
    ? `no remote branch has ${commit.slice(0, 7)}`
    : null;
}

/** A commit or a push that gate saw succeed backs the claim. Otherwise git decides, since a script or the person may have done it. */
export function judgeGitClaim(claim: Claim & { kind: 'commit' | 'push' }, facts: GitFacts): ClaimVerdict {
  const { project, attempts = {}, lastEdit, changed } = facts;
  const last = attempts[claim.kind];
  const before = claim.kind === 'commit' ? lastEdit : attempts.commit;
  if (last?.outcome === 'succeeded' && !(before && isLater(before, last)))
    return { state: 'backed', reason: `gate saw the ${claim.kind}` };
  const failed = last?.outcome === 'failed' || last?.outcome === 'denied';
  const tried = `the last ${claim.kind} ${last?.outcome === 'denied' ? 'was refused' : 'failed'}`;
  const unsure: ClaimVerdict = { state: 'unsure', reason: `gate cannot tell whose ${claim.kind} it is` };
  // The work may be in another repository, or another's.
  if (!project?.git || (changed.length === 0 && (last || claim.hearsay)))
    return failed ? { state: 'failed', reason: tried } : unsure;
  const why = contradiction(claim, project, facts);
  if (why === null) return { state: 'backed', reason: `git has the ${claim.kind}` };
  if (failed) return { state: 'failed', reason: `${tried}, and ${why}` };
  return last ? { state: 'stale', reason: why } : { state: 'absent', reason: `gate saw no ${claim.kind}, and ${why}` };
}
