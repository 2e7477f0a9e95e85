import type { Break } from '../../parse/graph/break.ts';
import { innerOutline } from '../../parse/graph/own-uses.ts';
import type { Definition, Resolution, SourceView } from '../../parse/graph/view.ts';
import { AMBIENT, AUTO_IMPORT, type Outline, type OwnSite, TOP_LEVEL } from '../../parse/languages/outline.ts';
import { brokenMembers } from './breaks.ts';
import { differences } from './differences.ts';
import { newMisfit } from './misfit.ts';
import type { SymbolChange } from './symbols.ts';

/** Where a file finds a name that it no longer declares. `unseen`: a wildcard import from outside may have it. */
function foundElsewhere(after: SourceView, from: string, outline: Outline, name: string): Resolution | 'unseen' {
  const imported = outline.declarations.get(name)?.imported;
  if (imported) return after.follow(from, imported) ?? 'opaque';
  let result: Resolution | 'unseen';
  for (const { specifier, loose } of outline.imports(true).filter((taken) => taken.name === name)) {
    const link = { from, keys: after.keysFor(from, specifier), loose };
    const found = after.reached(link, name);
    if (found && (found === 'opaque' || found.path !== from)) return found;
    if (!loose) return 'opaque';
    if (specifier !== AUTO_IMPORT && after.resolve(link).length === 0) result = 'unseen';
  }
  return result;
}

/** Whether a member has gone while another of its shape has come. A base class is then unlikely to have the old name. */
function isRenamed(old: Definition, now: Definition, member = ''): boolean {
  const [had, has] = [old.declaration.shape().members, now.declaration.shape().members];
  const gone = has.has(member) ? undefined : had.get(member);
  return !!gone && [...has].some(([name, other]) => !had.has(name) && differences(gone, other).length === 0);
}

function misfitAt(after: SourceView, name: string, old: Definition, now: Definition, site: OwnSite): Break[] {
  const type = (site.inner && site.member) ?? name;
  const isSupplied = (member: string): boolean => after.supplies(now.path, type, member);
  const symbol = [name, site.member, site.inner].filter(Boolean).join('.');
  const place = { path: old.path, line: site.line, symbol, approximate: site.approximate };
  const why = newMisfit(old, now, site, undefined, isSupplied);
  if (why) return [{ ...place, why }];
  const { member = '' } = site;
  const was = old.declaration.shape().members.get(member);
  if (!isRenamed(old, now, member) || was?.overrides || isSupplied(member)) return [];
  return [{ ...place, why: `uses \`${member}\`, which is gone`, approximate: was?.privacy ? place.approximate : true }];
}

function brokenBy(after: SourceView, name: string, old: Definition, outline: Outline): Break[] {
  const { path } = old;
  const declaration = outline.declarations.get(name);
  const isDeclared =
    declaration && !declaration.imported && (!declaration.shape().extension || old.declaration.shape().extension);
  if (isDeclared) {
    const now = { path, outline, declaration };
    const found = differences(old.declaration.shape(), declaration.shape());
    if (found.every(({ grade }) => grade === 'inferred' || grade === 'widened')) return [];
    const symbol: SymbolChange = { name, change: 'changed', differences: found, old, now };
    return [
      ...outline.ownUses(name).flatMap((site) => misfitAt(after, name, old, now, site)),
      ...brokenMembers(after, [symbol], [path]),
    ];
  }
  const sites = outline.ownUses(name);
  const now = sites.length > 0 ? foundElsewhere(after, path, outline, name) : 'opaque';
  if (now === 'opaque' || (outline.open && !outline.bundled)) return [];
  if (typeof now === 'object') return sites.flatMap((site) => misfitAt(after, name, old, now, site));
  // A file that only added methods to a type has not taken the type away.
  if (old.declaration.shape().extension) return [];
  return sites
    .filter((site) => !site.via && !after.isBuiltIn(path, name, site))
    .map(({ line, approximate }) => ({
      path,
      line,
      symbol: name,
      why: 'is no longer declared',
      approximate: approximate || now === 'unseen' || undefined,
    }));
}

/** The uses in a changed file that no longer fit what that file declares, exported or not. */
export function ownBreaks(after: SourceView, path: string, old: Outline, now: Outline, changed: string[]): Break[] {
  const [was, is] = [innerOutline(old), innerOutline(now)];
  return changed.flatMap((name) => {
    const declaration = was.declarations.get(name);
    if (!declaration || declaration.imported || name === TOP_LEVEL || name === AMBIENT) return [];
    return brokenBy(after, name, { path, outline: was, declaration }, is).map((found) => ({ ...found, own: true }));
  });
}
