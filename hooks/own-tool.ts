import type { Project } from '../gate/base/repo/project.ts';
import { type Answer, answer } from '../gate/flows/guard/answer.ts';
import { type Effect, noEffects } from '../gate/parse/shell/core/effect.ts';
import type { Caller } from '../gate/record/model/context.ts';
import { announceMcpCall } from '../gate/record/session/mcp-calls.ts';
import { guarded, type SeenCall } from './guarded.ts';

/** Answers a call of a tool of `gate mcp`. Only `apply` has effects, and it is followed as `gate apply` is in a shell. */
export function beforeOwnTool(project: Project, caller: Caller, call: SeenCall, effects: Effect[]): Answer {
  announceMcpCall(project, call.id, caller);
  const [effect] = effects;
  if (!effect) return answer('pass', 'default.proceed', "it is one of gate's own tools");
  const cwd = project.root;
  const gateCalls = [{ verb: 'apply' as const, argument: effect.target, cwd, stdin: null }];
  const classification = { ...noEffects(), effects, gateCalls, links: 1 };
  const command = { type: 'command', text: effect.command, cwd, background: false, classification } as const;
  return guarded(project, caller, call, command);
}
