import { join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { readBytes } from '../gate/base/state/disk.ts';
import { isRecord, tryJson } from '../gate/base/text/json.ts';
import { CANARY_SESSION } from './locate.ts';
import { settingsOf } from './protocol/hook-table.ts';
import type { Host } from './protocol/host.ts';
import { isMarked } from './protocol/installs.ts';
import { gateRegistrations, levelOf } from './registrations.ts';

function hostRuns(project: Project, host: Host, started: string, event: unknown): boolean {
  const path = join(host.settings.cloneFolder(project, started), host.settings.cloneFile);
  const settings = settingsOf(readBytes(path));
  const own = gateRegistrations(settings).filter(
    (found) => found.event === event && ['clone', 'shared'].includes(levelOf(found.handler) ?? ''),
  );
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
    if (!isMarked(project.state.dir, host.name)) return false;
    const event = tryJson(text);
    return (
      isRecord(event) && event.session_id !== CANARY_SESSION && hostRuns(project, host, started, event.hook_event_name)
    );
  } catch {
    return false;
  }
}
