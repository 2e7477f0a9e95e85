import {
  chmodSync,
  closeSync,
  constants,
  copyFileSync,
  fsyncSync,
  linkSync,
  openSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { formOf, timeInId } from '../../base/repo/content-id.ts';
import { hashOf } from '../../base/state/hash.ts';
import { native } from '../../base/text/byte-names.ts';

/** A file that has the content with this id. With `moves`, it is about to be removed or replaced. */
interface ContentFile {
  id: string;
  file: string;
  moves?: boolean;
}

/** What a file is given. */
export type NewContent = Buffer | ContentFile;

export const idOf = (content: NewContent | null): string | null =>
  content === null || Buffer.isBuffer(content) ? hashOf(content) : content.id;

/** A second name moves a file of any size at no cost, and keeps the inode by which one with no copy is known. */
function stageFile(path: string | Buffer, { id, file, moves }: ContentFile): void {
  try {
    if (moves) linkSync(native(file), path);
    if (moves) return;
  } catch {
    // It is on another file system, or on one with no hard links.
  }
  copyFileSync(native(file), path, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL);
  if (formOf(id) === 'large') utimesSync(path, new Date(), timeInId(id));
}

/** Writes the content under a new name. With `link`, it is the target of a symlink. `flush` waits until it is on the disk. */
export function stageContent(
  name: string,
  content: NewContent,
  mode: number | undefined,
  { link = false, flush = true },
): void {
  const path = native(name);
  if (!Buffer.isBuffer(content)) stageFile(path, content);
  else if (link) symlinkSync(content, path);
  else {
    const fd = openSync(path, 'wx', mode === undefined ? 0o666 : 0o600);
    try {
      writeFileSync(fd, content);
      if (flush) fsyncSync(fd);
    } finally {
      closeSync(fd);
    }
  }
  if (mode !== undefined && !link) chmodSync(path, mode);
}
