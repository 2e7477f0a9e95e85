import { join } from 'node:path';
import { openProject, type Project } from '../gate/base/repo/project.ts';
import { statOf } from '../gate/base/state/disk.ts';
import { sessionEntry } from '../gate/record/authorship/state-names.ts';
import type { HookEvent } from './protocol/events.ts';

/** The session of the event that `gate doctor` sends. It meets the real rules in any mode, and nothing is recorded. */
export const CANARY_SESSION = 'gate-doctor-canary';

/** An agent can `cd` into another repository. Its calls still belong to the project that knows its session. */
export function locate({ folders, caller }: Pick<HookEvent, 'folders' | 'caller'>, dry: boolean): Project {
  const projects = [...new Set(folders)].map((folder) => openProject(folder, dry || caller.session === CANARY_SESSION));
  const knowsSession = ({ state }: Project): boolean => statOf(join(state.dir, sessionEntry(caller.session))) !== null;
  const chosen =
    projects.length > 1
      ? (projects.find(knowsSession) ?? projects.find(({ git }) => git) ?? projects.at(-1))
      : projects[0];
  return chosen ?? openProject(process.cwd(), dry);
}
