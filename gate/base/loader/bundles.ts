import { join } from 'node:path';
import { cached } from '../memo.ts';
import { statOf } from '../state/disk.ts';
import { runCached } from './code-cache.ts';

const loaded = new Map<string, unknown>();

/** Whether a file of the build lies beside this one. */
export const isInstalled = (file: string): boolean => !!statOf(join(__dirname, file));

/** The exports of a bundle that is loaded only on need. Null when its file is not there, as when the hook was copied alone. */
export const loadBundle = <Exports>(name: string): Exports | null =>
  isInstalled(`${name}.cjs`)
    ? (cached(loaded, name, () => runCached(join(__dirname, `${name}.cjs`))) as Exports)
    : null;

/** Has the next `loadBundle` start the bundle afresh. */
export const forgetBundle = (name: string): boolean => loaded.delete(name);

/** Has each bundle that keeps something for the length of one call let go of it. */
export function endCall(): void {
  for (const bundle of loaded.values()) (bundle as { endCall?(): void }).endCall?.();
}
