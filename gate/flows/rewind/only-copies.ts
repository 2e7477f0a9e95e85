import { LARGE_BYTES, largeId, withoutTime } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { lookerIn } from '../../record/checkpoint/contents.ts';
import { fileHistories } from '../../record/checkpoint/file-history.ts';
import { Versions } from '../../record/checkpoint/versions.ts';
import { leaving, type RewindPlan } from './plan.ts';

const linesOf = (content: unknown): Set<string> =>
  new Set(Buffer.isBuffer(content) ? content.toString('latin1').match(/\S[^\r\n]*/g) : []);

/**
 * The plan without the files that hold, under another name, a content that it does not put back. That is so when a file was moved
 * and its old name is taken. Since it may have been edited too, most of the lines are enough.
 */
export function keepingOnlyCopies(project: Project, plan: RewindPlan, steps: SavedStep[]): RewindPlan {
  const left = new Set(plan.left.map(({ path }) => path));
  const histories = fileHistories([steps.filter(({ path }) => left.has(path))], () => true);
  const versions = new Versions(project, histories);
  /** The contents that are known only by their ids. */
  const unread = new Map<string, string>();
  const displaced: { path: string; lines: string[]; half: number }[] = [];
  for (const { path, before } of histories.flatMap(({ stretches }) => stretches)) {
    const [old, now] = [versions.stored(before), versions.onDisk(path)];
    if (typeof old === 'string') unread.set(withoutTime(before ?? ''), path);
    const [had, has] = [linesOf(old), linesOf(typeof now === 'string' ? null : now.bytes)];
    const lines = [...had].filter((line) => !has.has(line));
    if (lines.length > had.size / 2) displaced.push({ path, lines, half: had.size / 2 });
  }
  if (unread.size + displaced.length === 0) return plan;

  const look = lookerIn(project.root);
  return leaving(plan, ({ path, content }) => {
    const stat = look(path);
    if (!stat) return undefined;
    const absolute = absoluteOf(project, path);
    const bytes = stat.size > LARGE_BYTES ? null : entryBytes(absolute);
    const id = stat.size > LARGE_BYTES ? withoutTime(largeId(absolute, stat)) : hashOf(bytes);
    const [has, keeps] = [linesOf(bytes), linesOf(content)];
    const original =
      unread.get(id ?? '') ??
      unread.get(`stat:${stat.size}:${stat.mtimeMs}`) ??
      displaced.find(({ lines, half }) => lines.filter((line) => has.has(line) && !keeps.has(line)).length > half)
        ?.path;
    return original && `it may be the only copy of ${original}`;
  });
}
