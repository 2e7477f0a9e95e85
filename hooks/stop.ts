import type { Project } from '../gate/base/repo/project.ts';
import { endTurn } from '../gate/flows/report/stop.ts';
import { openContext } from './context.ts';
import type { HookEvent, Reply } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';
import { SILENT } from './protocol/reply.ts';

export function stop(project: Project, host: Host, event: Extract<HookEvent, { kind: 'stop' }>): Reply {
  const { name, caller } = event;
  const context = openContext(project, caller);
  if (context.policy.off) return SILENT;
  event.awaitTranscript?.();
  const { report, sendBack } = endTurn(context, event);
  const warnings = report === null ? [] : [report];
  return host.tell(
    name,
    host.canBlockStop ? { warnings, block: sendBack } : { warnings: warnings.concat(sendBack ?? []) },
  );
}
