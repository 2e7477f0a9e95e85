import { type Finding, finding } from '../../record/model/finding.ts';
import type { Remark } from './kinds/remark.ts';

/** The same remark at a later Stop, although its line may have moved. */
export const remarkKey = ({ path, what }: Pick<Remark, 'path' | 'what'>): string => `${path} ${what}`;

export function findingOf(found: Remark): Finding {
  const { kind, path, line, what } = found;
  const place = line === undefined ? path : `${path}:${line}`;
  const text = kind === 'new package' || kind === 'major upgrade' ? `${what}  ${place}` : `${place}  ${what}`;
  return finding(kind, text, { key: remarkKey(found), path, line });
}
