import type { Project } from '../gate/base/repo/project.ts';
import { SEND_BACK } from '../gate/flows/report/stop.ts';
import { loadPolicy } from '../gate/record/policy/policy.ts';
import { beginTurn } from '../gate/record/session/prompted-turns.ts';
import type { HookEvent, Reply } from './protocol/events.ts';
import { SILENT } from './protocol/reply.ts';

/** A prompt begins a turn, unless it is gate's own, which sends the agent back within one. */
export function prompt(project: Project, { caller, text }: Extract<HookEvent, { kind: 'prompt' }>): Reply {
  if (!text.includes(SEND_BACK) && !loadPolicy(project).off) beginTurn(project.state, caller.session, text);
  return SILENT;
}
