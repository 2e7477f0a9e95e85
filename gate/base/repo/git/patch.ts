import { native } from '../../text/byte-names.ts';
import { fields } from './process.ts';
import { git } from './run.ts';
import { inEmptyRepository } from './scratch.ts';

/** A file, or a symlink with its target as `bytes`. `mode` has the type bits too. */
export interface TreeFile {
  path: string;
  bytes: Buffer;
  mode: number;
}

export interface FilePatch {
  path: string;
  /** Its earlier name, if it was renamed. */
  from?: string;
  change: 'created' | 'modified' | 'deleted' | 'renamed';
  added: number;
  removed: number;
  binary: boolean;
  patch: Buffer;
}

const CHANGES: Record<string, FilePatch['change']> = { A: 'created', D: 'deleted', R: 'renamed' };

/** The person's settings and attributes must not change what the patch says. */
const PLAIN_GIT = {
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_ATTR_NOSYSTEM: '1',
  GIT_CONFIG_PARAMETERS: "'core.ignorecase=false' 'core.quotepath=false' 'core.compression=0' 'core.fsync=none'",
  GIT_DIFF_OPTS: '',
  // glibc would hand zlib's buffers back to the kernel after each file, which takes a quarter of git's time.
  MALLOC_TOP_PAD_: String(2 ** 22),
};

const gitMode = (mode: number): string =>
  (mode & 0o170000) === 0o120000 ? '120000' : mode & 0o100 ? '100755' : '100644';

const quoted = (path: string): string =>
  `"${Buffer.from(native(path))
    .toString('latin1')
    .replace(/[^\w ./-]/g, (byte) => `\\${byte.charCodeAt(0).toString(8).padStart(3, '0')}`)}"`;

/** A commit with only these files, as `git fast-import` reads it. */
const commitOf = (branch: string, files: TreeFile[]): Buffer[] => [
  Buffer.from(`commit refs/heads/${branch}\ncommitter gate <> 0 +0000\ndata 0\n`),
  ...files.flatMap(({ path, bytes, mode }) => [
    Buffer.from(`M ${gitMode(mode)} inline ${quoted(path)}\ndata ${bytes.length}\n`),
    bytes,
  ]),
];

/** What `--numstat` would say, which has git compare each file a second time. */
function countsOf(patch: Buffer): Pick<FilePatch, 'added' | 'removed' | 'binary'> {
  const text = patch.toString('latin1');
  const hunks = text.replace(/(^|\n)diff --git .*?(?=\n@@ |$)/gs, '');
  const lines = (mark: string): number => hunks.split(`\n${mark}`).length - 1;
  return { added: lines('+'), removed: lines('-'), binary: /\n(GIT binary patch\n|Binary files )/.test(text) };
}

/** Reads the output of `--raw --patch -z`, which has those two parts in that order. */
function readPatches(output: Buffer): FilePatch[] {
  const listsEnd = output.indexOf('\0\0') + 1;
  const rows = fields(output.subarray(0, listsEnd)).reverse();
  const next = (): string => rows.pop() ?? '';
  const entries = [];
  while (rows.at(-1)?.startsWith(':')) {
    const status = next().split(' ')[4]?.charAt(0) ?? '';
    entries.push({ status, from: status === 'R' ? next() : undefined, path: next() });
  }
  let start = listsEnd + 1;
  return entries.map(({ status, from, path }) => {
    const endAfter = (at: number): number => output.indexOf('\ndiff --git ', at) + 1 || output.length;
    // A file that becomes a symlink, or the reverse, is a deletion and a creation.
    const end = status === 'T' ? endAfter(endAfter(start)) : endAfter(start);
    const patch = output.subarray(start, end);
    start = end;
    return { path, from, change: CHANGES[status] ?? 'modified', ...countsOf(patch), patch };
  });
}

/** git's patch from one set of files to another, file by file. Only with `binary` does it hold the bytes of binary files. */
export function patchBetween(before: TreeFile[], after: TreeFile[], { binary = false } = {}): FilePatch[] {
  if (before.length + after.length === 0) return [];
  return inEmptyRepository((folder) => {
    const variables = { ...PLAIN_GIT, HOME: folder, XDG_CONFIG_HOME: folder, GIT_CONFIG_GLOBAL: '', GIT_DIR: folder };
    const input = Buffer.concat([...commitOf('before', before), ...commitOf('after', after)]);
    git(folder, ['fast-import', '--quiet', '--depth=0'], { variables, input });
    const formats = ['--raw', binary ? '--binary' : '--patch', '-z'];
    return readPatches(
      git(folder, ['diff-tree', '-r', '--find-renames', ...formats, 'before', 'after'], { variables }),
    );
  });
}
