import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Command } from 'commander';
import { openProject, type Project } from '../../gate/base/repo/project.ts';
import { recover } from '../../gate/flows/apply/recover.ts';
import { readStdin } from '../../hooks/input.ts';

const WATCH = 'watch-transaction';

/**
 * Writes files while a detached process waits for this one to end. If this one is killed half-way, the other undoes the half
 * at once. If both are killed, the next gate command or hook call does.
 */
export function withWatcher<T>({ root }: Project, write: () => T): T {
  const watcher = spawn(process.execPath, [join(__dirname, 'cli.cjs'), WATCH, String(process.pid)], {
    cwd: root,
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  }).on('error', () => {});
  try {
    return write();
  } finally {
    watcher.kill();
  }
}

export function watcher(program: Command): void {
  program
    .command(WATCH, { hidden: true })
    .argument('<pid>')
    .action((pid: string) => {
      readStdin();
      recover(openProject(process.cwd()), (owner) => owner === Number(pid));
    });
}
