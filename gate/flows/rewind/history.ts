import { join } from 'node:path';
import { Refusal } from '../../base/errors/errors.ts';
import { commitTitles, forkFromHead, resolveCommit } from '../../base/repo/git/async/history.ts';
import { openOperation, readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine, shortId } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { Checkpoint } from '../../record/checkpoint/checkpoint-log.ts';

/** A rewind moves files and never refs. Where history has moved from under the checkpoint, git must put that right first. */
export async function requireSameHistory(project: Project, { head, branch }: Checkpoint): Promise<void> {
  const { root, git: checkout } = project;
  if (!checkout) return;
  const now = readHead(project);
  const was = head === null ? 'there were no commits' : `HEAD was ${shortId(head)}`;
  const refuse = (cause: string, command: string): Refusal =>
    new Refusal(`${cause}; at the checkpoint ${was}`, `Run \`${command}\`, then rewind again. Nothing was changed.`);
  const operation = openOperation(checkout);
  if (operation)
    throw new Refusal(
      `${operation === 'am' ? 'an' : 'a'} ${operation} is in progress; at the checkpoint ${was}`,
      `Finish it, or give it up with \`git ${operation} --abort\`, which drops the conflicts resolved so far. Then rewind again. Nothing was changed.`,
    );
  if (now.branch !== branch) {
    const exists = branch !== null && (await resolveCommit(root, `refs/heads/${branch}`));
    const back =
      branch === null
        ? `--detach ${head}`
        : exists
          ? shellWord(oneLine(branch))
          : `-c ${shellWord(oneLine(branch))} ${head ?? ''}`.trim();
    throw refuse(
      `the branch changed from ${oneLine(branch ?? 'a detached HEAD')} to ${oneLine(now.branch ?? 'a detached HEAD')}`,
      `git switch ${back}`,
    );
  }
  if (head === null || now.commit === head) return;
  const shared = now.commit && (await resolveCommit(root, head)) && (await forkFromHead(root, head));
  if (!shared && statOf(join(checkout.commonDir, 'shallow')))
    throw refuse('this shallow clone lacks the history that leads to HEAD', 'git fetch --unshallow');
  if (shared !== head) throw refuse('commits were dropped or rewritten', `git reset --keep ${head}`);
}

/** The commits since a checkpoint, which a rewind leaves in place. */
export async function commitsSince(project: Project, { head }: Checkpoint): Promise<string[]> {
  const now = readHead(project).commit;
  if (now === null || now === head) return [];
  return (await commitTitles(project.root, head, now, 10)).map((title) => `commit ${title}`);
}
