import { join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { readBytes } from '../gate/base/state/disk.ts';
import { recordOf } from '../gate/base/text/json.ts';
import { CANARY_SESSION } from './locate.ts';
import { type Level, settingsOf } from './protocol/hook-table.ts';
import type { Host } from './protocol/host.ts';
import { isMarked, userFolder } from './protocol/installs.ts';
import { gateRegistrations, levelOf } from './registrations.ts';

/** How an event reached gate: by the clone's install for its host, by the user's, or by another host's. */
export type HookRoute = 'clone' | 'user' | 'guest';

function hostRuns(project: Project, host: Host, path: string, levels: Level[], event: unknown): boolean {
  const settings = (host.settings.read ?? settingsOf)(readBytes(path));
  const own = gateRegistrations(settings).filter(
    (found) => found.event === event && levels.some((level) => level === levelOf(found.handler)),
  );
  return own.length > 0 && (host.settings.runs?.(project, path, settings, own) ?? true);
}

function gets(route: HookRoute, host: Host, event: unknown): boolean {
  const { projectRoot } = host.variables;
  const { cloneFolder, cloneFile, prevailingUserFile } = host.settings;
  if (route === 'user' && !isMarked(userFolder(), host.name)) return false;
  const started = realPath((projectRoot && process.env[projectRoot]) || process.cwd());
  const project = openProject(started, true);
  if (route === 'user') return hostRuns(project, host, prevailingUserFile?.() ?? '', ['user'], event);
  return (
    isMarked(project.state.dir, host.name) &&
    hostRuns(project, host, join(cloneFolder(project, started), cloneFile), ['clone', 'shared'], event)
  );
}

/**
 * Whether the host also gives this event to an install that comes before this one, which then has it to itself. That is asked
 * of the files that the host read, so no order or timing matters. In any doubt this one handles the event.
 */
export function anotherHandles(host: Host, route: HookRoute, json: unknown): boolean {
  const order: HookRoute[] = host.settings.prevailingUserFile ? ['user', 'clone', 'guest'] : ['clone', route];
  const { session_id: session, hook_event_name: event } = recordOf(json);
  try {
    return session !== CANARY_SESSION && order.slice(0, order.indexOf(route)).some((other) => gets(other, host, event));
  } catch {
    return false;
  }
}
