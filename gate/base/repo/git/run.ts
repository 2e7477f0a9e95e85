import { timeLeft } from '../../errors/deadline.ts';
import { errorCode, Fault } from '../../errors/errors.ts';
import { native } from '../../text/byte-names.ts';
import { type GitOptions, gitEnvironment, gitFailed, gitNotFound, outputLines } from './process.ts';

interface RunOptions extends GitOptions {
  input?: string | Buffer;
  variables?: Record<string, string>;
}

/** Runs git and waits for it, as the hook must. Only this folder calls it. */
export function git(cwd: string, args: string[], options: RunOptions = {}): Buffer {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const { input, accept = [], index, variables } = options;
  const [verb = ''] = args;
  const left = timeLeft();
  const { status, stdout, stderr, error } = spawnSync('git', args, {
    cwd,
    input: typeof input === 'string' ? native(input) : input,
    env: { ...gitEnvironment(cwd, index), ...variables },
    maxBuffer: 2 ** 30,
    timeout: Number.isFinite(left) ? left : undefined,
    windowsHide: true,
  });
  if (errorCode(error) === 'ENOENT') throw gitNotFound();
  if (errorCode(error) === 'ETIMEDOUT')
    throw new Fault(`gate ran past its deadline, waiting for git ${verb}`, 'Check how long `git status` takes here.');
  if (status === 0 || accept.includes(status ?? -1)) return stdout;
  throw gitFailed(verb, stderr?.toString().trim() || error?.message || `exit ${status}`, index);
}

/** The lines that a git query prints. A name that git does not know gives none. */
export const query = (cwd: string, ...args: string[]): string[] => outputLines(git(cwd, args, { accept: [1] }));
