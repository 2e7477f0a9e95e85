import { remembered } from '../../memo.ts';
import { fields, outputLines } from './process.ts';
import { objectIdOf } from './refs.ts';
import { git } from './run.ts';

/** The contents of `REV:path` names or object ids, in one call. Null stands for anything that is not a file there. */
export function readObjects(root: string, names: string[]): (Buffer | null)[] {
  const batched = names.filter((name) => !/[\r\n]/.test(name));
  const output =
    batched.length > 0 ? git(root, ['cat-file', '--batch'], { input: `${batched.join('\n')}\n` }) : Buffer.alloc(0);
  let position = 0;
  return names.map((name) => {
    if (/[\r\n]/.test(name)) {
      const id = objectIdOf(root, name);
      return id ? (readObjects(root, [id])[0] ?? null) : null;
    }
    const end = output.indexOf(10, position);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('utf8', position, end)) ?? [];
    position = end + 1 + (size ? Number(size) + 1 : 0);
    return type === 'blob' ? output.subarray(end + 1, position - 1) : null;
  });
}

/** The size of each of these objects that is a file's content. */
export function blobSizes(cwd: string, ids: string[]): Map<string, number> {
  const output = ids.length > 0 ? git(cwd, ['cat-file', '--batch-check'], { input: `${ids.join('\n')}\n` }) : '';
  const rows = outputLines(output).map((row) => row.split(' '));
  return new Map(rows.flatMap(([id = '', type, size]) => (type === 'blob' ? [[id, Number(size)] as const] : [])));
}

/** Those of the texts, each of one line, that some file of these commits holds. They go to git on stdin, unseen by `ps`. */
export function textsHeldBy(root: string, commits: string[], texts: string[]): Set<string> {
  const options = ['--fixed-strings', '--only-matching', '-h', '-I', '--no-color', '--no-line-number', '--no-column'];
  const input = `${texts.join('\n')}\n`;
  return new Set(outputLines(git(root, ['grep', ...options, '-f', '-', ...commits, '--'], { input, accept: [1] })));
}

interface TreeEntry {
  path: string;
  /** In octal, as git writes it. */
  gitMode: string;
  id: string;
  /** NaN for a submodule, and where sizes were not asked for. */
  size: number;
}

/** Every file of a commit. Sizes take a look at each object, which a partial clone may not have. */
export function treeEntries(cwd: string, commit: string, { sizes = false } = {}): TreeEntry[] {
  return fields(git(cwd, ['ls-tree', '-r', '-z', '--full-tree', ...(sizes ? ['-l'] : []), commit])).map((row) => {
    const tab = row.indexOf('\t');
    const [gitMode = '', , id = '', size] = row.slice(0, tab).split(/ +/);
    return { path: row.slice(tab + 1), gitMode, id, size: Number(size) };
  });
}

/** As `readObjects`, for files of commits. git reads the trees again for each name, so for many they are listed once. */
export function readCommitted(root: string, files: [commit: string, path: string][]): (Buffer | null)[] {
  if (files.length <= 200)
    return readObjects(
      root,
      files.map(([commit, path]) => `${commit}:${path}`),
    );
  const treeOf = remembered(
    (commit: string) =>
      new Map(objectIdOf(root, `${commit}^{tree}`) ? treeEntries(root, commit).map(({ path, id }) => [path, id]) : []),
  );
  const ids = files.map(([commit, path]) => treeOf(commit).get(path));
  const distinct = [...new Set(ids.flatMap((id) => id ?? []))];
  const contents = new Map(readObjects(root, distinct).map((bytes, index) => [distinct[index], bytes]));
  return ids.map((id) => contents.get(id) ?? null);
}

/** The paths that differ between two commits. From null, that is all of them. */
export function pathsBetween(cwd: string, from: string | null, to: string): string[] {
  if (from === null) return treeEntries(cwd, to).map(({ path }) => path);
  return fields(git(cwd, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]));
}
