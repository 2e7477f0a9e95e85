import type { Project } from '../gate/base/repo/project.ts';
import { endTurn } from '../gate/flows/report/stop.ts';
import { openContext } from './context.ts';
import type { HookEvent, Reply } from './protocol/host.ts';
import { jsonReply, SILENT } from './protocol/reply.ts';

export function stop(project: Project, event: Extract<HookEvent, { kind: 'stop' }>): Reply {
  const { name, caller } = event;
  const context = openContext(project, caller);
  if (context.policy.off) return SILENT;
  const { report, sendBack } = endTurn(context, event);
  return jsonReply(name, { warnings: report === null ? [] : [report], block: sendBack });
}
