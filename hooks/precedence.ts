import { realPath } from '../gate/base/repo/paths.ts';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { readBytes } from '../gate/base/state/disk.ts';
import { isRecord, tryJson } from '../gate/base/text/json.ts';
import { CANARY_SESSION } from './locate.ts';
import { settingsOf } from './protocol/hook-table.ts';
import type { Host } from './protocol/host.ts';
import { clonePath, isMarked } from './protocol/installs.ts';
import { gateRegistrations, levelOf } from './registrations.ts';

function hostRuns(project: Project, host: Host, event: unknown): boolean {
  const path = clonePath(project, host);
  const settings = settingsOf(readBytes(path));
  const own = gateRegistrations(settings).filter((found) => found.event === event && levelOf(found.handler) !== 'user');
  return own.length > 0 && (host.settings.runs?.(project, path, settings, own) ?? true);
}

/**
 * Whether the host also gives this event to the clone's own install, which then has it to itself. The user's install asks
 * this of the files that the host read, so no order or timing matters. In any doubt it handles the event.
 */
export function cloneHandles(host: Host, text: string): boolean {
  try {
    const { projectRoot } = host.variables;
    const started = realPath((projectRoot && process.env[projectRoot]) || process.cwd());
    const project = openProject(started, true);
    // Outside git, a host has no way to find the root from a subfolder.
    if (!isMarked(project.state.dir, host.name) || (!project.git && started !== project.root)) return false;
    const event = tryJson(text);
    return isRecord(event) && event.session_id !== CANARY_SESSION && hostRuns(project, host, event.hook_event_name);
  } catch {
    return false;
  }
}
