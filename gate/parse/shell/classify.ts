import type { Classification, ShellDialect, Surroundings } from './core/effect.ts';
import { follow } from './core/follow.ts';
import { programFor } from './programs/index.ts';

/** The effects that a shell command would have. It runs nothing. */
export function classify(command: string, surroundings: Surroundings, dialect: ShellDialect = 'sh'): Classification {
  return follow(command, surroundings, programFor, dialect === 'powershell' ? ['pwsh', '-Command'] : []);
}
