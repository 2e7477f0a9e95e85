import { homeFolder } from '../gate/base/repo/home.ts';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { type Answer, answer, type Call } from '../gate/flows/guard/answer.ts';
import { classify } from '../gate/parse/shell/classify.ts';
import type { Classification } from '../gate/parse/shell/core/effect.ts';
import { plainlyReads } from '../gate/parse/shell/quick.ts';
import { isOwnTool, toolEffects } from '../gate/parse/shell/tool-effects.ts';
import type { Caller } from '../gate/record/model/context.ts';
import { guarded } from './guarded.ts';
import { hostRules } from './host-rules.ts';
import { beforeOwnTool } from './own-tool.ts';
import type { HookEvent, ToolIntent } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';

const reads = (): Answer => answer('pass', 'default.proceed', 'it only reads');

function beforeTool(project: Project, caller: Caller, call: Call, tool: string, input: unknown): Answer {
  const effects = toolEffects(tool, input);
  if (isOwnTool(tool)) return beforeOwnTool(project, caller, call, effects);
  if (effects.length === 0) return reads();
  const classification: Classification = {
    effects,
    reach: 'nothing',
    movesBaseline: false,
    background: false,
    links: 1,
    gateCalls: [],
    checks: [],
    checkouts: [],
  };
  // The input is part of the text, so that an approval is for this very call.
  const text = `${tool} ${JSON.stringify(input ?? null)}`;
  const command = { type: 'command', text, cwd: project.root, background: false, classification } as const;
  return guarded(project, caller, call, command);
}

/** A command that only reads is answered from its text alone. */
function answerIntent(project: Project, host: Host, caller: Caller, call: Call, intent: ToolIntent): Answer {
  if (intent.type === 'other') {
    if (/^(mcp__|WebFetch$)/.test(intent.tool)) return beforeTool(project, caller, call, intent.tool, intent.input);
    const rule = intent.known ? 'default.proceed' : 'tool.unknown';
    return answer('pass', rule, `gate has no rules for the tool ${JSON.stringify(intent.tool)}`);
  }
  if (intent.type === 'write') return guarded(project, caller, call, intent);

  const cwd = realPath(intent.cwd);
  const surroundings = { cwd, root: project.root, home: homeFolder(), hosts: hostRules.shell, live: true };
  const { dialect = 'sh' } = intent;
  if (dialect === 'sh' && plainlyReads(intent.text, surroundings)) return reads();

  const classification = classify(intent.text, surroundings, dialect);
  if (!host.canTypeIntoProcess)
    classification.effects = classification.effects.filter(({ rule }) => rule !== 'shell.interactive');
  const { effects, reach, gateCalls } = classification;
  if (reach === 'nothing' && effects.length + gateCalls.length === 0) return reads();
  return guarded(project, caller, call, { ...intent, cwd, classification });
}

/** Answers the event before a call. `json` is that event as the host sent it. */
export function before(
  project: Project,
  host: Host,
  event: Extract<HookEvent, { kind: 'before' }>,
  json: unknown,
): Answer {
  return answerIntent(project, host, event.caller, { ...event.call, canAsk: host.canAsk(json) }, event.intent());
}
