import { GRACE_MS, setDeadline } from '../gate/base/errors/deadline.ts';
import { explainError } from '../gate/base/errors/errors.ts';
import { beat } from '../gate/base/state/heartbeat.ts';
import { after } from './after.ts';
import { before } from './before.ts';
import { replyDespite } from './fault.ts';
import { ALL_HOSTS, DEFAULT_HOST, HOSTS, type HostName } from './hosts.ts';
import type { Input } from './input.ts';
import { locate } from './locate.ts';
import { caveatOnce } from './notices.ts';
import { parseEvent } from './parse-event.ts';
import type { Reply } from './protocol/events.ts';
import type { Host } from './protocol/host.ts';
import { SILENT } from './protocol/reply.ts';
import { followedKey } from './quick.ts';
import { start } from './start.ts';
import { stop } from './stop.ts';

/** Half of the timeout that `gate install` gives the host. */
const DEADLINE_MS = 15_000;
/** After an engine that gave no answer, the hook has until this long after the event came. The grace still fits in the timeout. */
const LATEST_MS = 23_000;

export const guessHost = (json: unknown): Host => ALL_HOSTS.find((host) => host.recognises?.(json)) ?? DEFAULT_HOST;

function handle(host: Host, json: unknown): Reply {
  const event = host.read(json);
  if (event.kind === 'other') {
    const warnings = event.known
      ? []
      : [
          `gate does not know the event ${JSON.stringify(event.name.slice(0, 80))}, and ignores it. \`gate install\` registers the ones that it uses.`,
        ];
    return host.tell(event.name, { warnings });
  }
  const project = locate(event, false);
  if (event.kind !== 'after' && !host.caveat) beat(project.state, host.name);
  if (event.kind === 'before') {
    const answer = before(project, host, event, json);
    return answer.rule === 'tool.unknown'
      ? { ...SILENT, stderr: `${answer.reason}, and leaves it to the host.\n` }
      : host.reply(
          { ...answer, warnings: [...caveatOnce(project, host, event.caller), ...answer.warnings] },
          event.name,
        );
  }
  if (event.kind === 'after') {
    const key = followedKey(project, event);
    return key ? after(project, host, event, key) : SILENT;
  }
  if (event.kind === 'start') return start(project, host, event);
  return stop(project, host, event);
}

/** The hook, from its input to its reply. It never throws. */
export function respond(hostName: HostName | undefined, input: Input, spentMs = 0): Reply {
  setDeadline(Math.min(DEADLINE_MS, LATEST_MS - spentMs));
  let host: Host | undefined = hostName && HOSTS[hostName];
  try {
    const event = parseEvent(input);
    host ??= guessHost(event);
    host = host.guest?.(event) ?? host;
    return handle(host, event);
  } catch (error) {
    try {
      setDeadline(GRACE_MS);
      return replyDespite(host ?? DEFAULT_HOST, input.text, error);
    } catch {
      return (host ?? DEFAULT_HOST).tell('', { warnings: [`gate could not check this event: ${explainError(error)}`] });
    }
  }
}
