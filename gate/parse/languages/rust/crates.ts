import { posix } from 'node:path';
import { recordOf } from '../../../base/text/json.ts';
import type { Layout, ReadFile } from '../language.ts';

/** A Cargo package. Its paths are from the worktree's root, and its folder is '' or ends with a slash. */
export interface CargoPackage {
  folder: string;
  /** The files at which its manifest starts a crate. */
  roots: string[];
  /** The folders, such as `tests`, where each file is not a crate of its own. */
  manual: string[];
  /** The libraries of this worktree that it can name, each with its root. */
  libraries: [name: string, root: string][];
  /** Before the 2018 edition, the path of a `use` starts at the crate's root. */
  old: boolean;
}

type Table = Record<string, unknown>;
const textOf = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);
const crateName = (name: string): string => name.replaceAll('-', '_');
const under = (folder: string, path: string): string => posix.join(folder, path, '/').replace(/^\.?\/$/, '');

const TARGETS = { bin: 'src/bin', test: 'tests', example: 'examples', bench: 'benches' };

function libraryOf(folder: string, { lib, package: own }: Table): [name: string, root: string] {
  const { name, path } = recordOf(lib);
  return [crateName(textOf(name ?? recordOf(own).name) ?? ''), posix.join(folder, textOf(path) ?? 'src/lib.rs')];
}

function dependenciesOf(manifest: Table): [string, unknown][] {
  return [manifest, ...Object.values(recordOf(manifest.target)).map(recordOf)].flatMap((table) =>
    Object.keys(table).flatMap((key) => (key.endsWith('dependencies') ? Object.entries(recordOf(table[key])) : [])),
  );
}

function packageOf(folder: string, manifest: Table, manifests: Map<string, Table>): CargoPackage {
  const own = recordOf(manifest.package);
  const [top = folder, { workspace, patch } = manifest] =
    [...manifests].find(([other, { workspace }]) => workspace && folder.startsWith(other)) ?? [];
  const patches: Table = Object.assign({}, ...Object.values(recordOf(patch)));
  const libraries = dependenciesOf(manifest).flatMap(([key, value]): CargoPackage['libraries'] => {
    const inherits = recordOf(value).workspace === true;
    const given = recordOf(inherits ? recordOf(recordOf(workspace).dependencies)[key] : value);
    const [path, patched] = [textOf(given.path), textOf(recordOf(patches[textOf(given.package) ?? key]).path)];
    const place = path !== undefined ? under(inherits ? top : folder, path) : patched && under(top, patched);
    const found = place === undefined ? undefined : manifests.get(place);
    if (place === undefined || !found) return [];
    const [name, root] = libraryOf(place, found);
    return [[given.package ? crateName(key) : name, root]];
  });
  const targets = Object.keys(TARGETS).flatMap((kind) =>
    [manifest[kind]].flat().map((target) => recordOf(target).path),
  );
  const library = libraryOf(folder, manifest);
  return {
    folder,
    roots: [
      library[1],
      ...[...targets, own.build].flatMap((path) => (textOf(path) ? posix.join(folder, `${path}`) : [])),
    ],
    manual: Object.entries(TARGETS).flatMap(([kind, place]) =>
      own[kind === 'bench' ? 'autobenches' : `auto${kind}s`] === false ? place : [],
    ),
    libraries: [...libraries, library],
    old: (own.edition ?? '2015') === '2015',
  };
}

export function readLayout(configs: string[], read: ReadFile): Layout {
  const manifests = new Map<string, Table>();
  const problems: Layout['problems'] = [];
  for (const config of configs.toSorted((a, b) => b.length - a.length)) {
    const { parse } = require('smol-toml') as typeof import('smol-toml');
    try {
      manifests.set(config.slice(0, -'Cargo.toml'.length), parse(read(config) ?? ''));
    } catch {
      problems.push({ folder: posix.dirname(config), text: `${config} is not valid TOML` });
    }
  }
  const packages = [...manifests].filter(([, manifest]) => manifest.package);
  return { settings: packages.map(([folder, own]) => packageOf(folder, own, manifests)), sources: configs, problems };
}

/** The nearest package above a file. Without a manifest, the usual layout is assumed. */
export function packageAt({ settings }: Layout, path: string): CargoPackage {
  return (
    (settings as CargoPackage[]).find(({ folder }) => path.startsWith(folder)) ?? {
      folder: /^(.*\/)?(?=src\/)/.exec(path)?.[0] ?? path.replace(/[^/]*$/, ''),
      roots: [],
      manual: [],
      libraries: [],
      old: false,
    }
  );
}

/** The folder of targets that a file lies in, such as `tests`, and the rest of its path. */
export function targetsAt({ folder }: CargoPackage, path: string): { place: string; rest: string } | undefined {
  const place = Object.values(TARGETS).find((name) => path.startsWith(`${folder}${name}/`));
  return place ? { place, rest: path.slice(folder.length + place.length + 1) } : undefined;
}
