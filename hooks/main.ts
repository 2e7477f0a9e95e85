import { writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorCode } from '../gate/base/errors/errors.ts';
import { tryJson } from '../gate/base/text/json.ts';
import { maskSecrets } from '../gate/base/text/mask.ts';
import { maskFields } from '../gate/base/text/mask-fields.ts';
import { takeOver } from './engine/take-over.ts';
import { UNANSWERED } from './engine/wire.ts';
import { HOST_NAMES } from './hosts.ts';
import type { Input } from './input.ts';
import type { Reply } from './protocol/events.ts';
import { respond } from './respond.ts';

// The engine needs this bundle's own copy of each.
export { endCall } from '../gate/base/loader/bundles.ts';
export { undoably } from '../gate/base/state/undo.ts';
export { useWatches } from '../gate/base/watch.ts';

/** Writes straight to the descriptor: setting up `process.stdout` costs more than the rest of a quick call. */
function writeAll(fd: number, text: string): void {
  if (text === '') return;
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') return;
    }
  }
}

/** A line of JSON is masked text by text, so that it stays JSON. */
function maskedLine(line: string): string {
  const body = line === '' ? undefined : tryJson(line);
  return body === undefined ? maskSecrets(line) : JSON.stringify(maskFields(body));
}

/** The reply to an event, by either route. `args` are the hook's arguments, and `spentMs` of the host's timeout have gone. */
export function replyTo(args: string[], input: Input, spentMs = 0): Reply {
  const given = /(?:^| )--host(?:[ =](\S*)|$)/.exec(args.join(' '));
  const host = HOST_NAMES.find((name) => name === given?.[1]);
  const usage: Reply = {
    stdout: '',
    stderr: `gate: --host must be one of ${HOST_NAMES.join(', ')}. \`gate install\` writes the right command.\n`,
    exitCode: 2,
  };
  const { stdout, stderr, exitCode } =
    given && !host ? usage : respond(host, input, spentMs, host && args.includes('--user') ? 'user' : 'clone');
  return { stdout: stdout.split('\n').map(maskedLine).join('\n'), stderr: maskSecrets(stderr), exitCode };
}

/** The hook as a process. The reply is all that it ever prints. */
export function main(args: string[], input: Input): void {
  const spentMs = args[0] === UNANSWERED ? takeOver(dirname(__dirname), args[1] ?? '') : 0;
  const { stdout, stderr, exitCode } = replyTo(args, input, spentMs);
  writeAll(1, stdout);
  writeAll(2, stderr);
  process.exitCode = exitCode;
}
