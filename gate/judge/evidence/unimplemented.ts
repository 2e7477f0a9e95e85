import type { Break } from '../../parse/graph/break.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { hasGrammar } from '../../parse/languages/index.ts';
import type { Outline, Site } from '../../parse/languages/outline.ts';
import type { Shape } from '../../parse/languages/shape.ts';
import { misfitsImplementer } from './misfit.ts';

/** Each member with its numbers of parameters, which is all that an implementer is judged by. */
const offersOf = ({ members }: Shape, owner = ''): string[] =>
  [...members].flatMap(([name, member]) => [
    `${owner}.${name} ${member.signatures.map(({ parameters }) => parameters.length)}`,
    ...offersOf(member, `${owner}.${name}`),
  ]);

function hasLostMethod(old: Outline, now: Outline, name: string): boolean {
  const [was, is] = [old.declarations.get(name), now.declarations.get(name)];
  const offered = new Set(was && is && offersOf(is.shape()));
  return !!was && !!is && offersOf(was.shape()).some((offer) => !offered.has(offer));
}

/** The types of a changed file that fitted their interface, trait or abstract class, and no longer do. */
export function unimplemented(after: SourceView, path: string, old: Outline, now: Outline, changed: string[]): Break[] {
  if (!hasGrammar(path) || !changed.some((name) => hasLostMethod(old, now, name))) return [];
  function judge(symbol: string, supertype: Shape, earlier: Site[], sites: Site[]): Break[] {
    const reasonsAt = ({ implementer, member }: Site): string[] => {
      const shape = member === undefined ? supertype : supertype.members.get(member);
      return implementer && shape ? misfitsImplementer(shape, implementer) : [];
    };
    const known = earlier.flatMap(reasonsAt);
    const fresh = earlier.some(({ implementer }) => implementer) ? sites : [];
    return fresh.flatMap((site) => {
      // A method that overrides nothing in this supertype may do so in one above it.
      const why = reasonsAt(site).find((reason) => !known.includes(reason) && !reason.endsWith('is gone'));
      return why ? { path, line: site.line, symbol, why } : [];
    });
  }
  const imported = now.imports().flatMap(({ specifier, name, loose, sites }) => {
    const link = sites.some(({ implementer }) => implementer) && {
      from: path,
      keys: after.keysFor(path, specifier),
      loose,
    };
    const found = link && after.reached(link, name);
    const earlier = found && old.imports().find((taken) => taken.specifier === specifier && taken.name === name);
    return typeof found === 'object' && earlier ? judge(name, found.declaration.shape(), earlier.sites, sites) : [];
  });
  const own = [...now.declarations].flatMap(([name, { imported, shape }]) =>
    !imported && [...shape().members.values()].some(({ abstract }) => abstract)
      ? judge(name, shape(), old.ownUses(name), now.ownUses(name))
      : [],
  );
  return [...imported, ...own];
}
