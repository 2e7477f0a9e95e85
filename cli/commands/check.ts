import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { before } from '../../hooks/before.ts';
import { HOSTS, type HostName } from '../../hooks/hosts.ts';
import { locate } from '../../hooks/locate.ts';
import { parseEvent } from '../../hooks/parse-event.ts';
import { guessHost } from '../../hooks/respond.ts';
import { stdinBytes } from '../common/context.ts';
import { eventHostOption, jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';

export function check(program: Command): void {
  program
    .command('check')
    .description('say what the hook would answer to the PreToolUse event on stdin, and record nothing')
    .addOption(eventHostOption())
    .addOption(jsonOption())
    .action((options: JsonOption & { host?: HostName }) => {
      const json = parseEvent({ text: decodeText(stdinBytes()), oversized: false });
      const host = options.host ? HOSTS[options.host] : guessHost(json);
      const event = host.read(json);
      if (event.kind !== 'before')
        throw new InputError(`the event is ${oneLine(event.name)}`, `Give a ${host.beforeEvent} event.`);
      const { rule, reason, candidate, notes, warnings, ...answer } = before(locate(event, true), host, event, json);
      for (const warning of warnings) warn(warning.replace(/^gate:? /, ''));
      const permission = answer.permission === 'pass' ? 'allow' : answer.permission;
      print(options, { permission, rule, reason, candidate, notes }, () => [
        `${permission}  ${rule}`,
        reason,
        ...notes,
      ]);
      failIf(permission !== 'allow');
    });
}
