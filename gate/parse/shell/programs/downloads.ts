import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { ancestors } from '../../../base/repo/paths.ts';
import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { smallText } from '../core/script-file.ts';
import { isKnown } from '../core/words.ts';
import { CHECKERS, FORMATTERS } from './checkers.ts';

/** Whether the project has this program installed, or names it in a manifest and so will have. */
function isProjects({ setting: { cwd } }: Invocation, name: string): boolean {
  const mention = new RegExp(`["/ ]${name.replace(/\W/g, '\\$&')}["/ ]`);
  const has = (folder: string): boolean =>
    existsSync(join(folder, 'node_modules', '.bin', name)) ||
    mention.test(smallText(join(folder, 'package.json')) ?? '');
  return cwd === null || [...ancestors(cwd)].some(has);
}

/** A package that is fetched in order to be run. The usual checkers and formatters are no news. */
export function runsPackage(call: Invocation, spec: string | undefined): void {
  const name = spec?.replace(/(?<=.)[@=][^/]*$/, '');
  if (spec && isKnown(spec) && !/^[./~]/.test(spec) && !among(name, `${CHECKERS} ${FORMATTERS}`))
    call.effect('packages.run', spec);
}

/** `npx` and its like fetch a package only if the project lacks it. */
export function runsUnlessInstalled(call: Invocation, spec: string | undefined): void {
  if (spec && (/.@/.test(spec) || !isProjects(call, spec))) runsPackage(call, spec);
}
