import { join } from 'node:path';
import { realPath } from '../gate/base/repo/paths.ts';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { readBytes, statOf } from '../gate/base/state/disk.ts';
import { isRecord, tryJson } from '../gate/base/text/json.ts';
import { strayKey } from './codex/settings.ts';
import { codexTrust } from './codex/trust.ts';
import { CANARY_SESSION } from './locate.ts';
import { gateRegistrations, levelOf, settingsOf } from './protocol/hook-table.ts';
import type { HostName } from './protocol/host.ts';
import { clonePath, isMarked } from './protocol/installs.ts';

function hostRuns(project: Project, host: HostName, event: unknown): boolean {
  const path = clonePath(project, host);
  const settings = settingsOf(readBytes(path));
  const own = gateRegistrations(settings).filter((found) => found.event === event && levelOf(found.handler) !== 'user');
  if (own.length === 0) return false;
  if (host === 'claude') return true;
  const loaded = statOf(join(project.root, '.codex')) !== null && strayKey(settings) === undefined;
  return loaded && codexTrust(project, path, own) === 'trusted';
}

/**
 * Whether the host also gives this event to the clone's own install, which then has it to itself. The user's install asks
 * this of the files that the host read, so no order or timing matters. In any doubt it handles the event.
 */
export function cloneHandles(host: HostName, text: string): boolean {
  try {
    const started = realPath((host === 'claude' && process.env.CLAUDE_PROJECT_DIR) || process.cwd());
    const project = openProject(started, true);
    // Outside git, a host has no way to find the root from a subfolder.
    if (!isMarked(project.state.dir, host) || (!project.git && started !== project.root)) return false;
    const event = tryJson(text);
    return isRecord(event) && event.session_id !== CANARY_SESSION && hostRuns(project, host, event.hook_event_name);
  } catch {
    return false;
  }
}
