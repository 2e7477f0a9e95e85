import type { Project } from '../../base/repo/project.ts';
import { listed } from '../../base/text/printable.ts';
import type { OpenCall } from '../authorship/open-calls.ts';
import { type Checkpoint, checkpointId, type SavedStep } from './checkpoint-log.ts';

/** The checkpoint that was taken before a call. Its steps are known once the call has ended. */
export function checkpointOf({ worktree }: Project, call: OpenCall, steps: SavedStep[]): Checkpoint {
  const { session, turn, at } = call;
  const common = { id: checkpointId(session, call.id, at), session, turn, at, worktree, steps, ...call.from };
  if (call.kind === 'write') {
    const destructive = call.files.some(({ after }) => after === null);
    return {
      ...common,
      reason: 'write',
      label: listed(call.files.map(({ path }) => path)),
      destructive,
      skipped: [],
      lasting: [],
    };
  }
  return {
    ...common,
    reason: 'command',
    label: call.label,
    destructive: call.destructive,
    skipped: call.tree?.skipped ?? [],
    lasting: call.lasting,
  };
}
