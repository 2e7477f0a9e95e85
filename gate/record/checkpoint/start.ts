import { readHead } from '../../base/repo/head.ts';
import { record } from '../ledger/ledger.ts';
import type { SessionContext } from '../model/context.ts';
import { addCheckpoint, checkpointId } from './checkpoint-log.ts';
import { prune } from './prune.ts';
import { takeSnapshot } from './take.ts';

/** The list serves only `rewind --force` of a file that no call changed. git names tracked files first. */
const MAX_LISTED = 200;

/** The checkpoint at the start of a session. */
export function checkpointStart(context: SessionContext): void {
  const { project, caller } = context;
  const { session, turn } = caller;
  prune(project);
  const at = Date.now();
  const { head, files, dirty, skipped } = takeSnapshot(context);
  const { branch } = readHead(project);
  const id = checkpointId(session, 'start', at);
  const changed = new Set(dirty.slice(0, MAX_LISTED));
  addCheckpoint(project.state, {
    id,
    session,
    turn,
    at,
    worktree: project.worktree,
    head,
    branch,
    reason: 'start',
    label: '',
    destructive: false,
    skipped,
    steps: [],
    lasting: [],
    files: files.filter(([path]) => changed.has(path)).map(([path, content, mode]) => [path, content, mode]),
  });
  record(project.state, { type: 'checkpoint', id, reason: 'start' }, session);
}
