import { posix } from 'node:path';
import { isTest } from '../../../base/repo/file-kind.ts';
import { foldersAbove } from '../folders.ts';
import type { Files, Layout, ReadFile } from '../language.ts';

// A relative import names a path, and its key is `py:/` and that path. An absolute one may lie under any of several roots, so
// its key is the dotted name, and the root is looked for when the index is asked.

/** The specifier by which a test takes fixtures from the `conftest.py` files above it. */
export const FIXTURES = '#conftest';

/** The most imported modules of the standard library, whose uses would only fill the index. */
const STANDARD =
  /^(__future__|abc|argparse|asyncio|base64|collections|contextlib|copy|dataclasses|datetime|decimal|enum|functools|hashlib|importlib|inspect|io|itertools|json|logging|math|operator|os|pathlib|pickle|random|re|shutil|socket|struct|subprocess|sys|tempfile|textwrap|threading|time|traceback|typing|unittest|urllib|uuid|warnings)(\.|$)/;
/** The settings by which build tools, pytest and type checkers name a folder of sources. */
const ROOT_SETTING =
  /\b(?:where|from|package[-_]dir|python[-_]?paths?|python-source|module-root|sources|extraPaths|mypy_path)["']?\s*[=:]\s*(\[[^[\]]*\]|\{[^{}]*\}|=?[ \t]*["']?[\w./ -]+)|\bfind_(?:namespace_)?packages\(\s*["']([\w./-]+)/g;

const stemOf = (path: string): string => path.replace(/\.pyi?$/, '').replace(/(^|\/)__init__$/, '') || '.';
const isPackage = ({ exists }: Files, folder: string): boolean => exists(posix.join(folder, '__init__.py'));

/** The folders that the project's configuration puts on the path. */
export function readLayout(configs: string[], read: ReadFile): Layout {
  const roots = configs.flatMap((config) => {
    const named = [...(read(config) ?? '').matchAll(ROOT_SETTING)].flatMap(
      ([, value, found]) => (value ?? found)?.match(/[\w./-]+/g) ?? [],
    );
    return ['.', 'src', ...named].map((folder) => posix.join(posix.dirname(config), folder).replace(/\/$/, ''));
  });
  return { settings: [...new Set(roots)].filter((root) => !root.startsWith('..')), sources: configs, problems: [] };
}

/** Several modules, with spaces between, are those that a file imports everything from. */
export function keysFor(layout: () => Layout, from: string, specifier: string): string[] {
  if (specifier.includes(' ')) return specifier.split(' ').flatMap((one) => keysFor(layout, from, one));
  if (specifier === FIXTURES)
    return isTest(from) ? foldersAbove(from).map((folder) => `py:/${posix.join(folder, 'conftest')}`) : [];
  const name = specifier.replace(/^\.+/, '');
  if (name === specifier) return STANDARD.test(name) ? [] : [`py:${name}`];
  const folder = foldersAbove(from)[specifier.length - name.length - 1];
  return folder === undefined ? [] : [`py:/${posix.join(folder, ...name.split('.'))}`];
}

const isRoot = (files: Files, folder: string): boolean =>
  folder === '.' ||
  !isPackage(files, folder) ||
  posix.basename(folder) === 'src' ||
  (files.layout().settings as string[]).includes(folder);

export function keysOf(path: string, files: Files): string[] {
  const stem = stemOf(path);
  const names = foldersAbove(stem)
    .filter((folder) => isRoot(files, folder))
    .map((folder) => (folder === '.' ? stem : stem.slice(folder.length + 1)))
    .filter((name) => !/[-. ]/.test(name));
  return [`py:/${stem}`, ...names.map((name) => `py:${name.replaceAll('/', '.')}`)];
}

/** The nearest root wins, as a script's own folder does, and as its own project does in a repository of several. */
export function filesFor(key: string, files: Files, from: string): string[][] {
  const groups = (stem: string): string[][] =>
    [posix.join(stem, '__init__'), stem].map((own) => [`${own}.py`, `${own}.pyi`]);
  if (key.startsWith('py:/')) return groups(key.slice('py:/'.length));
  const near = foldersAbove(from).filter((folder) => isRoot(files, folder));
  const roots = new Set([
    ...near.flatMap((folder) => [folder, posix.join(folder, 'src')]),
    ...(files.layout().settings as string[]),
  ]);
  const name = key.slice('py:'.length).replaceAll('.', '/');
  return [...roots].flatMap((root) => groups(root === '.' ? name : `${root}/${name}`));
}

export const submodule = (specifier: string, name: string): string =>
  specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`;

export function skim(text: string): { specifier: string; line: number }[] {
  return text.split('\n').flatMap((code, index) => {
    const [, from, list = ''] = /^\s*(?:from\s+([\w.]+)\s+)?import\s+\(?([\w., ]*)/.exec(code) ?? [];
    const names = list.split(',').flatMap((item) => /[\w.]+/.exec(item) ?? []);
    const specifiers = from ? [from, ...names.map((name) => submodule(from, name))] : names;
    return specifiers.map((specifier) => ({ specifier, line: index + 1 }));
  });
}
