import { join, posix, resolve } from 'node:path';
import { matchedBy, untrackedFiles } from '../../base/repo/git/staging.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import { isRecord, tryJson } from '../../base/text/json.ts';
import type { Outgoing } from '../../parse/shell/core/effect.ts';
import { expand } from './disk.ts';
import { type Cargo, type Scan, scan } from './leaks.ts';
import { cargoOf, pendingBefore } from './pending-files.ts';

/** The secrets in the files and the text of an upload. */
export function scanUpload(cwd: string, { names, text = '', pending }: Outgoing): Scan {
  const changes = pendingBefore(pending);
  const files = (names ?? []).flatMap((name) =>
    expand({ path: resolve(cwd, name), glob: /[*?[]/.test(name), action: 'write' }),
  );
  const cargo = files.flatMap((file) => cargoOf(inside(cwd, file) ?? file, realPath(file), changes) ?? []);
  const own: Cargo = { path: 'its text', size: text.length, text };
  return scan(cwd, [own, ...cargo]);
}

const NEVER_PACKED = /(^|\/)\.npmrc$|^(package-lock\.json|pnpm-lock\.yaml|yarn\.lock|bun\.lockb?)$|\.orig$/;

/** As npm packs: `files` if the manifest has it, and in each folder its `.npmignore`, or else its `.gitignore`. */
function packedByNpm(folder: string, paths: string[]): string[] {
  const manifest = tryJson(readText(join(folder, 'package.json')) ?? '');
  if (!isRecord(manifest)) return [];
  const listed = Array.isArray(manifest.files) ? manifest.files : undefined;
  const anchored = listed?.map((entry) => String(entry).replace(/^(!?)(\.?\/)?/, '$1/')).join('\n');
  const wanted = anchored === undefined ? paths : [...matchedBy(`${anchored}\n/package.json\n/README*`, paths)];
  const folders = paths.filter((path) => /(^|\/)\.(npm|git)ignore$/.test(path)).map((path) => posix.dirname(path));
  return [...new Set(folders)]
    .filter((dir) => dir !== '.' || !listed)
    .reduce((left, dir) => {
      const start = dir === '.' ? '' : `${dir}/`;
      const below = left.flatMap((path) => (path.startsWith(start) ? path.slice(start.length) : []));
      if (below.length === 0) return left;
      const lines = readText(join(folder, dir, '.npmignore')) ?? readText(join(folder, dir, '.gitignore'));
      const ignored = matchedBy(lines ?? '', below);
      return left.filter((path) => !path.startsWith(start) || !ignored.has(path.slice(start.length)));
    }, wanted)
    .filter((path) => !NEVER_PACKED.test(path));
}

/** Cargo packs what git does not ignore, unless its manifest lists files. Then gate does not say. */
function packedByCargo(folder: string): string[] {
  const manifest = readText(join(folder, 'Cargo.toml'));
  const isPlain = manifest !== null && !/^\s*((in|ex)clude\b|\[workspace)/m.test(manifest);
  return isPlain ? untrackedFiles({ root: folder, fresh: true }, folder, [], false) : [];
}

/** The secrets that a publish would pack from a folder. */
export function scanPackage(folder: string, { flags, pending }: Outgoing): Scan {
  if (!statOf(folder)?.isDirectory()) return { leaks: [], unread: [] };
  const changes = pendingBefore(pending);
  const present = (): string[] => {
    const { files } = contentsOf([folder], (dir) => /[\\/]node_modules$/.test(dir));
    return [...new Set([...files, ...changes.map(({ path }) => path)])].flatMap((file) => inside(folder, file) || []);
  };
  const paths = flags.includes('cargo') ? packedByCargo(folder) : packedByNpm(folder, present());
  return scan(
    folder,
    paths.flatMap((path) => cargoOf(path, join(folder, path), changes) ?? []),
  );
}
