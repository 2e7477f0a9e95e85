import { remembered } from '../../base/memo.ts';
import type { Break } from '../../parse/graph/break.ts';
import type { Use } from '../../parse/graph/users.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { isTyped } from '../../parse/languages/index.ts';
import { ALL, TOP_LEVEL } from '../../parse/languages/outline.ts';
import { FITS, type Fit } from '../../record/model/evidence.ts';
import type { Difference } from './differences.ts';
import type { SymbolChange } from './symbols.ts';

/** The worst way in which a file's changes bear on its users, and how many files that reaches. */
export function fitOf(
  after: SourceView,
  symbols: SymbolChange[],
  uses: Use[],
  breaks: Break[],
  near: string[],
  blind: boolean,
): { fit: Fit; exposed: number } {
  const reached = new Map<Fit, Set<string>>();
  const note = (fit: Fit, files: string[]): void => {
    for (const file of files) reached.set(fit, (reached.get(fit) ?? new Set<string>()).add(file));
  };
  for (const { path, approximate } of breaks) note(approximate ? 'suspect' : 'broken', [path]);
  const isMentioned = remembered((member) => {
    const word = new RegExp(`(?<![\\w$])${member.replace(/\W/g, '\\$&')}(?![\\w$])`);
    return near.some((path) => word.test(after.text(path) ?? ''));
  });
  const fitFor = ({ grade, member, through }: Difference): Fit => {
    if (grade === 'inferred' || grade === 'widened') return grade;
    if (grade !== 'required' && member !== undefined && !isMentioned(member)) return 'unmentioned';
    return through ? 'indirect' : 'retyped';
  };
  for (const { name, change, differences } of symbols) {
    // A file that only passes a symbol on does not depend on its type.
    const files = uses
      .filter(({ symbol, sites }) => (symbol === name || symbol === ALL || name === TOP_LEVEL) && sites.length > 0)
      .map(({ link }) => link.from);
    if (files.length === 0) continue;
    note('body', files);
    // The uses of a removed symbol that are not breaks have found it somewhere else.
    for (const difference of differences) {
      const fit = change === 'removed' ? 'indirect' : fitFor(difference);
      note(fit, fit === 'inferred' ? files.filter(isTyped) : files);
    }
  }
  const fit = FITS.find((found) => reached.has(found)) ?? 'unused';
  return {
    fit: blind && FITS.indexOf(fit) > FITS.indexOf('unknown') ? 'unknown' : fit,
    exposed: reached.get(fit)?.size ?? 0,
  };
}
