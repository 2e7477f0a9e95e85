import { isAbsolute, join } from 'node:path';
import { Refusal } from '../../base/errors/errors.ts';
import { cached } from '../../base/memo.ts';
import { hasContent } from '../../base/repo/content-id.ts';
import { commitTitles, forkFromHead, resolveCommit } from '../../base/repo/git/async/history.ts';
import { pathsBetween } from '../../base/repo/git/objects.ts';
import { openOperation, readHead } from '../../base/repo/head.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine, shortId } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { Checkpoint, SavedStep } from '../../record/checkpoint/checkpoint-log.ts';

// A rewind moves files and never refs. This is what it has to say where HEAD has moved since a checkpoint.

/** How history differs from a checkpoint's, and the git command that goes back. */
export interface Detour {
  cause: string;
  command: string;
}

const isInGit = ({ path, ignored }: SavedStep): boolean => !ignored && !isAbsolute(path);

const headAt = ({ head }: Checkpoint): string =>
  `at the checkpoint ${head === null ? 'there were no commits' : `HEAD was ${shortId(head)}`}`;

export function requireNoOpenOperation({ git }: Project, target: Checkpoint, steps: SavedStep[]): void {
  const operation = git && (steps.length === 0 || steps.some(isInGit)) && openOperation(git);
  if (operation)
    throw new Refusal(
      `${operation === 'am' ? 'an' : 'a'} ${operation} is in progress; ${headAt(target)}`,
      `Finish it, or give it up with \`git ${operation} --abort\`, which drops the conflicts resolved so far. Then rewind again. Nothing was changed.`,
    );
}

async function containsCommit(root: string, commit: string): Promise<boolean> {
  return (await resolveCommit(root, commit)) !== undefined && (await forkFromHead(root, commit)) === commit;
}

/** Undefined if HEAD is where it was, or has only gained commits on the same branch. */
export async function detourSince(project: Project, checkpoint: Checkpoint): Promise<Detour | undefined> {
  const { root, git } = project;
  const { head, branch } = checkpoint;
  const now = readHead(project);
  const detour = (cause: string, command: string): Detour => ({ cause: `${cause}; ${headAt(checkpoint)}`, command });
  if (!git || now.commit === head) return undefined;
  if (now.branch !== branch) {
    const exists = branch !== null && (await resolveCommit(root, `refs/heads/${branch}`));
    const name = shellWord(oneLine(branch ?? ''));
    return detour(
      `the branch changed from ${oneLine(branch ?? 'a detached HEAD')} to ${oneLine(now.branch ?? 'a detached HEAD')}`,
      `git switch ${branch === null ? `--detach ${head}` : exists ? name : `-c ${name} ${head ?? ''}`.trim()}`,
    );
  }
  if (head === null || (now.commit && (await containsCommit(root, head)))) return undefined;
  return statOf(join(git.commonDir, 'shallow')) && !(await resolveCommit(root, head))
    ? detour('this shallow clone lacks the history that leads to HEAD', 'git fetch --unshallow')
    : detour('commits were dropped or rewritten', `git reset --keep ${head}`);
}

export const refusalOf = ({ cause, command }: Detour): Refusal =>
  new Refusal(cause, `Run \`${command}\`, then rewind again. Nothing was changed.`);

/** The files that git would have to change on its way back to a commit. An amend or a rebase is no reason to go back. */
async function changedOnTheWayBack(project: Project, commit: string, branch: string | null): Promise<Set<string>> {
  const { root } = project;
  const now = readHead(project);
  if (now.commit === null || !(await resolveCommit(root, commit))) return new Set();
  const fork = await forkFromHead(root, commit);
  const isLeft = fork !== commit && (now.branch !== branch || fork === now.commit);
  return new Set(isLeft ? pathsBetween(root, commit, now.commit) : []);
}

/**
 * The last call whose steps belong to a commit that HEAD has left, or that threw away uncommitted work in leaving one. Once such
 * files were back, git would refuse to return to that commit. So git goes first, and until then a rewind stops short of this call.
 */
export async function lastCallAway(
  project: Project,
  calls: Checkpoint[],
): Promise<(Detour & { call: Checkpoint }) | undefined> {
  const detours = new Map<string, Promise<Detour | undefined>>();
  const changes = new Map<string, Promise<Set<string>>>();
  const ends = new Map(calls.flatMap(({ steps }) => steps.map(({ path, after }) => [path, after] as const)));
  async function isAway(
    { head, branch }: Checkpoint,
    { path, arrived, commit, repository }: SavedStep,
  ): Promise<boolean> {
    const base = (repository ? undefined : commit) ?? head;
    if (arrived || base === null) return arrived === true;
    const changed = await cached(changes, `${base} ${branch}`, () => changedOnTheWayBack(project, base, branch));
    const end = ends.get(path);
    return changed.has(path) && !(end && hasContent(absoluteOf(project, path), end));
  }
  for (const call of calls.filter(({ steps }) => steps.length > 0).reverse()) {
    const detour = await cached(detours, `${call.head} ${call.branch}`, () => detourSince(project, call));
    if (!detour) continue;
    for (const step of call.steps.filter(isInGit)) if (await isAway(call, step)) return { ...detour, call };
  }
  return undefined;
}

/** The commits and the moves of HEAD since a checkpoint, which a rewind leaves in place. */
export async function historySince(project: Project, checkpoint: Checkpoint): Promise<string[]> {
  const { head } = checkpoint;
  const now = readHead(project).commit;
  if (now === null || now === head) return [];
  const detour = await detourSince(project, checkpoint);
  const grew = head === null || !detour || (await containsCommit(project.root, head));
  const titles = grew ? await commitTitles(project.root, head, now, 10) : [];
  return [...(detour ? [detour.cause] : []), ...titles.map((title) => `commit ${title}`)];
}
