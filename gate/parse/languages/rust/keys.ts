import { posix } from 'node:path';
import type { Files, Layout } from '../language.ts';
import { type CargoPackage, packageAt, targetsAt } from './crates.ts';

// A module's key is the path of its file without `.rs` or `/mod.rs`. The root of a crate also has the key of its folder, since
// a module cannot tell by its own path which root declares it. Macros have one key for the whole package.

/** As the last segment of a specifier: the macros of that path's package. */
export const MACROS = '!';
/** As the first: a file that `#[path]` or `include!` names, from the folder of the file that does. */
export const FILE = '@';

const keyOf = (place: string): string => `rs:${place}`;
const stemOf = (path: string): string => path.replace(/(^|\/)mod\.rs$|\.rs$/, '') || '.';
const macrosOf = ({ folder }: CargoPackage): string => keyOf(`${folder}${MACROS}`);

/** A file such as `tests/a.rs` is a crate by default, and may be a module of another as well. */
function isRoot(own: CargoPackage, path: string): boolean | 'perhaps' {
  const local = path.slice(own.folder.length);
  if (own.roots.includes(path) || /^((src\/)?(lib|main)|build)\.rs$/.test(local)) return true;
  const { place = '', rest = '' } = targetsAt(own, path) ?? {};
  if (/^([^/]+\/)?main\.rs$/.test(rest)) return true;
  return /^[^/]+$/.test(rest) && (!own.manual.includes(place) || rest !== 'mod.rs') && 'perhaps';
}

/** A module: where its own file is, and the folders that may hold the files of its children. */
interface Place {
  stem: string;
  folders: string[];
}

const plain = (stem: string): Place => ({ stem, folders: [stem] });

function placeOf(own: CargoPackage, path: string): Place {
  const [stem, root] = [stemOf(path), isRoot(own, path)];
  return { stem, folders: root ? [...(root === true ? [] : [stem]), posix.dirname(path)] : [stem] };
}

function cratesOf(own: CargoPackage, path: string): Place[] {
  const [root, targets] = [isRoot(own, path), targetsAt(own, path)];
  if (root === true) return [placeOf(own, path)];
  const named = own.roots.map(posix.dirname).filter((folder) => folder === '.' || path.startsWith(`${folder}/`));
  const usual = targets
    ? [...(root ? [] : [posix.join(targets.place, targets.rest.split('/')[0] ?? '')]), targets.place]
    : [path.startsWith(`${own.folder}src/`) ? 'src' : '.'];
  const folders = [...named, ...usual.map((folder) => posix.join(own.folder, folder).replace(/\/$/, ''))];
  const nearest = [...new Set(folders)].sort((a, b) => b.length - a.length).slice(0, targets ? 2 : 1);
  return [...nearest.map(plain), ...(root ? [{ stem: stemOf(path), folders: [] }] : [])];
}

function placesOf(own: CargoPackage, from: string, [head = '', ...rest]: string[]): Place[] {
  const library = own.libraries.find(([name]) => name === head)?.[1];
  let places: Place[];
  if (head.startsWith(FILE)) places = [plain(stemOf(posix.join(posix.dirname(from), head.slice(1))))];
  else if (head === 'self') places = [placeOf(own, from)];
  else if (head === 'super') places = [plain(posix.dirname(stemOf(from)))];
  else if (head === 'crate') places = cratesOf(own, from);
  else if (library) places = [{ stem: stemOf(library), folders: [posix.dirname(library)] }];
  else return own.old ? placesOf(own, from, ['crate', head, ...rest]) : [];
  for (const name of rest)
    places = places.flatMap(({ stem, folders }) =>
      name === 'super' ? plain(posix.dirname(stem)) : folders.map((folder) => plain(posix.join(folder, name))),
    );
  return places;
}

export function keysFor(layout: () => Layout, from: string, specifier: string): string[] {
  const path = specifier.split('::');
  const isMacro = path.at(-1) === MACROS;
  const places = placesOf(packageAt(layout(), from), from, isMacro ? path.slice(0, -1) : path);
  return [...new Set(places.map(({ stem }) => (isMacro ? macrosOf(packageAt(layout(), `${stem}/`)) : keyOf(stem))))];
}

/** The modules inside a text that pass names on, as a prelude does. Their file passes those names on for them. */
function preludesIn(text: string | null): string[] {
  if (!text || !/[ \t]pub\S* use /.test(text)) return [];
  const found = text.matchAll(/^(?:pub\S* )?mod (\w+) \{\r?\n(?:(?:[ \t].*)?\r?\n)*?[ \t]+pub\S* use /gm);
  return [...found].map(([, name = '']) => name);
}

export function keysOf(path: string, { layout, read }: Files): string[] {
  const [own, text] = [packageAt(layout(), path), read(path)];
  const { stem, folders } = placeOf(own, path);
  const preludes = preludesIn(text).map((name) => posix.join(folders.at(-1) ?? '', name));
  return [
    ...new Set([stem, ...folders, ...preludes].map(keyOf)),
    ...(text?.includes('macro_rules!') ? [macrosOf(own)] : []),
  ];
}

/** The source files of the package in this folder. */
export function sourcesIn(files: Files, folder: string): string[] {
  const entries = files.list(folder.replace(/\/$/, '') || '.');
  return entries.flatMap((path) => {
    if (path.endsWith('.rs')) return path;
    const isOther = /(^|\/)(target|node_modules|[^/]*\.[^/]*)$/.test(path) || files.exists(`${path}/Cargo.toml`);
    return isOther || path.split('/').length > 16 ? [] : sourcesIn(files, path);
  });
}

/** Whether the root of a crate declares the module that `from` is, or lies in. */
function holds(root: string, from: string, { read }: Files): boolean {
  const [top = ''] = posix.relative(posix.dirname(root), stemOf(from)).split('/');
  const name = top.replace(/\W/g, '\\$&');
  return new RegExp(`\\bmod\\s+(r#)?${name}\\s*[;{]|"(\\./)?${name}(/[^"]*|\\.rs)"`).test(read(root) ?? '');
}

/** The roots in a folder that `from` belongs to. A module that none declares yet will join the library, or the only one. */
function rootsFor(folder: string, from: string, files: Files): string[] {
  const own = packageAt(files.layout(), from);
  if (folder !== '.' && !from.startsWith(`${folder}/`)) return [];
  const roots = files.list(folder).filter((path) => path.endsWith('.rs') && path !== from && isRoot(own, path));
  const holding = roots.filter((root) => holds(root, from, files));
  if (holding.length > 0 || isRoot(own, from)) return holding;
  return roots.filter((root) => isRoot(own, root) === true).slice(0, 1);
}

export function filesFor(key: string, files: Files, from: string): string[][] {
  const stem = key.slice(keyOf('').length);
  if (stem.endsWith(MACROS)) return [sourcesIn(files, stem.slice(0, -1))];
  const direct = (place: string): string[] => [`${place}.rs`, posix.join(place, 'mod.rs')].filter(files.exists);
  if (direct(stem).length > 0) return [direct(stem)];
  const parent = posix.dirname(stem);
  const { roots } = packageAt(files.layout(), `${stem}/`);
  const outer = [...direct(parent), ...roots.filter((root) => posix.dirname(root) === parent), `${parent}/main.rs`];
  return [
    rootsFor(stem, from, files),
    outer.filter((path) => preludesIn(files.read(path)).includes(posix.basename(stem))),
  ];
}

/** Two modules in one folder may belong to different crates. Macros are the whole package's. */
export const vantage = (from: string, [key]: string[]): string => (key?.endsWith(MACROS) ? '' : from);

export function means({ from, keys }: { from: string; keys: string[] }, path: string, files: Files): boolean {
  if (keys[0] === keyOf(stemOf(path)) || keys[0]?.endsWith(MACROS)) return true;
  const found = keys.flatMap((key) => filesFor(key, files, from)).find((group) => group.length > 0);
  return found?.includes(path) ?? false;
}

/** From `pub`, which is 0. */
export const PRIVACY = { crate: 1, parent: 2, own: 3 };

export function reaches(privacy: number, path: string, user: string, { layout }: Files): boolean {
  const own = packageAt(layout(), path);
  const scopes =
    privacy === PRIVACY.crate
      ? cratesOf(own, path).flatMap(({ folders }) => folders)
      : privacy === PRIVACY.own
        ? placeOf(own, path).folders
        : [posix.dirname(stemOf(path))];
  const isInside = (scope: string): boolean => scope === '.' || stemOf(user) === scope || user.startsWith(`${scope}/`);
  return packageAt(layout(), user).folder === own.folder && scopes.some(isInside);
}
