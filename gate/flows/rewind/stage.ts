import { spawnSync } from 'node:child_process';
import { constants, copyFileSync, mkdirSync, mkdtempSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { errorCode, InputError, Refusal } from '../../base/errors/errors.ts';
import { type DiskEntry, readEntry } from '../../base/repo/disk-entry.ts';
import { worktreeFiles } from '../../base/repo/git/async/files.ts';
import { initTracking } from '../../base/repo/git/async/repository.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Write } from '../../record/model/candidate.ts';

/** Installed dependencies, which a codemod needs in order to run. They are linked, since copying them would take minutes. */
const DEPENDENCIES = /(^|\/)(node_modules|\.?venv|vendor)\/$/;

function copyEntry(root: string, copy: string, path: string): void {
  const [from, to] = [join(root, path), join(copy, path)];
  const stat = statOf(from);
  mkdirSync(dirname(to), { recursive: true });
  if (stat?.isFile()) copyFileSync(from, to, constants.COPYFILE_FICLONE);
  if (!stat?.isSymbolicLink()) return;
  // A link into the worktree must lead into the copy, however it is spelled.
  const target = resolve(dirname(from), readlinkSync(from));
  const relative = inside(root, target);
  symlinkSync(relative === null ? target : join(copy, relative), to);
}

function run([program = '', ...args]: string[], cwd: string): void {
  // The command's output goes to stderr, which leaves stdout to the assessment.
  const { status, signal, error } = spawnSync(program, args, {
    cwd,
    env: { ...process.env, PWD: cwd },
    stdio: ['inherit', 2, 2],
  });
  if (errorCode(error) === 'ENOENT')
    throw new InputError(
      `the program ${oneLine(program)} was not found`,
      'For shell syntax, use `gate stage -- sh -c "..."`.',
    );
  if (status !== 0)
    throw new Refusal(
      `${oneLine(program)} ended with ${error?.message ?? signal ?? `status ${status}`}`,
      'No candidate was made, and the worktree is as it was.',
    );
}

function toWrite(root: string, path: string, before: DiskEntry | null, after: DiskEntry | null): Write[] {
  if (before?.link && after?.link) return [];
  if (after?.link)
    throw new Refusal(`the command made ${oneLine(path)} a symlink`, 'A candidate holds regular files only.');
  const mode = after && (before ? after.mode !== before.mode : after.mode & 0o111) ? after.mode : undefined;
  const same = before && after ? before.bytes.equals(after.bytes) : before === after;
  const absolute = join(root, path);
  return same && mode === undefined
    ? []
    : [{ absolute, spelled: absolute, before: before?.bytes ?? null, after: after?.bytes ?? null, mode }];
}

/** Runs a command on a scratch copy of the tracked and untracked files, and returns what it would have written. */
export async function stage({ root, git: checkout }: Project, command: string[], cwd: string): Promise<Write[]> {
  if (!checkout)
    throw new InputError(`${root} is not in a git repository`, '`gate stage` copies the files that git lists.');
  const scratch = realPath(mkdtempSync(join(tmpdir(), 'gate-stage-')));
  try {
    const copy = join(scratch, basename(root));
    const paths = [...new Set(await worktreeFiles(root, 'unignored'))].filter((path) => !path.endsWith('/'));
    const stamps = new Map(paths.map((path) => [path, statOf(join(root, path))?.ctimeMs]));
    const folder = join(copy, inside(root, realPath(cwd)) ?? '');
    mkdirSync(folder, { recursive: true });
    for (const path of paths) copyEntry(root, copy, path);
    await initTracking(copy);
    const linked = (await worktreeFiles(root, 'ignored'))
      .filter((path) => DEPENDENCIES.test(path))
      .map((path) => path.slice(0, -1));
    for (const path of linked.filter((name) => statOf(dirname(join(copy, name)))))
      symlinkSync(join(root, path), join(copy, path), 'junction');

    run(command, folder);

    const created = (await worktreeFiles(copy, 'untracked')).filter((path) => !linked.includes(path));
    const changed = [...new Set([...paths, ...created])];
    // A file that someone saved in the meantime would come out as a change that undoes their save.
    const saved = paths.find((path) => statOf(join(root, path))?.ctimeMs !== stamps.get(path));
    if (saved)
      throw new Refusal(
        `${oneLine(saved)} changed in the worktree while the command ran`,
        'No candidate was made. Run it again, with relative paths only.',
      );
    return changed.flatMap((path) => toWrite(root, path, readEntry(join(root, path)), readEntry(join(copy, path))));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
