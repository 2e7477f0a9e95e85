import { join } from 'node:path';
import { Refusal } from '../../base/errors/errors.ts';
import { git } from '../../base/repo/git.ts';
import { openOperation, readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine, shortId } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { Checkpoint } from '../../record/checkpoint/checkpoint-log.ts';

/** A rewind moves files and never refs. Where history has moved from under the checkpoint, git must put that right first. */
export function requireSameHistory(project: Project, { head, branch }: Checkpoint): void {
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
    const exists =
      branch !== null && git(root, ['rev-parse', '-q', '--verify', `refs/heads/${branch}`], { accept: [1] }).length > 0;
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
  const shared =
    now.commit &&
    git(root, ['merge-base', head, now.commit], { accept: [1, 128] })
      .toString()
      .trim();
  if (!shared && statOf(join(checkout.commonDir, 'shallow')))
    throw refuse('this shallow clone lacks the history that leads to HEAD', 'git fetch --unshallow');
  if (shared !== head) throw refuse('commits were dropped or rewritten', `git reset --keep ${head}`);
}

/** The commits since a checkpoint, which a rewind leaves in place. */
export function commitsSince(project: Project, { head }: Checkpoint): string[] {
  const now = readHead(project).commit;
  if (now === null || now === head) return [];
  const log = git(project.root, [
    'log',
    '--max-count=10',
    '--no-show-signature',
    '--format=commit %h %s',
    head === null ? now : `${head}..${now}`,
  ]);
  return log.toString().split('\n').filter(Boolean);
}
