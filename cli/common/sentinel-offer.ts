import { isatty } from 'node:tty';
import type { Project } from '../../gate/base/repo/project.ts';
import { hostMark } from '../../hooks/agent-shell.ts';
import { isMarked, userFolder } from '../../hooks/protocol/installs.ts';
import type { HostInstaller } from '../../install/protocol/installer.ts';
import { hasSentinel, isSentinelCurrent } from '../../install/sentinel.ts';
import { offer } from './confirm.ts';

/** Whether the person at the terminal wants the sentinel added or updated. With nobody there to ask, it is no. */
export async function offerSentinel(project: Project, hosts: HostInstaller[]): Promise<boolean> {
  if (!project.git || !isatty(0) || !isatty(2) || hostMark() || process.env.CI) return false;
  const lacking = hosts.filter((host) => !isMarked(userFolder(), host.name) && !isSentinelCurrent(project, host));
  if (lacking.length === 0) return false;
  if (lacking.every((host) => hasSentinel(project, host))) return offer('Update the sentinel in your home folder too?');
  const lines = [
    "After `git clean -x`, or in a new worktree, gate's hooks can be missing, and then nothing says so.",
    'The sentinel puts them back when a session starts, only in clones where you installed gate. It is one hook in:',
    ...hosts.map(({ hooks }) => `  ${hooks.userFile()}`),
  ];
  process.stderr.write(`${lines.join('\n')}\n`);
  return offer('Add the sentinel?');
}
