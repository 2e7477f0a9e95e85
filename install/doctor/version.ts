import { spawnSync } from 'node:child_process';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { isNewer } from '../../gate/base/version.ts';
import { type Check, check } from '../protocol/check.ts';
import type { HostInstaller } from '../protocol/installer.ts';

/** A host that is not on PATH may be an editor's own, so there is then nothing to say. */
export function examineVersion(host: HostInstaller): Check[] {
  // On Windows npm's launcher needs a shell, which would look in the repository first if it started there.
  const { status, stdout } = spawnSync(`${host.shell.program} --version`, {
    shell: true,
    cwd: homeFolder(),
    encoding: 'utf8',
    timeout: 10_000,
  });
  const found = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined;
  if (!found) return [];
  const { version, before } = host.doctor.oldest;
  return [
    isNewer(version, found)
      ? check(`${host.name} version`, 'warn', `${found} ${before}. Update it to ${version} or later.`)
      : check(`${host.name} version`, 'ok', found),
  ];
}
