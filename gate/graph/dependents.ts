import { InputError } from '../errors.ts';
import { languageOf } from '../languages/index.ts';
import { ALL, TOP_LEVEL } from '../languages/outline.ts';
import type { Project } from '../project/project.ts';
import { count, listed, oneLine } from '../text/printable.ts';
import { memberUses } from './members.ts';
import { type Opened, withIndex } from './open.ts';
import { radiusOf } from './radius.ts';
import { type Use, usersOf } from './users.ts';
import { View } from './view.ts';

export interface Dependent {
  path: string;
  line: number;
  symbol: string;
  /** It was found by a member's name alone, or it takes the module whole. */
  approximate?: boolean;
}

export interface Dependents {
  dependents: Dependent[];
  affected_tests: string[];
  /** How many files depend on it, directly or not. */
  blast_radius: number;
  missing_evidence: string[];
}

/** One entry for each line and symbol, in the order of the files. An exact entry beats an approximate one. */
export function inOrder<T extends Dependent>(found: T[]): T[] {
  const ranked = found.toSorted((a, b) => Number(!a.approximate) - Number(!b.approximate));
  const unique = new Map(ranked.map((entry) => [`${entry.path}:${entry.line}:${entry.symbol}`, entry]));
  return [...unique.values()].sort((a, b) => (a.path === b.path ? a.line - b.line : a.path < b.path ? -1 : 1));
}

/** Why the uses found for a file may not be all of them. */
export function gapsIn({ store, missing }: Opened, view: View, path: string, uses: Use[]): string[] {
  const unread = new Set(uses.flatMap(({ link }) => (link.unread ? [`${link.from} ${link.unread}`] : [])));
  // Any package of a workspace may import this file, but a damaged fixture is no part of the project.
  const own = store?.summary.problems[0] && languageOf(path)?.load() ? view.files(path).layout().problems : [];
  const problems = own.filter(
    ({ folder }) =>
      path.startsWith(`${folder}/`) || !/(^|\/)_*(tests?|fixtures?|templates?|examples?)_*(\/|$)/.test(folder),
  );
  return [
    missing,
    problems.length > 0 &&
      `${listed(
        problems.map(({ text }) => text),
        2,
      )}, so some imports may be missed`,
    unread.size > 0 && `${listed([...unread], 2)}, so some uses are unknown`,
    store && languageOf(path)?.load()?.gap?.(path, view.files(path)),
    view.reading(path)?.outline?.ambient && 'it has globals or exports that no import names',
  ].flatMap((gap) => (gap ? [`dependents of ${path}: ${gap}`] : []));
}

function entriesOf({ link, sites, symbol }: Use): Dependent[] {
  const lines = sites.length > 0 ? sites.flatMap(({ line, via }) => (via ? [] : line)) : [link.line ?? 1];
  const approximate = symbol === ALL && !link.as ? { approximate: true } : {};
  return lines.map((line) => ({ path: link.from, line, symbol: symbol || ALL, ...approximate }));
}

/** Who uses a file, one export of it, or one `Export.member`. */
export function dependentsOf(project: Project, path: string, symbol?: string): Dependents {
  const view = new View(project.root);
  if (view.text(path) === null)
    throw new InputError(`${oneLine(path)} is not a file`, 'Name a source file of this worktree.');
  if (!languageOf(path))
    return {
      dependents: [],
      affected_tests: [],
      blast_radius: 0,
      missing_evidence: [`dependents of ${path}: gate does not index its language`],
    };
  return withIndex(project, { touched: [], supplied: [], thorough: true }, (opened) => {
    view.use(opened.store);
    const { outline, unread } = view.reading(path) ?? {};
    const exported = [...new Set(view.exportedNames(path))];
    const [given, member] = symbol?.split('.') ?? [];
    const aliases = [...(outline?.exports ?? [])]
      .filter(([name, { local }]) => name === given || local === given)
      .map(([name]) => name);
    const names = given === undefined ? [...exported, ALL] : aliases.length > 0 ? aliases : [given];
    const owners = exported.filter((name) => {
      const found = given !== undefined && !exported.includes(names[0] ?? '') && view.lookup(path, name);
      return typeof found === 'object' && found.declaration.shape().members.has(given ?? '');
    });
    if (given !== undefined && outline && !outline.open && !exported.includes(names[0] ?? '') && owners.length === 0)
      throw new InputError(
        `${oneLine(path)} does not export ${oneLine(given)}`,
        `It exports ${listed(exported, 8) || 'nothing'}.`,
      );

    const wanted = owners.length > 0 ? given : member;
    const all = usersOf(view, path, owners.length > 0 ? owners : names, {
      bundled: outline?.bundled,
      implied: true,
      extended: outline?.extended,
    }).uses;
    const uses = all.filter(
      ({ symbol: used, link }) => used !== TOP_LEVEL || !all.some((use) => use.link.from === link.from && use.symbol),
    );
    const { files, tests } = radiusOf(view, path, uses, Number.POSITIVE_INFINITY);
    const label = (type: string): string => `${type}.${wanted}`;
    const owner = owners[0] ?? names[0] ?? '';
    const members =
      wanted === undefined
        ? { places: [], unlisted: 0 }
        : memberUses(view, path, owner, wanted, uses, [...files.keys()]);
    const dependents =
      wanted === undefined
        ? uses.flatMap(entriesOf)
        : [
            ...uses.flatMap(({ link, sites, symbol: type }) =>
              sites
                .filter((site) => site.member === wanted)
                .map(({ line }) => ({ path: link.from, line, symbol: label(type) })),
            ),
            ...members.places.map((place) => ({ ...place, symbol: label(owner) })),
          ];
    const blind = unread ? [`dependents of ${path}: it ${unread}, so uses through re-exports may be missed`] : [];
    if (members.unlisted > 0)
      blind.push(
        `dependents of ${path}: ${count(members.unlisted, 'more line')} with \`.${wanted}\` on a value of unknown type, in files that do not use ${owner}`,
      );
    return {
      dependents: inOrder<Dependent>(dependents),
      affected_tests: [...new Set([...tests, ...(outline?.tested ? [path] : [])])].sort(),
      blast_radius: files.size,
      missing_evidence: [...blind, ...gapsIn(opened, view, path, uses)],
    };
  });
}
