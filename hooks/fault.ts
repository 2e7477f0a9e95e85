import { resolve } from 'node:path';
import { explainError } from '../gate/base/errors/errors.ts';
import { homeFolder } from '../gate/base/repo/home.ts';
import { isRecord } from '../gate/base/text/json.ts';
import { readJson } from '../gate/base/text/jsonc.ts';
import { oneLine } from '../gate/base/text/printable.ts';
import { askOrDeny } from '../gate/flows/guard/answer.ts';
import { answerDespite, type PartialCall, recordGap } from '../gate/flows/guard/fault.ts';
import { classify } from '../gate/parse/shell/classify.ts';
import { loadPolicy } from '../gate/record/policy/policy.ts';
import { pathsIn } from './codex/patch-syntax.ts';
import { hostRules } from './host-rules.ts';
import { locate } from './locate.ts';
import type { Host, Reply } from './protocol/host.ts';
import { jsonReply, SILENT } from './protocol/reply.ts';

const SALVAGE_CHARS = 2 ** 20;

const stringAt = (value: unknown, key: string): string | undefined =>
  isRecord(value) && typeof value[key] === 'string' && value[key] !== '' ? value[key] : undefined;

function remainsOf(event: unknown, cwd: string, root: string): PartialCall {
  const input = isRecord(event) ? event.tool_input : undefined;
  const path = stringAt(input, 'file_path') ?? stringAt(input, 'notebook_path');
  const command = stringAt(input, 'command');
  if (command !== undefined && stringAt(event, 'tool_name') !== 'apply_patch')
    return {
      classification: classify(
        command,
        { cwd, root, home: homeFolder() },
        stringAt(event, 'tool_name') === 'PowerShell' ? 'powershell' : 'sh',
      ),
    };
  return {
    paths: (path ? [path] : pathsIn(command ?? ''))
      .filter((name) => !name.includes('\0'))
      .map((name) => resolve(cwd, name)),
  };
}

/** Answers an event that could not be read or handled, from whatever can be made out of its start. */
export function replyDespite(host: Host, text: string, error: unknown): Reply {
  const cause = oneLine(explainError(error), 600);
  const { value: event } = readJson(text.slice(0, SALVAGE_CHARS), true);
  const named = /"hook_event_name"\s*:\s*"(\w+)"/.exec(text)?.[1];
  const cwd = stringAt(event, 'cwd') ?? process.cwd();
  const session = stringAt(event, 'session_id');
  const caller = { session: session ?? '', host: host.name, transcript: null, turn: null };
  const project = locate({ folders: [cwd], caller }, false);
  const context = { project, policy: loadPolicy(project), hosts: hostRules, caller: session ? caller : null };
  if (context.policy.off) return SILENT;
  if (named !== undefined && named !== 'PreToolUse') {
    recordGap(context, named, cause);
    return jsonReply(named, { warnings: [`gate could not handle ${named}: ${cause}`] });
  }
  const given = answerDespite(context, cause, remainsOf(event, cwd, project.root));
  const reply = host.reply(askOrDeny(given, host.canAsk(event)));
  // An event with no name may be a Stop, which exit status 2 would block.
  return named === undefined ? { ...reply, exitCode: 0 } : reply;
}
