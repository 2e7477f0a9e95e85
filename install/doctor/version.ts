import { isNewer } from '../../gate/base/version.ts';
import { type Check, check } from '../protocol/check.ts';
import { versionOnPath } from '../protocol/host-version.ts';
import type { HostInstaller } from '../protocol/installer.ts';

/** A host that is not on PATH may be an editor's own, so there is then nothing to say. */
export function examineVersion(host: HostInstaller): Check[] {
  const found = versionOnPath(host.shell.program);
  if (!found) return [];
  const lacking = host.doctor.needs.find(({ version }) => isNewer(version, found));
  return [
    lacking
      ? check(`${host.name} version`, 'warn', `${found} ${lacking.before}. Update it to ${lacking.version} or later.`)
      : check(`${host.name} version`, 'ok', found),
  ];
}
