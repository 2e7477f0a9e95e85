import type { Break } from '../../parse/graph/break.ts';
import type { Definition, Resolution, SourceView } from '../../parse/graph/view.ts';
import { hasGrammar, isTyped, languageOf } from '../../parse/languages/index.ts';
import {
  AMBIENT,
  AUTO_IMPORT,
  type Declaration,
  type Outline,
  type OwnSite,
  TOP_LEVEL,
} from '../../parse/languages/outline.ts';
import { brokenMembers, uncountedCalls } from './breaks.ts';
import { type Difference, differences } from './differences.ts';
import { lostLocals } from './lost-locals.ts';
import { newMisfit } from './misfit.ts';
import type { SymbolChange } from './symbols.ts';
import { unimplemented } from './unimplemented.ts';

const fromInside = (declaration: Declaration): Declaration => ({
  ...declaration,
  shape: declaration.innerShape ?? declaration.shape,
});

/** An outline as its own file sees it, with the private members of its types. */
const innerOutline = (outline: Outline): Outline => ({
  ...outline,
  declarations: new Map([...outline.declarations].map(([name, declaration]) => [name, fromInside(declaration)])),
});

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

/** Whether a bare name that was a member's now stands for a type of the package, or for a member that a wildcard imports. */
function hasMoved(after: SourceView, { path, outline }: Definition, { unbound, line }: OwnSite): boolean {
  if (unbound === undefined) return false;
  return outline.imports(true).some(({ name, sites }) => {
    if (name !== unbound && !sites.some((site) => site.line === line && site.member === unbound)) return false;
    const found = foundElsewhere(after, path, outline, name);
    return typeof found === 'object' && (name === unbound || found.declaration.shape().members.has(unbound));
  });
}

/** Whether a member has gone while another of its shape has come. A base class is then unlikely to have the old name. */
function isRenamed(old: Definition, now: Definition, member = ''): boolean {
  const [had, has] = [old.declaration.shape().members, now.declaration.shape().members];
  const gone = has.has(member) ? undefined : had.get(member);
  return !!gone && [...has].some(([name, other]) => !had.has(name) && differences(gone, other).length === 0);
}

function misfitAt(after: SourceView, name: string, old: Definition, now: Definition, site: OwnSite): Break[] {
  const type = (site.inner && site.member) ?? name;
  const isSupplied = (member: string, given?: number): boolean => after.supplies(now.path, type, member, given);
  const symbol = [name, site.member, site.inner].filter(Boolean).join('.');
  const place = { path: old.path, line: site.line, symbol, approximate: site.approximate };
  const why = newMisfit(old, now, site, undefined, isSupplied);
  if (why) return [{ ...place, why }];
  const { member = '' } = site;
  const was = old.declaration.shape().members.get(member);
  if (!isRenamed(old, now, member) || was?.overrides || isSupplied(member)) return [];
  return [{ ...place, why: `uses \`${member}\`, which is gone`, approximate: was?.privacy ? place.approximate : true }];
}

/** The uses of a declaration that the file still has. */
function brokenByChange(after: SourceView, name: string, old: Definition, now: Definition): Break[] {
  const { path, outline, declaration } = now;
  const found = differences(old.declaration.shape(), declaration.shape());
  if (found.every(({ grade }) => grade === 'inferred' || grade === 'widened')) return [];
  const symbol: SymbolChange = { name, change: 'changed', differences: found, old, now };
  const uses = outline.ownUses(name);
  // A name that another type of the file has too says nothing, unless the compiler can be asked.
  const isTelling = ({ member = '' }: Difference): boolean =>
    isTyped(path) ||
    ![...outline.declarations].some(
      ([other, { source, shape }]) => other !== name && source.includes(member) && shape().members.has(member),
    );
  const byName = found.filter((difference) => difference.member !== undefined && isTelling(difference));
  return [
    ...uses.flatMap((site) => misfitAt(after, name, old, now, site).filter(() => !hasMoved(after, now, site))),
    ...uncountedCalls(symbol, path, uses),
    ...brokenMembers(after, [{ ...symbol, differences: byName }], [path]),
  ];
}

/** The uses of a name that the file no longer declares. */
function brokenByRemoval(after: SourceView, name: string, old: Definition, outline: Outline): Break[] {
  const { path } = old;
  const sites = outline.ownUses(name);
  const now = sites.length > 0 ? foundElsewhere(after, path, outline, name) : 'opaque';
  if (now === 'opaque' || (outline.open && !outline.bundled)) return [];
  if (typeof now === 'object') return sites.flatMap((site) => misfitAt(after, name, old, now, site));
  // A file that only added methods to a type has not taken the type away.
  if (old.declaration.shape().extension) return [];
  // What leaves a classic script may have moved to another, unless a new name has come in its place.
  const mayBeShared =
    outline.classic && [...outline.declarations.keys()].every((other) => old.outline.declarations.has(other));
  return sites
    .filter((site) => !site.via && !after.isBuiltIn(path, name, site))
    .map(({ line, approximate }) => ({
      path,
      line,
      symbol: name,
      why: 'is no longer declared',
      approximate: approximate || now === 'unseen' || mayBeShared || undefined,
    }));
}

/** The uses of a name that nothing in the file, its package or its language stands behind. */
function unboundUses(after: SourceView, path: string, outline: Outline, name: string): OwnSite[] {
  if (outline.declarations.has(name) || (outline.open && !outline.bundled)) return [];
  const sites = outline.ownUses(name).filter((site) => !site.via && !after.isBuiltIn(path, name, site));
  return sites.length > 0 && foundElsewhere(after, path, outline, name) ? [] : sites;
}

const breaksAt = (sites: OwnSite[], path: string, symbol: string, why: string, isDoubtful: boolean): Break[] =>
  sites.map(({ line, approximate }) => ({
    path,
    line,
    symbol,
    why,
    approximate: approximate || isDoubtful || undefined,
  }));

/** The uses of a name that the file no longer imports. */
function brokenByLostImport(after: SourceView, name: string, old: Definition, outline: Outline): Break[] {
  const { path, declaration } = old;
  const sites = unboundUses(after, path, outline, name);
  if (sites.length === 0 || !declaration.imported) return [];
  const source = after.follow(path, declaration.imported);
  // A package's names may be there with no import, as a test runner's or a crate's are. A build tool may import a script's.
  const isDoubtful = source === 'opaque' ? languageOf(path)?.name !== 'python' : !!source && !hasGrammar(path);
  return breaksAt(sites, path, name, 'is no longer imported', isDoubtful);
}

/** The uses of the locals that a declaration has lost. */
function brokenLocals(after: SourceView, old: Definition, now: Definition): Break[] {
  const { path, outline, declaration } = now;
  // In Java a bare name may be an inherited field, and in a script a `var` reaches beyond its block.
  const inherits = languageOf(path)?.name === 'java';
  const isDoubtful = inherits || (!hasGrammar(path) && /\bvar\s/.test(declaration.source));
  return lostLocals(old.declaration, declaration, inherits)
    .filter((name) => old.outline.ownUses(name).length === 0)
    .flatMap((name) =>
      breaksAt(unboundUses(after, path, outline, name), path, name, 'is no longer declared', isDoubtful),
    );
}

/** The uses in a changed file that no longer fit what that file declares, exported or not. */
export function ownBreaks(after: SourceView, path: string, old: Outline, now: Outline, changed: string[]): Break[] {
  const [was, is] = [innerOutline(old), innerOutline(now)];
  const found = changed.flatMap((name) => {
    const declaration = was.declarations.get(name);
    if (!declaration || name === AMBIENT) return [];
    const [before, kept] = [{ path, outline: was, declaration }, is.declarations.get(name)];
    const locals = kept ? brokenLocals(after, before, { path, outline: is, declaration: kept }) : [];
    if (name === TOP_LEVEL) return locals;
    const isDeclared = kept && !kept.imported && (!kept.shape().extension || declaration.shape().extension);
    const breaks = declaration.imported
      ? brokenByLostImport(after, name, before, is)
      : isDeclared
        ? brokenByChange(after, name, before, { path, outline: is, declaration: kept })
        : brokenByRemoval(after, name, before, is);
    return [...breaks, ...locals];
  });
  return [...found, ...unimplemented(after, path, old, now, changed)].map((one) => ({ ...one, own: true }));
}
