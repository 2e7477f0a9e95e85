import type { ImportedUse } from '../grammar/dialect.ts';
import type { Reference, Site } from '../outline.ts';
import type { Path } from './imports.ts';
import { FILE, MACROS } from './keys.ts';

/** The names of one file, block or inline module. */
export interface Names {
  declared: Set<string>;
  /** What each `use` brings in, and where the file of each `mod x;` is. */
  bindings: Map<string, Path>;
  modules: Map<string, Path>;
  globs: Path[];
  /** How many inline modules lie between it and the file. */
  depth: number;
  outer?: Names;
}

export const emptyNames = (outer?: Names, depth = outer?.depth ?? 0): Names => ({
  declared: new Set(),
  bindings: new Map(),
  modules: new Map(),
  globs: [],
  depth,
  outer,
});

/** A path that starts outside the file. A loose one is a guess, as through a glob. */
interface NameTarget {
  path: Path;
  loose?: boolean;
}

const MAX_HOPS = 6;
const STANDARD =
  /^(std|core|alloc|Self|Some|None|Ok|Err|Option|Vec|String|Box|[iuf](8|16|32|64|128|size)|str|char|bool|_)$/;
const isType = (name: string): boolean => /^_*[A-Z]/.test(name);

function moduleAround(names: Names, depth: number): Names {
  return names.outer && names.outer.depth >= depth ? moduleAround(names.outer, depth) : names;
}

/** Where a path may lead from this scope. Nowhere if the file itself declares its first name. */
export function targetsOf(names: Names, path: Path, hops = 0, globbed = true): NameTarget[] {
  const [head = '', ...rest] = path;
  if (hops > MAX_HOPS || STANDARD.test(head)) return [];
  if (head === 'crate' || head.startsWith(FILE) || (head === 'super' && names.depth === 0)) return [{ path }];
  if (head === 'self' || head === 'super') {
    const module = moduleAround(names, head === 'self' ? names.depth : names.depth - 1);
    return rest.length > 0 ? targetsOf(module, rest, hops + 1, globbed) : [];
  }
  for (let scope: Names | undefined = names; scope; scope = scope.outer) {
    const [module, bound] = [scope.modules.get(head), scope.bindings.get(head)];
    // A module and a function can share a name, as after `use parse::parse`.
    if (module && (rest.length > 0 || !bound || (!globbed && hops > 0))) return [{ path: [...module, ...rest] }];
    if (bound?.[0] === head && !module)
      return scope.declared.has(head) ? [] : [{ path: rest.length > 0 ? path : bound }];
    if (bound) return targetsOf(scope, [...bound, ...rest], hops + 1, globbed);
    if (scope.declared.has(head)) return [];
  }
  const guesses: NameTarget[] = [];
  for (let scope: Names | undefined = names; scope && globbed; scope = scope.outer)
    for (const glob of scope.globs)
      for (const target of targetsOf(scope, glob, hops + 1, false))
        if (!isType(target.path.at(-1) ?? '')) guesses.push({ path: [...target.path, ...path], loose: true });
  return isType(head) || (rest.length === 0 && hops === 0) ? guesses : [{ path }, ...guesses];
}

/** The rest of a path, if its first name is looked for at the top of the file. An inline module must import from there. */
export function fromTop(names: Names, path: Path): Path | undefined {
  const [head = '', ...rest] = path;
  if (head === 'self') return fromTop(moduleAround(names, names.depth), rest);
  if (head === 'super') return names.depth > 0 ? fromTop(moduleAround(names, names.depth - 1), rest) : undefined;
  if (!names.outer) return path;
  const bound = names.bindings.get(head);
  if (bound) return bound[0] === 'super' ? fromTop(names, [...bound, ...rest]) : undefined;
  if (names.declared.has(head) || names.modules.has(head)) return undefined;
  if (names.globs.some((glob) => glob.join() === 'super')) return fromTop(names, ['super', ...path]);
  return names.outer.depth === names.depth ? fromTop(names.outer, path) : undefined;
}

/** What the names of a path in a file may stand for. One that leads nowhere known may be a type parameter. */
export function referencesOf(names: Names, path: Path): Reference[] {
  const [head = ''] = path;
  if (STANDARD.test(head) && head !== 'Self') return [];
  const targets = head ? targetsOf(names, path) : [];
  const references = targets.map((target) => {
    const { specifier, name, at } = itemOf(target.path);
    return { specifier, name, loose: target.loose, index: at - (target.path.length - path.length) };
  });
  return targets[0] && !targets[0].loose ? references : [...references, { index: 0, name: head }];
}

/** How a path is used. `through` is set where the line uses a value of that type and does not spell it. */
export interface Usage {
  line: number;
  how?: Omit<Site, 'line' | 'member' | 'via'>;
  through?: Pick<Site, 'member' | 'via'>;
}

/** Splits a path after its modules, which by convention are the names in lower case. */
export function itemOf(path: Path): { specifier: string; name: string; at: number } {
  const found = path.findIndex((name, index) => index > 0 && isType(name));
  const at = found === -1 ? path.length - 1 : found;
  return { specifier: path.slice(0, at).join('::'), name: path[at] ?? '', at };
}

/**
 * What the use of a path takes. Its last module may be no file, but an inline module or another name for one, so the item also
 * counts as a member of that name in the module before.
 */
export function takenAt({ path, loose }: NameTarget, { line, how, through }: Usage): ImportedUse[] {
  const { specifier, name, at } = itemOf(path);
  const [member = through?.member, further] = path.slice(at + 1);
  if (at === 0 || name === 'super' || (through && at < path.length - 1)) return [];
  const site: Site = { line, via: through?.via, ...(further ? {} : how) };
  const taken: ImportedUse[] = [{ specifier, name, loose, site: { ...site, member } }];
  const module = path[at - 1] ?? '';
  if (at > 1 && module !== 'super' && !(at === 2 && path[0] === 'self')) {
    const outer = path.slice(0, at - 1).join('::');
    taken.push({ specifier: outer, name: module, loose, site: { ...site, member: name, inner: member } });
  }
  return taken;
}

const STANDARD_MACROS =
  /^((debug_)?assert(_eq|_ne)?|e?print(ln)?|write(ln)?|format(_args)?|vec|panic|unreachable|unimplemented|todo|matches|cfg|concat|stringify|dbg|env|include(_str|_bytes)?)$/;

/** A macro is in scope by the order of the text, or lies at the root of its crate, wherever in its package it is written. */
export function takenByMacro(names: Names, path: Path, line: number): ImportedUse[] {
  const name = path.at(-1) ?? '';
  for (let scope: Names | undefined = names; scope; scope = scope.outer)
    if (path.length === 1 && scope.declared.has(`${name}!`)) return [];
  const [target] = targetsOf(names, path, 0, false);
  if (!target && (path.length > 1 || STANDARD_MACROS.test(name))) return [];
  const specifier = `${target?.path[0] ?? 'self'}::${MACROS}`;
  return [{ specifier, name: `${target?.path.at(-1) ?? name}!`, loose: true, site: { line } }];
}
