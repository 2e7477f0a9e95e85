import { timeLeft } from '../errors/deadline.ts';
import { errorCode, Fault } from '../errors/errors.ts';

interface GitOptions {
  input?: string;
  /** Exit statuses besides 0 that are an answer rather than a failure. */
  accept?: number[];
}

/** Variables by which a git hook or an outer git would point these calls at another repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/** Runs git for the hook's code. Optional locks are off, so the person's index is never rewritten. */
export function git(root: string, args: string[], { input, accept = [] }: GitOptions = {}): Buffer {
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name)));
  const left = timeLeft();
  const result = spawnSync('git', args, {
    cwd: root,
    input,
    env: { ...env, GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' },
    maxBuffer: 2 ** 30,
    timeout: Number.isFinite(left) ? left : undefined,
    windowsHide: true,
  });
  if (errorCode(result.error) === 'ENOENT') throw new Fault('git was not found', 'Install git, or add it to PATH.');
  if (errorCode(result.error) === 'ETIMEDOUT')
    throw new Fault(
      `gate ran past its deadline, waiting for git ${args[0]}`,
      'Check how long `git status` takes here.',
    );
  if (result.status === 0 || accept.includes(result.status ?? -1)) return result.stdout;
  const cause = result.stderr?.toString().trim().split('\n')[0] || result.error?.message || `exit ${result.status}`;
  throw new Fault(`git ${args[0]} failed: ${cause}`, 'Check that `git status` works in this repository.');
}

/** The fields of output made with `-z`. */
export const fields = (output: Buffer): string[] => output.toString('utf8').split('\0').slice(0, -1);

/** The contents of `REV:path` names or object ids, in one call. Null stands for anything that is not a file there. */
export function readObjects(root: string, names: string[]): (Buffer | null)[] {
  const batched = names.filter((name) => !/[\r\n]/.test(name));
  const output =
    batched.length > 0 ? git(root, ['cat-file', '--batch'], { input: `${batched.join('\n')}\n` }) : Buffer.alloc(0);
  let position = 0;
  return names.map((name) => {
    if (/[\r\n]/.test(name)) {
      const id = git(root, ['rev-parse', '-q', '--verify', name], { accept: [1] })
        .toString()
        .trim();
      return id ? (readObjects(root, [id])[0] ?? null) : null;
    }
    const end = output.indexOf(10, position);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('utf8', position, end)) ?? [];
    position = end + 1 + (size ? Number(size) + 1 : 0);
    return type === 'blob' ? output.subarray(end + 1, position - 1) : null;
  });
}

/** Those of the paths that git ignores and does not track. */
export function ignoredAmong(root: string, paths: string[]): Set<string> {
  if (paths.length === 0) return new Set();
  const input = paths.map((path) => `./${path}\0`).join('');
  // git gives up with 128 on a path inside a submodule or beyond a symlink, which then counts as not ignored.
  return new Set(
    fields(git(root, ['check-ignore', '-z', '--stdin'], { input, accept: [1, 128] })).map((path) => path.slice(2)),
  );
}

export function pathsBetween(root: string, from: string | null, to: string): string[] {
  if (from === null) return fields(git(root, ['ls-tree', '-r', '-z', '--name-only', to]));
  return fields(git(root, ['diff-tree', '-r', '-z', '--name-only', '--no-renames', from, to]));
}
