import { decodeText } from '../../gate/base/text/decode.ts';
import { isRecord, nestsTooDeeply, tryJson } from '../../gate/base/text/json.ts';
import { readJson } from '../../gate/base/text/jsonc.ts';

/** One handler in the `hooks` table, which has the same form in every host's settings. */
export interface Registration {
  event: string;
  matcher: unknown;
  /** The index of its group within the event, and its own within the group. A host may file its trust under them. */
  position: [number, number];
  handler: Record<string, unknown>;
}

/** Finds gate's own handlers in a settings file. That needs the list of hosts, which a descriptor cannot import. */
export type FindOwnHooks = (settings: Record<string, unknown> | null) => Registration[];

/** Whom an install is for: this clone, everyone who clones the repository, or this user in every repository. */
export type Level = 'clone' | 'shared' | 'user';

/** Whose an entry in a host's settings is. */
export type EntryKind = Level | 'sentinel';

const usable = (value: unknown): Record<string, unknown> | null =>
  isRecord(value) && !nestsTooDeeply(value) ? value : null;

export const settingsOf = (bytes: Buffer | null): Record<string, unknown> | null =>
  usable(bytes === null ? {} : tryJson(decodeText(bytes)));

/** The same for a host that allows comments. */
export function commentedSettingsOf(bytes: Buffer | null): Record<string, unknown> | null {
  const { value, problem } = readJson(bytes === null ? '{}' : decodeText(bytes), true);
  return problem ? null : usable(value);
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
  findOwn: FindOwnHooks,
): string | null {
  const key = (registration: Registration): string =>
    canonical({ ...registration, position: positional && registration.position });
  const kept = new Set(findOwn(after).map(key));
  const lost = findOwn(before).find((registration) => !kept.has(key(registration)));
  if (!lost) return null;
  return after === null
    ? 'leaves it invalid, so that gate would not load'
    : `removes${positional ? ', moves' : ''} or alters gate's ${lost.event} hook`;
}
