import { InputError } from '../../gate/base/errors/errors.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { parseJsonFile } from '../../gate/base/text/jsonc.ts';
import { canonical, type EntryKind, type Registration } from '../../hooks/protocol/hook-table.ts';
import { gateRegistrations, levelOf } from '../../hooks/registrations.ts';
import type { Group, HostInstaller, HostSettings, SettingsFormat } from '../protocol/installer.ts';

/** Reads a host's settings as the host does. A file that it could not load is an error, and is left as it is. */
export function parseSettings(bytes: Buffer | null, name: string, withComments = false): HostSettings {
  const text = bytes === null ? '' : decodeText(bytes);
  const value = text.trim() === '' ? {} : parseJsonFile(text, name, withComments);
  const fix = 'Correct it and try again. Nothing was changed.';
  if (!isRecord(value)) throw new InputError(`${name} is not a JSON object`, fix);
  if (value.hooks === undefined) return value;
  if (!isRecord(value.hooks)) throw new InputError(`"hooks" in ${name} is not an object`, fix);
  const [event] = Object.entries(value.hooks).find(([, groups]) => !Array.isArray(groups)) ?? [];
  if (event !== undefined) throw new InputError(`"hooks.${event}" in ${name} is not an array`, fix);
  return value;
}

const handlersOf = (group: unknown): unknown[] => (isRecord(group) && Array.isArray(group.hooks) ? group.hooks : []);
const isAt = (handler: unknown, levels: EntryKind[]): boolean => levels.some((level) => level === levelOf(handler));
const isOurs = (group: unknown, levels: EntryKind[]): boolean =>
  handlersOf(group).length > 0 && handlersOf(group).every((handler) => isAt(handler, levels));

function withoutOurs(groups: unknown[], levels: EntryKind[]): unknown[] {
  return groups
    .filter((group) => !isOurs(group, levels))
    .map((group) => {
      const others = handlersOf(group).filter((handler) => !isAt(handler, levels));
      return isRecord(group) && others.length < handlersOf(group).length ? { ...group, hooks: others } : group;
    });
}

export const registrationsAt = (settings: HostSettings, level: EntryKind): Registration[] =>
  gateRegistrations(settings).filter(({ handler }) => levelOf(handler) === level);

/** Puts gate's groups in place of those of the given levels, or else last, so that no other hook moves. */
export function withGate(settings: HostSettings, groups: Record<string, Group>, replaced: EntryKind[]): HostSettings {
  const hooks = { ...settings.hooks };
  for (const [event, group] of Object.entries(groups)) {
    const present = hooks[event] ?? [];
    const at = present.findIndex((other) => isOurs(other, replaced));
    const groupsNow = withoutOurs(present, replaced);
    // Node 18 has no `toSpliced`, and `gate uninstall` works there too.
    groupsNow.splice(at === -1 ? present.length : at, 0, group);
    hooks[event] = groupsNow;
  }
  return { ...settings, hooks };
}

/** Takes out gate's handlers of the given levels, with the lists and the table that held nothing else. */
export function withoutGate(settings: HostSettings, levels: EntryKind[]): HostSettings {
  const events = Object.entries(settings.hooks ?? {});
  const left = events.flatMap(([event, groups]) =>
    groups.length > 0 && groups.every((group) => isOurs(group, levels)) ? [] : [[event, withoutOurs(groups, levels)]],
  );
  const { hooks: _, ...others } = settings;
  return left.length > 0 ? { ...settings, hooks: Object.fromEntries(left) } : events.length > 0 ? others : settings;
}

export const sameSettings = (a: HostSettings, b: HostSettings): boolean => canonical(a) === canonical(b);

/** The settings as text, with the indent and line ends that the file had. */
export function printSettings(settings: HostSettings, like: Buffer | null): string {
  const old = like === null ? '' : decodeText(like);
  const text = `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(old)?.[0] ?? 2)}\n`;
  return old.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text;
}

export const formatOf = ({ hooks }: HostInstaller): SettingsFormat =>
  hooks.format ?? { parse: parseSettings, print: printSettings };
