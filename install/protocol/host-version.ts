import { spawnSync } from 'node:child_process';
import { homeFolder } from '../../gate/base/repo/home.ts';

/** The version of a host's program, if it is on PATH. */
export function versionOnPath(program: string): string | undefined {
  // On Windows npm's launcher needs a shell, which would look in the repository first if it started there.
  const { status, stdout } = spawnSync(`${program} --version`, {
    shell: true,
    cwd: homeFolder(),
    encoding: 'utf8',
    timeout: 10_000,
  });
  return status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined;
}

/** For a host of which only one version has been measured. */
export const measuredAt = (version: string): { version: string; before: string }[] => [
  { version, before: 'is untested: it may skip hooks, or write other bytes than gate predicts' },
];
