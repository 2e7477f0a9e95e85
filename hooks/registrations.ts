import { isRecord } from '../gate/base/text/json.ts';
import { HOST_NAMES } from './hosts.ts';
import type { EntryKind, Registration } from './protocol/hook-table.ts';

/** The install that a handler belongs to, or null if it is not gate's. */
export function levelOf(handler: unknown): EntryKind | null {
  if (!isRecord(handler) || typeof handler.command !== 'string') return null;
  const command = [handler.command, handler.args]
    .flat()
    .filter((word) => typeof word === 'string')
    .join(' ');
  const isSentinel = / --sentinel\s*($|\))/.test(command);
  if (!isSentinel && HOST_NAMES.some((host) => command.includes(`/gate/installed/${host}"`))) return 'shared';
  const marks = [
    /(?<![\w-])gate(-hook)?[\\/ ].*/s,
    /([\\/]hook\.cjs|\shook)\b.*/s,
    new RegExp(`--host[ =](${HOST_NAMES.join('|')})`),
  ];
  if (marks.reduce((rest, mark) => mark.exec(rest)?.[0] ?? '', command) === '') return null;
  if (isSentinel) return 'sentinel';
  return / --user\s*($|\))/.test(command) ? 'user' : 'clone';
}

const isGateHandler = (handler: unknown): handler is Record<string, unknown> => levelOf(handler) !== null;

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
