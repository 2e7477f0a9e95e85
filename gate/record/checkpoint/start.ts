import { readHead } from '../../base/repo/head.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import type { SnapshotFile } from '../authorship/open-calls.ts';
import { record } from '../ledger/ledger.ts';
import type { SessionContext } from '../model/context.ts';
import { addCheckpoint, checkpointId } from './checkpoint-log.ts';
import { prune } from './prune.ts';
import { takeSnapshot } from './take.ts';

const MAX_INLINE = 20;

/** The checkpoint at the start of a session. */
export function checkpointStart(context: SessionContext): void {
  const { project, caller } = context;
  const { session, turn } = caller;
  prune(project);
  const at = Date.now();
  const { head, files, dirty, skipped } = takeSnapshot(context);
  const { branch } = readHead(project);
  const id = checkpointId(session, 'start', at);
  const changed = new Set(dirty);
  const starting = files
    .filter(([path]) => changed.has(path))
    .map(([path, content, mode]): SnapshotFile => [path, content, mode]);
  // Sessions that start from the same files then share one list, which is pruned like any copy.
  const listing =
    starting.length > MAX_INLINE ? saveBlob(project.state, Buffer.from(JSON.stringify(starting))) : undefined;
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
    ...(listing ? { listing } : { files: starting }),
  });
  record(project.state, { type: 'checkpoint', id, reason: 'start' }, session);
}
