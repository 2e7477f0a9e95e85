import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { pause } from '../../gate/base/state/lock.ts';
import { isWritable } from '../../gate/base/state/state.ts';
import { NO_ENGINE, runningEngine, startEngine, stopEngine } from '../../hooks/engine/control.ts';
import { type Check, check } from '../protocol/check.ts';
import type { HostInstaller } from '../protocol/installer.ts';
import { runCanary } from './canary.ts';

const STARTING_MS = 5000;
const TRIES = 3;

/** Why the install in `folder` has no engine, if it cannot have one. */
export function whyNoEngine(folder: string): string | undefined {
  if (process.platform === 'win32') return 'there is none on Windows';
  if (statOf(join(folder, NO_ENGINE))) return 'it is switched off, until `gate install --engine`';
  return spawnSync('curl', ['-q', '--version']).error ? 'there is no curl on PATH' : undefined;
}

/** An engine that is busy with a session's call turns the canary away, so it gets more than one try. */
function tryEngine(project: Project, host: HostInstaller, folder: string, command: string): string | null {
  if (!isWritable({ dir: folder, dry: false })) return `${folder} cannot be written`;
  startEngine(folder);
  for (const until = Date.now() + STARTING_MS; !runningEngine(folder); pause(10))
    if (Date.now() > until) return 'it did not start';
  let problem = runCanary(project, host, command, 'engine');
  for (let tries = 1; problem && tries < TRIES; tries++) problem = runCanary(project, host, command, 'engine');
  return problem;
}

/** Sends the canary through the engine. A fault there costs only time, since the hook then answers. */
export function examineEngine(project: Project, host: HostInstaller, folder: string, command: string): Check {
  const name = `${host.name} engine`;
  const absent = whyNoEngine(folder);
  if (absent) return check(name, 'ok', `not used: ${absent}. Each call starts Node.`);
  const wasRunning = runningEngine(folder) !== null;
  const problem = tryEngine(project, host, folder, command);
  // One that was started here has this shell's limits, which may be a sandbox's.
  if (!wasRunning && runningEngine(folder)) stopEngine(folder);
  const fix = 'Run `gate install`, or `gate install --no-engine` to do without.';
  return problem
    ? check(name, 'warn', `it did not deny the canary, so calls are slower: ${problem}. ${fix}`)
    : check(name, 'ok', 'the engine denied the canary too');
}
