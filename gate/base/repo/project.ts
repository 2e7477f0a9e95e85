import { basename, dirname, join, resolve } from 'node:path';
import { listFolder, readText, statOf } from '../state/disk.ts';
import { fileNameFor } from '../state/file-name.ts';
import type { State } from '../state/state.ts';
import { homeFolder } from './home.ts';
import { ancestors, realPath } from './paths.ts';

/** One git worktree. `commonDir` is the `.git` folder that all worktrees of its repository share. */
export interface Checkout {
  root: string;
  gitDir: string;
  commonDir: string;
}

export interface Project {
  root: string;
  /** Null outside git. */
  git: Checkout | null;
  /** git's name for a linked worktree, or '' for the main one. Unlike `root`, it survives a move. */
  worktree: string;
  state: State;
  /** A fault has kept gate from taking a checkpoint for this call. */
  unsaved?: boolean;
}

export function checkoutAt(root: string): Checkout | null {
  const dotGit = join(root, '.git');
  const stat = statOf(dotGit);
  if (!stat) return null;
  const pointer = stat.isFile() ? /^gitdir: (.+?)\s*$/m.exec(readText(dotGit) ?? '')?.[1] : '.git';
  if (!pointer) return null;
  const gitDir = stat.isDirectory() ? dotGit : realPath(resolve(root, pointer));
  if (!statOf(join(gitDir, 'HEAD'))) return null;
  const common = readText(join(gitDir, 'commondir'))?.trim();
  return { root, gitDir, commonDir: common ? realPath(resolve(gitDir, common)) : gitDir };
}

/** The checkout that holds a real path. It reads git's files, since starting git costs more than a whole hook call may. */
export function findCheckout(path: string): Checkout | null {
  for (const dir of ancestors(path)) {
    const checkout = checkoutAt(dir);
    if (checkout) return checkout;
  }
  return null;
}

/** Where gate keeps what belongs to no repository: the runtime of `gate install --user`, and the state of plain folders. */
export function userState(): string {
  const { XDG_STATE_HOME, LOCALAPPDATA } = process.env;
  const base =
    XDG_STATE_HOME || (process.platform === 'win32' && LOCALAPPDATA) || join(homeFolder(), '.local', 'state');
  return join(base, 'gate');
}

const userStateDir = (root: string): string => join(userState(), fileNameFor(root));

/** Outside git, the project is the nearest folder that gate already knows or that has a `.gate` folder. */
function plainRoot(dir: string): string {
  const home = homeFolder();
  for (const folder of ancestors(dir)) {
    if (folder === home) break;
    if (statOf(join(folder, '.gate')) || statOf(userStateDir(folder))) return folder;
  }
  return dir;
}

export function openProject(cwd: string, dry = false): Project {
  const dir = realPath(resolve(cwd));
  const git = findCheckout(dir);
  if (git) {
    const worktree = git.gitDir === git.commonDir ? '' : basename(git.gitDir);
    return { root: git.root, git, worktree, state: { dir: join(git.commonDir, 'gate'), dry } };
  }
  const root = plainRoot(dir);
  return { root, git: null, worktree: '', state: { dir: userStateDir(root), dry } };
}

/** The folder of a linked worktree, by git's name for it, if it is still there. */
export function linkedRoot({ commonDir }: Checkout, name: string): string | undefined {
  const folder = join(commonDir, 'worktrees', name);
  const pointer = readText(join(folder, 'gitdir'))?.trim();
  const checkout = pointer ? checkoutAt(dirname(resolve(folder, pointer))) : null;
  return checkout?.commonDir === commonDir ? checkout.root : undefined;
}

export const linkedRoots = ({ git }: Project): string[] =>
  git ? listFolder(join(git.commonDir, 'worktrees')).flatMap((name) => linkedRoot(git, name) ?? []) : [];

/** The name, in the state folder, of something that each worktree has its own of. */
export function worktreeEntry(project: Project, name: string): string {
  return project.worktree ? join('worktrees', fileNameFor(project.worktree), name) : name;
}
