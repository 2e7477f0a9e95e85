import { version } from '../../package.json';

export const VERSION: string = version;

/** The `schema_version` of every `--json` object. */
export const SCHEMA_VERSION = 1;

export function isNewer(candidate: string, than: string): boolean {
  const numbers = (text: string): number[] => text.split(/[.+-]/, 3).map(Number);
  const other = numbers(than);
  const differences = numbers(candidate).map((part, index) => part - (other[index] ?? 0));
  return (differences.find((difference) => difference !== 0) ?? 0) > 0;
}
