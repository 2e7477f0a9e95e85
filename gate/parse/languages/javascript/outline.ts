import { lazy } from '../../../base/memo.ts';
import {
  ALL,
  AUTO_IMPORT,
  type Declaration,
  type Import,
  importedDeclaration,
  type Outline,
  type OwnSite,
  TOP_LEVEL,
} from '../outline.ts';
import { shape } from '../shape.ts';
import { branchesIn } from './complexity.ts';
import { moduleOf, type ScriptModule } from './module.ts';
import { lineOf, nameOf, sameTree } from './nodes.ts';
import { type ImportedName, type LexicalScope, type References, referencesOf } from './references.ts';
import { ALL_AUTO_IMPORTS } from './resolve.ts';
import { type Script, type Statement, sourceOf } from './script.ts';
import { shapeOf } from './shapes.ts';

const MAX_SITES = 200;
const MAX_FEEDS = 40;

/** The exports whose code depends on these top-level names. Code that runs on import bears on all of them. */
function fedBy(module: ScriptModule, usedBy: Map<string, string[]>, names: Set<string>): string[] {
  const reached = new Set(names);
  for (const name of reached) for (const user of usedBy.get(name) ?? []) reached.add(user);
  const feeds = [...module.exports].filter(
    ([, { local }]) => local !== undefined && (reached.has(local) || reached.has(TOP_LEVEL)),
  );
  return feeds.length > MAX_FEEDS ? [ALL] : feeds.map(([name]) => name);
}

function importsOf(module: ScriptModule, references: Map<string, () => References[]>): Import[] {
  const imports = new Map<string, { made: Import; users: Set<string> }>();
  const note = ({ specifier, name, line, site }: ImportedName, user?: string): Import => {
    const key = `${specifier}\0${name}`;
    const entry = imports.get(key) ?? { made: { specifier, name, sites: [] } as Import, users: new Set<string>() };
    imports.set(key, entry);
    entry.made.line ??= line;
    if (specifier === AUTO_IMPORT || specifier === ALL_AUTO_IMPORTS) entry.made.loose = true;
    if (site && entry.made.sites.length < MAX_SITES) entry.made.sites.push(site);
    if (user !== undefined) entry.users.add(user);
    return entry.made;
  };
  // A namespace is used through its members. The import itself only needs the module to exist.
  for (const binding of module.bindings.values())
    note(binding.name === ALL ? { ...binding, name: TOP_LEVEL } : binding);
  for (const { as, ...binding } of module.passed) {
    const made = note(binding);
    if (as !== undefined) made.as = [...(made.as ?? []), as];
  }
  const usedBy = new Map<string, string[]>();
  for (const [user, found] of references) {
    for (const { names, taken } of found()) {
      for (const item of taken) note(item, user);
      for (const name of names) usedBy.get(name)?.push(user) ?? usedBy.set(name, [user]);
    }
  }
  return [...imports.values()].map(({ made, users }) => {
    const feeds = users.size > 0 && module.exports.size > 0 ? fedBy(module, usedBy, users) : [];
    return feeds.length > 0 ? { ...made, feeds } : made;
  });
}

function ownUses(path: string, module: ScriptModule, top: LexicalScope, name: string): OwnSite[] {
  const parts = [...new Set([...module.parts.values()].flat())].filter((part) => sourceOf(part).includes(name));
  const sites = parts.flatMap(({ node }) => referencesOf(node, top, name).own);
  // Without types, to assign a member is to declare it.
  const isAssigned = (member?: string): boolean =>
    !/\.[cm]?tsx?$/i.test(path) && parts.some((part) => sourceOf(part).includes(`.${member} = `));
  return [
    ...sites.filter(({ member }) => member === undefined || member.startsWith('#') || !isAssigned(member)),
    ...module.listed.filter((node) => nameOf(node) === name).map((node) => ({ line: lineOf(node) })),
  ];
}

export function outlineOf({ path, statements }: Script): Outline {
  const module = moduleOf(path, statements);
  const top = lazy(
    (): LexicalScope => new Map([...[...module.parts.keys()].map((name) => [name, null] as const), ...module.bindings]),
  );
  const references = new Map<string, () => References[]>();
  const declarations = new Map<string, Declaration>();
  for (const [name, parts] of module.parts) {
    const found = lazy(() => parts.map(({ node }) => referencesOf(node, top())));
    const tree = parts.map(({ node }) => node);
    const source = parts.map(sourceOf).join('\n');
    const leavesUnbound = (other: string): boolean => found().some(({ names }) => names.has(other));
    references.set(name, found);
    declarations.set(name, {
      source,
      tree,
      sameAs: (other) => sameTree(tree, other.tree),
      refersTo: (other) => top().has(other) && leavesUnbound(other),
      leavesUnbound,
      complexity: () => tree.reduce((sum, node) => sum + branchesIn(node), 0),
      shape: lazy(() => (name === TOP_LEVEL ? shape() : shapeOf(path, parts))),
      innerShape: /\bprivate\s|#\w/.test(source) ? lazy(() => shapeOf(path, parts, true)) : undefined,
    });
  }
  for (const [local, binding] of module.bindings) declarations.set(local, importedDeclaration(binding));
  const { exports, open, bundled, ambient } = module;
  const written = lazy(() => importsOf(module, references));
  const withAutomatic = lazy(() => {
    const search = (parts: Statement[]) => (): References[] => parts.map(({ node }) => referencesOf(node, top(), ALL));
    return importsOf(module, new Map([...module.parts].map(([name, parts]) => [name, search(parts)])));
  });
  return {
    declarations,
    exports,
    stars: module.passed.filter(({ as }) => as === ALL).map(({ specifier }) => specifier),
    open,
    bundled,
    ambient,
    classic: !bundled && exports.size + module.bindings.size + module.passed.length === 0,
    ownUses: (name) => ownUses(path, module, top(), name),
    imports: (automatic) => (automatic ? withAutomatic() : written()),
  };
}
