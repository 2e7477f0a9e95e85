import { resolve } from 'node:path';
import { explainError } from '../gate/base/errors/errors.ts';
import { homeFolder } from '../gate/base/repo/home.ts';
import { oneLine } from '../gate/base/text/printable.ts';
import { askOrDeny, mayAsk } from '../gate/flows/guard/answer.ts';
import { answerDespite, type PartialCall, recordGap } from '../gate/flows/guard/fault.ts';
import { classify } from '../gate/parse/shell/classify.ts';
import { classifyTool } from '../gate/parse/shell/tools/classify-tool.ts';
import { loadPolicy } from '../gate/record/policy/policy.ts';
import { hostRules } from './host-rules.ts';
import { ALL_HOSTS } from './hosts.ts';
import { locate } from './locate.ts';
import type { Reply } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';
import { SILENT } from './protocol/reply.ts';
import { type SalvagedEvent, stringAt } from './protocol/salvage.ts';

/** Every host is asked, since a broken event that came with no `--host` may be any one's. */
function remainsOf({ tool, input }: SalvagedEvent, cwd: string, root: string): PartialCall {
  const surroundings = { cwd, root, home: homeFolder(), hosts: hostRules.shell };
  const command = stringAt(input, 'command');
  const known =
    ALL_HOSTS.map((host) => host.salvageTool(tool, input)).find(Boolean) ??
    (command === undefined ? undefined : { command, dialect: 'sh' as const });
  if (!known) return { classification: classifyTool(tool ?? '', input, surroundings) };
  if ('command' in known) return { classification: classify(known.command, surroundings, known.dialect) };
  return { paths: known.paths.filter((name) => !name.includes('\0')).map((name) => resolve(cwd, name)) };
}

/** Answers an event that could not be read or handled, from whatever can be made out of its start. */
export function replyDespite(host: Host, text: string, error: unknown): Reply {
  const cause = oneLine(explainError(error), 600);
  const event = host.salvage(text);
  const { name: named, cwd = process.cwd(), session } = event;
  const caller = { session: session ?? '', host: host.name, transcript: null, turn: null };
  const project = locate({ folders: [cwd], caller }, false);
  const context = { project, policy: loadPolicy(project), hosts: hostRules, caller: session ? caller : null };
  if (context.policy.off) return SILENT;
  if (named !== undefined && !event.isBeforeCall) {
    recordGap(context, named, cause);
    return host.tell(named, { warnings: [`gate could not handle ${named}: ${cause}`] });
  }
  const given = answerDespite(context, cause, remainsOf(event, cwd, project.root));
  const reply = host.reply(
    askOrDeny(given, mayAsk(context.policy, host.canAsk(event.json, project))),
    named ?? host.beforeEvent,
  );
  // An event with no name may be a Stop, which exit status 2 would block.
  return named === undefined ? { ...reply, exitCode: 0 } : reply;
}
