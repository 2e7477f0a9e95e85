import type { Project } from '../gate/base/repo/project.ts';
import { type Answer, answer } from '../gate/flows/guard/answer.ts';
import { classify } from '../gate/parse/shell/classify.ts';
import { onlyReads } from '../gate/parse/shell/core/effect.ts';
import { classifyTool } from '../gate/parse/shell/tools/classify-tool.ts';
import { isOwnTool } from '../gate/parse/shell/tools/names.ts';
import type { Caller } from '../gate/record/model/context.ts';
import { guarded, type SeenCall } from './guarded.ts';
import { beforeOwnTool } from './own-tool.ts';
import type { HookEvent, OtherTool, ToolIntent } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';
import { isPlainRead, surroundingsOf } from './quick.ts';

const reads = (): Answer => answer('pass', 'default.proceed', 'it only reads');

function beforeTool(project: Project, caller: Caller, call: SeenCall, { tool, input, cwd, known }: OtherTool): Answer {
  const surroundings = surroundingsOf(project, cwd);
  const classification = classifyTool(tool, input, surroundings);
  if (isOwnTool(tool)) return beforeOwnTool(project, caller, call, classification.effects);
  if (onlyReads(classification))
    return answer(
      'pass',
      known ? 'default.proceed' : 'tool.unknown',
      `gate has no rules for the tool ${JSON.stringify(tool)}`,
    );
  // The input is part of the text, so that an approval is for this very call.
  const text = `${tool} ${JSON.stringify(input ?? null)}`;
  return guarded(project, caller, call, {
    type: 'command',
    tool,
    text,
    cwd: surroundings.cwd,
    background: false,
    classification,
  });
}

/** A command that only reads is answered from its text alone. */
function answerIntent(project: Project, host: Host, caller: Caller, call: SeenCall, intent: ToolIntent): Answer {
  if (intent.type === 'other') return beforeTool(project, caller, call, intent);
  if (intent.type === 'write') return guarded(project, caller, call, intent);

  if (isPlainRead(project, intent)) return reads();

  const surroundings = surroundingsOf(project, intent.cwd);
  const classification = classify(intent.text, surroundings, intent.dialect ?? 'sh');
  if (!host.canTypeIntoProcess)
    classification.effects = classification.effects.filter(({ rule }) => rule !== 'shell.interactive');
  if (onlyReads(classification)) return reads();
  return guarded(project, caller, call, { ...intent, cwd: surroundings.cwd, classification });
}

/** Answers the event before a call. `json` is that event as the host sent it. */
export function before(
  project: Project,
  host: Host,
  event: Extract<HookEvent, { kind: 'before' }>,
  json: unknown,
): Answer {
  return answerIntent(
    project,
    host,
    event.caller,
    { ...event.call, hostCanAsk: () => host.canAsk(json, project) },
    event.intent(),
  );
}
