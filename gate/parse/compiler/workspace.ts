import { posix } from 'node:path';
import { leaves } from '../languages/javascript/packages.ts';
import { type CompilerFiles, jsonFieldsOf } from './compiler-files.ts';

// A workspace package is imported through its built files, which are stale or absent when its source has just changed.
// So an import of one is led to the source.

const BUILT = /^(?:dist|lib|build|out|esm|cjs|types)\/(?:(?:esm?|cjs|mjs|types|src)\/)?/;
const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const SOURCE_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '/index.ts', '/index.tsx', '.js', '.jsx', '.mjs', '/index.js'];
const NOT_PACKAGES = /^(\.|node_modules$|dist$|fixtures?$|__fixtures__$)/;
const DEEPEST = 4;

/** The folder of each named package in the repository. Of two with one name, the shallower wins. */
export function findPackages(tree: CompilerFiles, root: string): Map<string, string> {
  const packages = new Map<string, string>();
  let folders = [root];
  for (let depth = 0; depth <= DEEPEST; depth++) {
    folders = folders.flatMap((folder) => {
      const { files, directories } = tree.list(folder);
      const { name } = files.includes('package.json')
        ? jsonFieldsOf(tree, `${folder}/package.json`)
        : { name: undefined };
      if (typeof name === 'string' && !packages.has(name)) packages.set(name, folder);
      return directories.filter((child) => !NOT_PACKAGES.test(child)).map((child) => `${folder}/${child}`);
    });
  }
  return packages;
}

/** The files that a manifest offers for `.` or `./sub`, under any condition. */
function targetsOf({ exports, source, types, module, main }: Record<string, unknown>, subpath: string): string[] {
  const entries = Object.entries(typeof exports === 'object' && exports !== null ? exports : {});
  const mapped = entries.some(([key]) => key.startsWith('.')) ? entries : [['.', exports] as const];
  const exported = mapped.flatMap(([key, value]) => {
    const [head = '', tail] = key.split('*');
    if (tail === undefined) return key === subpath ? leaves(value) : [];
    if (!subpath.startsWith(head) || !subpath.endsWith(tail)) return [];
    const middle = subpath.slice(head.length, subpath.length - tail.length);
    return leaves(value).map((target) => target.replaceAll('*', middle));
  });
  return [...exported, ...(subpath === '.' ? leaves([source, types, module, main, 'index']) : [subpath])];
}

/** The source file behind an import of one of the repository's own packages, unless `resolved` is that already. */
export function packageSourceOf(
  tree: CompilerFiles,
  packages: Map<string, string>,
  specifier: string,
  resolved: string | undefined,
): string | undefined {
  const [, name = '', rest = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
  const folder = packages.get(name);
  if (folder === undefined) return undefined;
  if (resolved !== undefined && !BUILT.test(posix.relative(folder, resolved))) return undefined;
  return targetsOf(jsonFieldsOf(tree, `${folder}/package.json`), `.${rest}`)
    .map((target) => posix.normalize(target).replace(EXTENSION, ''))
    .flatMap((stem) =>
      BUILT.test(stem) ? [`src/${stem.replace(BUILT, '')}`, stem.replace(BUILT, '')] : [stem, `src/${stem}`],
    )
    .flatMap((stem) => SOURCE_ENDINGS.map((ending) => `${folder}/${stem}${ending}`))
    .find(tree.isFile);
}
