import { decodeText } from '../../gate/base/text/decode.ts';
import { isRecord, nestsTooDeeply, tryJson } from '../../gate/base/text/json.ts';

/** One handler in the `hooks` table, which has the same form in both hosts' settings. */
export interface Registration {
  event: string;
  matcher: unknown;
  /** The index of its group within the event, and its own within the group. Codex's trust is filed under them. */
  position: [number, number];
  handler: Record<string, unknown>;
}

/** Whom an install is for: this clone, everyone who clones the repository, or this user in every repository. */
export type Level = 'clone' | 'shared' | 'user';

/** The install that a handler belongs to, or null if it is not gate's. */
export function levelOf(handler: unknown): Level | null {
  if (!isRecord(handler) || typeof handler.command !== 'string') return null;
  const command = [handler.command, handler.args]
    .flat()
    .filter((word) => typeof word === 'string')
    .join(' ');
  if (/\/gate\/installed\/(claude|codex)"/.test(command)) return 'shared';
  const marks = [/(?<![\w-])gate(-hook)?[\\/ ].*/s, /([\\/]hook\.cjs|\shook)\b.*/s, /--host[ =](claude|codex)/];
  if (marks.reduce((rest, mark) => mark.exec(rest)?.[0] ?? '', command) === '') return null;
  return / --user\s*$/.test(command) ? 'user' : 'clone';
}

const isGateHandler = (handler: unknown): handler is Record<string, unknown> => levelOf(handler) !== null;

export function settingsOf(bytes: Buffer | null): Record<string, unknown> | null {
  const value = bytes === null ? {} : tryJson(decodeText(bytes));
  return isRecord(value) && !nestsTooDeeply(value) ? value : null;
}

/** gate's own handlers in a settings file. */
export function gateRegistrations(settings: Record<string, unknown> | null): Registration[] {
  const table = isRecord(settings?.hooks) ? settings.hooks : {};
  return Object.entries(table).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group, groupIndex) =>
      (isRecord(group) && Array.isArray(group.hooks) ? group.hooks : []).flatMap((handler, index): Registration[] =>
        isGateHandler(handler) ? [{ event, matcher: group.matcher, position: [groupIndex, index], handler }] : [],
      ),
    ),
  );
}

/** JSON with its keys sorted, so that equal values give equal text. */
export function canonical(value: unknown): string {
  return JSON.stringify(value ?? null, (_, inner) =>
    isRecord(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner,
  );
}

/** How a change loses one of gate's handlers, or null. With `positional`, moving one loses it too. */
export function lostRegistration(
  before: Record<string, unknown> | null,
  after: Record<string, unknown> | null,
  positional: boolean,
): string | null {
  const key = (registration: Registration): string =>
    canonical({ ...registration, position: positional && registration.position });
  const kept = new Set(gateRegistrations(after).map(key));
  const lost = gateRegistrations(before).find((registration) => !kept.has(key(registration)));
  if (!lost) return null;
  return after === null
    ? 'leaves it invalid, so that gate would not load'
    : `removes${positional ? ', moves' : ''} or alters gate's ${lost.event} hook`;
}
