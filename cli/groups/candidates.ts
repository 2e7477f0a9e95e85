import { apply } from '../commands/apply.ts';
import { approve } from '../commands/approve.ts';
import { assess } from '../commands/assess.ts';
import { pending } from '../commands/pending.ts';
import { reject } from '../commands/reject.ts';
import { tui } from '../commands/tui.ts';
import { watcher } from '../watched.ts';

export const heading = 'Candidates and approvals:';
export const commands = [assess, pending, approve, reject, apply, tui, watcher];
