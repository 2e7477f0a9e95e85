import { version } from '../../package.json';

export const VERSION: string = version;

/** A hash of the source that gate was built from. The build puts it in. */
declare const SOURCE_HASH: string | undefined;

/** Tells apart builds of one version, for a cache of what gate's own code worked out. */
export const BUILD: string = typeof SOURCE_HASH === 'string' ? SOURCE_HASH : 'source';

/** The `schema_version` of every `--json` object. */
export const SCHEMA_VERSION = 1;

export function isNewer(candidate: string, than: string): boolean {
  const numbers = (text: string): number[] => text.split(/[.+-]/, 3).map(Number);
  const other = numbers(than);
  const differences = numbers(candidate).map((part, index) => part - (other[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}
