import { GRACE_MS, setDeadline } from '../gate/base/errors/deadline.ts';
import { explainError } from '../gate/base/errors/errors.ts';
import { beat } from '../gate/base/state/heartbeat.ts';
import { keepNotes } from '../gate/record/session/kept-notes.ts';
import { currentTurn } from '../gate/record/session/prompted-turns.ts';
import { after } from './after.ts';
import { before } from './before.ts';
import { replyDespite } from './fault.ts';
import { ALL_HOSTS, DEFAULT_HOST, HOSTS, type HostName } from './hosts.ts';
import type { Input } from './input.ts';
import { locate } from './locate.ts';
import { caveatOnce } from './notices.ts';
import { parseEvent } from './parse-event.ts';
import { anotherHandles, type HookRoute } from './precedence.ts';
import { prompt } from './prompt.ts';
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
  if (event.kind === 'prompt') return prompt(project, event);
  const { session } = event.caller;
  if (host.turnsByPrompt) event.caller.turn = currentTurn(project.state, session);
  if (event.kind === 'before') {
    const answer = before(project, host, event, json);
    if (host.notesWait) keepNotes(project.state, session, answer.notes.splice(0));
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
export function respond(hostName: HostName | undefined, input: Input, spentMs = 0, route: HookRoute = 'clone'): Reply {
  setDeadline(Math.min(DEADLINE_MS, LATEST_MS - spentMs));
  let host: Host | undefined = hostName && HOSTS[hostName];
  try {
    const event = parseEvent(input);
    host ??= guessHost(event);
    if (anotherHandles(host, route, event)) return SILENT;
    const guest = host.guest?.(event);
    const known = guest && ALL_HOSTS.map(({ asGuest }) => asGuest?.(event)).find(Boolean);
    if (known && anotherHandles(known, 'guest', event)) return SILENT;
    host = known ?? guest ?? host;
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
