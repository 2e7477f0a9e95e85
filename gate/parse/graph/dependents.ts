import { InputError } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import { languageOf } from '../languages/index.ts';
import { ALL, TOP_LEVEL } from '../languages/outline.ts';
import { accessesOf, memberUses } from './members.ts';
import { type Opened, withIndex } from './open.ts';
import { radiusOf } from './radius.ts';
import { unresolvedAmong } from './unresolved.ts';
import { type Use, type Users, usersOf } from './users.ts';
import { SourceView } from './view.ts';

interface Dependent {
  path: string;
  line: number;
  symbol: string;
  /** It was found by a member's name alone, or it takes the module whole. */
  approximate?: boolean;
}

export interface Dependents {
  dependents: Dependent[];
  /** The uses of a symbol in the file that declares it. */
  own_uses?: Dependent[];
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
export function gapsIn({ store, missing }: Opened, view: SourceView, path: string, { uses, outlets }: Users): string[] {
  const names = outlets.flatMap(({ route }) => (route.name === ALL ? 'default' : route.name));
  const unread = new Set(uses.flatMap(({ link }) => (link.unread ? [`${link.from} ${link.unread}`] : [])));
  const language = languageOf(path)?.load();
  const own = store?.summary.problems[0] && language ? view.files(path).layout().problems : [];
  // Any package of a workspace may import this file, but a damaged fixture is no part of the project. Where the imports that
  // do not resolve are known, they say more than another package's configuration does.
  const mayImport = (folder: string): boolean =>
    !language?.looksLocal && !/(^|\/)_*(tests?|fixtures?|templates?|examples?)_*(\/|$)/.test(folder);
  const problems = own.filter(({ folder }) => folder === '.' || path.startsWith(`${folder}/`) || mayImport(folder));
  return [
    missing,
    problems.length > 0 &&
      `${listed(
        problems.map(({ text }) => text),
        2,
      )}, so some imports may be missed`,
    unread.size > 0 && `${listed([...unread], 2)}, so some uses are unknown`,
    store && language?.gap?.(path, view.files(path), names),
    unresolvedAmong(view, outlets),
    view.reading(path)?.outline?.ambient && 'it has globals or exports that no import names',
  ].flatMap((gap) => (gap ? [`dependents of ${path}: ${gap}`] : []));
}

function entriesOf({ link, sites, symbol }: Use): Dependent[] {
  const lines = sites.length > 0 ? sites.flatMap(({ line, via }) => (via ? [] : line)) : [link.line ?? 1];
  const approximate = symbol === ALL && !link.as ? { approximate: true } : {};
  return lines.map((line) => ({ path: link.from, line, symbol: symbol || ALL, ...approximate }));
}

/** The uses of a member that the index knows, and those that are found on values. */
function memberEntries(
  view: SourceView,
  path: string,
  owner: string,
  member: string,
  uses: Use[],
  radius: string[],
): { dependents: Dependent[]; unlisted: number } {
  const indexed = uses.flatMap(({ link, sites, symbol }) =>
    sites
      .filter((site) => site.member === member)
      .map(({ line }) => ({ path: link.from, line, symbol: `${symbol}.${member}` })),
  );
  const { places, unlisted } = memberUses(view, path, owner, member, uses, radius);
  return { dependents: [...indexed, ...places.map((place) => ({ ...place, symbol: `${owner}.${member}` }))], unlisted };
}

/** The exports whose uses are wanted, and the member of them if it is only that. A member can be named without its owner. */
export function targetOf(
  view: SourceView,
  path: string,
  symbol: string | undefined,
): { names: string[]; member?: string } {
  const exported = [...new Set(view.exportedNames(path))];
  if (symbol === undefined) return { names: [...exported, ALL] };
  const outline = view.reading(path)?.outline;
  const [given = '', member] = symbol.split('.');
  const aliases = [...(outline?.exports ?? [])].flatMap(([name, { local }]) =>
    name === given || local === given ? name : [],
  );
  if (aliases.length > 0) return { names: aliases, member };
  if (exported.includes(given)) return { names: [given], member };
  const owners = exported.filter((name) => {
    const found = view.lookup(path, name);
    return typeof found === 'object' && found.declaration.shape().members.has(given);
  });
  if (owners.length > 0) return { names: owners, member: given };
  if (!outline || outline.open) return { names: [given], member };
  if (outline.declarations.has(given) && !outline.declarations.get(given)?.imported) return { names: [given], member };
  throw new InputError(
    `${oneLine(path)} does not export ${oneLine(given)}`,
    `It exports ${listed(exported, 8) || 'nothing'}.`,
  );
}

/** The uses of these names, or of one member of them, in the file that declares them. */
function ownEntries(view: SourceView, path: string, names: string[], member: string | undefined): Dependent[] {
  const outline = view.reading(path)?.outline;
  const locals = names.map((name) => outline?.exports.get(name)?.local ?? name);
  const entries = locals.flatMap((local) => {
    const symbol = member === undefined ? local : `${local}.${member}`;
    const sites = (outline?.ownUses(local) ?? []).filter((site) =>
      member === undefined ? !site.via : site.member === member,
    );
    const byName = member === undefined ? [] : accessesOf(view, [path], member);
    return [
      ...sites.map(({ line, approximate }) => ({ path, line, symbol, approximate })),
      ...byName.map(({ site }) => ({ path, line: site.line, symbol, approximate: true })),
    ];
  });
  return inOrder(entries);
}

/** Who uses a file, one export of it, or one `Export.member`. */
export function dependentsOf(project: Project, path: string, symbol?: string): Dependents {
  const view = new SourceView(project.root);
  const gap = (why: string): string => `dependents of ${path}: ${why}`;
  if (view.text(path) === null)
    throw new InputError(`${oneLine(path)} is not a file`, 'Name a source file of this worktree.');
  if (!languageOf(path))
    return {
      dependents: [],
      affected_tests: [],
      blast_radius: 0,
      missing_evidence: [gap('gate does not index its language')],
    };
  return withIndex(project, { touched: [], supplied: [], thorough: true }, (opened) => {
    view.use(opened.store);
    const { outline, unread } = view.reading(path) ?? {};
    const { names, member } = targetOf(view, path, symbol);
    const { uses: all, outlets } = usersOf(view, path, names, {
      bundled: outline?.bundled,
      implied: true,
      extended: outline?.extended,
    });
    // That a file also runs the module is no news once it uses something of it.
    const named = new Set(all.flatMap(({ symbol: used, link }) => (used === TOP_LEVEL ? [] : link.from)));
    const uses = all.filter(({ symbol: used, link }) => used !== TOP_LEVEL || !named.has(link.from));
    const { files, tests } = radiusOf(view, path, uses, Number.POSITIVE_INFINITY);
    const [owner = ''] = names;
    const { dependents, unlisted } =
      member === undefined
        ? { dependents: uses.flatMap(entriesOf), unlisted: 0 }
        : memberEntries(view, path, owner, member, uses, [...files.keys()]);
    const own = symbol === undefined ? [] : ownEntries(view, path, names, member);
    const blind = unread ? [gap(`it ${unread}, so uses through re-exports may be missed`)] : [];
    if (unlisted > 0)
      blind.push(
        gap(
          `${count(unlisted, 'more line')} with \`.${member}\` on a value of unknown type, in files that do not use ${owner}`,
        ),
      );
    return {
      dependents: inOrder(dependents),
      own_uses: own.length > 0 ? own : undefined,
      affected_tests: [...new Set([...tests, ...(outline?.tested ? [path] : [])])].sort(),
      blast_radius: files.size,
      missing_evidence: [...blind, ...gapsIn(opened, view, path, { uses, outlets })],
    };
  });
}
