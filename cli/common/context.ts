import { isatty } from 'node:tty';
import { Fault, InputError } from '../../gate/base/errors/errors.ts';
import { openProject } from '../../gate/base/repo/project.ts';
import { isWritable } from '../../gate/base/state/state.ts';
import { recover } from '../../gate/flows/apply/recover.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { openContext } from '../../hooks/context.ts';
import { MAX_INPUT_BYTES, readStdin } from '../../hooks/input.ts';
import { warn } from './output.ts';

/** For a command that only reads. It leaves nothing behind, so it works in CI and in an agent's sandbox. */
export function readingContext(): Context {
  const project = openProject(process.cwd());
  if (isWritable(project.state)) recover(project);
  return openContext({ ...project, state: { ...project.state, dry: true } }, null);
}

/** For a command that records if it can. In a sandbox that keeps it from gate's state, the hook records for it. */
export function recordingContext(cwd = process.cwd()): Context {
  const project = openProject(cwd);
  project.state.dry = !isWritable(project.state);
  return openContext(project, null);
}

/** For a command whose whole purpose is to change gate's state. */
export function writingContext(cwd = process.cwd()): Context {
  const context = recordingContext(cwd);
  if (context.project.state.dry)
    throw new Fault(
      `${context.project.state.dir} cannot be written: it is read-only here`,
      'Make it writable, or run this in your own terminal, outside any sandbox.',
    );
  return context;
}

/** A verdict from rules that cannot be read would mislead, so it is an error. Lesser problems are warnings. */
export function requireReadablePolicy({ policy }: Context): void {
  const [broken] = policy.broken;
  if (broken) throw new InputError(broken.message.replace(/\.$/, ''), 'Nothing was checked.');
  for (const warning of policy.warnings) warn(warning);
}

export function stdinBytes(): Buffer {
  if (isatty(0)) throw new InputError('nothing was piped to stdin', 'Pipe the input in, or name a file.');
  const { bytes, oversized } = readStdin();
  if (oversized)
    throw new InputError(`stdin is larger than ${MAX_INPUT_BYTES / 2 ** 20} MiB`, 'Put it in a file, or split it.');
  return bytes;
}
