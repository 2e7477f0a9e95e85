import { sharingStatus } from '../gate/base/repo/git/status.ts';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { loggedRunTime, settle } from '../gate/flows/guard/settle.ts';
import { watchCommand } from '../gate/flows/guard/watch-runs.ts';
import { tailOf } from '../gate/judge/transcript/tail.ts';
import { type OpenCall, readCall } from '../gate/record/authorship/open-calls.ts';
import type { SessionContext } from '../gate/record/model/context.ts';
import { takeNotes } from '../gate/record/session/kept-notes.ts';
import { openContext } from './context.ts';
import type { HookEvent, Reply } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';
import { SILENT } from './protocol/reply.ts';

type After = Extract<HookEvent, { kind: 'after' }>;

function settleAndWatch(context: SessionContext, call: OpenCall, { status, partial, ranMs, command }: After): string[] {
  const notes = settle(context, call, { status, partial, ranMs: ranMs ?? loggedRunTime(context, call), prompt: true });
  if (call.kind === 'command' && command) {
    const ended = { ...command, cwd: realPath(command.cwd), output: command.output + tailOf(command.outputFile) };
    watchCommand(context, call, ended);
  }
  return notes;
}

/** Settles a call that the hook is following. When a write left other bytes than expected, the person is told too. */
export function after(project: Project, host: Host, event: After, key: string): Reply {
  const call = readCall(project.state, key);
  if (!call) return SILENT;
  const context = openContext(project, event.caller);
  const notes = sharingStatus(() => settleAndWatch(context, call, event));
  const kept = takeNotes(project.state, event.caller.session);
  return host.tell(event.name, { notes: [...kept, ...notes], warnings: call.kind === 'write' ? notes : [] });
}
