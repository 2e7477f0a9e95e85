import { join } from 'node:path';
import { statOf } from '../state/disk.ts';

/** The bundles that are built beside the hook and loaded only on need. */
interface Siblings {
  javascript: typeof import('../../parse/languages/javascript/language.ts');
  compiler: typeof import('../../bundles/compiler.ts')['sibling'];
}

const pathOf = (name: string): string => join(__dirname, `${name}.cjs`);

/**
 * Null when the file is not there, as when the hook was copied alone. A sibling that is not in the table above is typed by
 * its caller: `loadSibling<typeof import('./sibling.ts')>('graph')`.
 */
export function loadSibling<Name extends keyof Siblings>(name: Name): Siblings[Name] | null;
export function loadSibling<Exports>(name: string): Exports | null;
export function loadSibling(name: string): unknown {
  const path = pathOf(name);
  return statOf(path) ? (require(path) as { sibling: unknown }).sibling : null;
}

/** Whether a file of the build lies beside this one. */
export const isInstalled = (file: string): boolean => !!statOf(join(__dirname, file));

/** Has the next `loadSibling` start the bundle afresh. */
export function forgetSibling(name: keyof Siblings): void {
  // The `require` of a chunk has no cache of its own, and Node's is keyed by real path.
  const load = (require('node:module') as typeof import('node:module')).createRequire(pathOf(name));
  if (statOf(pathOf(name))) delete load.cache[load.resolve(pathOf(name))];
}
