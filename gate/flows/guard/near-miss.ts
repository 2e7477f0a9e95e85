import { readBlob } from '../../base/state/blobs.ts';
import { oneLine, shortId } from '../../base/text/printable.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import type { Candidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';

const squeezed = (bytes: Buffer): string =>
  bytes
    .toString()
    .replace(/^\ufeff/, '')
    .replace(/[^\S\n]+$/gm, '')
    .trimEnd();

/** Tells the agent when other bytes are approved for the same file, and how to land those. */
export function nearMiss({ project }: Context, candidate: Candidate): string[] {
  const approvals = readApprovals(project.state).approvals.filter(
    ({ worktree, id }) => worktree === project.worktree && id !== candidate.id,
  );
  for (const { file, after } of candidate.changes) {
    for (const { id, files } of approvals) {
      const approved = files.find(
        (other) =>
          !other.spent && other.path === file.path && other.before === file.before && other.after !== file.after,
      );
      if (!approved || approved.binding === 'input') continue;
      const bytes = approved.after === null ? null : readBlob(project.state, approved.after);
      const how =
        bytes && after && squeezed(bytes) === squeezed(after)
          ? ' only in line ends or trailing spaces, which your tool may not reproduce'
          : '';
      return [
        `${oneLine(file.path)} differs from approved candidate ${shortId(id)}${how}. \`gate apply ${shortId(id)}\` writes the approved bytes.`,
      ];
    }
  }
  return [];
}
