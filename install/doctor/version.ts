import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { isNewer } from '../../gate/base/version.ts';
import type { HostName } from '../../hooks/protocol/host.ts';
import { type Check, check } from './check.ts';

/** The oldest version of each host that is known to do all that gate relies on, and what goes wrong before it. */
const OLDEST: Record<HostName, { version: string; before: string }> = {
  claude: { version: '2.1.295', before: 'lets a call through if the hook cannot start' },
  codex: { version: '0.177.3', before: 'is untested: it may skip hooks, or write other line ends than gate predicts' },
};

/** A host that is not on PATH may be an editor's own, so there is then nothing to say. */
export function examineVersion(host: HostName): Check[] {
  // On Windows npm's launcher needs a shell, which would look in the repository first if it started there.
  const { status, stdout } = spawnSync(`${host} --version`, {
    shell: true,
    cwd: homedir(),
    encoding: 'utf8',
    timeout: 10_000,
  });
  const found = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined;
  if (!found) return [];
  const { version, before } = OLDEST[host];
  return [
    isNewer(version, found)
      ? check(`${host} version`, 'warn', `${found} ${before}. Update it to ${version} or later.`)
      : check(`${host} version`, 'ok', found),
  ];
}
