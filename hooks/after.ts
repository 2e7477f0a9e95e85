import type { SessionContext } from '../gate/context.ts';
import { settle } from '../gate/guard/settle.ts';
import { realPath } from '../gate/project/paths.ts';
import type { Project } from '../gate/project/project.ts';
import { sharingStatus } from '../gate/project/status.ts';
import { tailOf } from '../gate/replay/tail.ts';
import { type OpenCall, readCall } from '../gate/session/calls.ts';
import { openContext } from './context.ts';
import type { HookEvent, Reply } from './host.ts';
import { jsonReply, SILENT } from './reply.ts';

type After = Extract<HookEvent, { kind: 'after' }>;

function settleAndWatch(context: SessionContext, call: OpenCall, { status, ranMs, command }: After): string[] {
  const notes = settle(context, call, { status, ranMs, prompt: true });
  if (call.kind === 'command' && command) {
    const ended = { ...command, cwd: realPath(command.cwd), output: command.output + tailOf(command.outputFile) };
    const { watchCommand } = require('../gate/claims/watch.ts') as typeof import('../gate/claims/watch.ts');
    watchCommand(context, call, ended);
  }
  return notes;
}

/** Settles a call that the hook is following. When a write left other bytes than expected, the person is told too. */
export function after(project: Project, event: After, key: string): Reply {
  const call = readCall(project.state, key);
  if (!call) return SILENT;
  const context = openContext(project, event.caller);
  const notes = sharingStatus(() => settleAndWatch(context, call, event));
  return jsonReply(event.name, { notes, warnings: call.kind === 'write' ? notes : [] });
}
