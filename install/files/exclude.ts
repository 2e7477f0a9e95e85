import { join } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { replaceFile } from './replace.ts';

const entryFor = (file: string): string => `# added by gate install\n/${file}\n`;

export const isExcluded = ({ git }: Project, file: string): boolean =>
  git !== null && readBytes(realPath(join(git.commonDir, 'info', 'exclude')))?.includes(entryFor(file)) === true;

/** Adds a file to this clone's own ignore list, or takes gate's entry for it out again. */
export function setExcluded({ git }: Project, file: string, excluded: boolean): void {
  if (!git) return;
  const path = realPath(join(git.commonDir, 'info', 'exclude'));
  const text = readBytes(path)?.toString('latin1') ?? '';
  const entry = entryFor(file);
  if (text.includes(entry) === excluded) return;
  // Going ahead of an unfinished last line adds no newline that would be left behind.
  const end = text.lastIndexOf('\n') + 1;
  const next = excluded ? text.slice(0, end) + entry + text.slice(end) : text.replace(entry, '');
  replaceFile(path, Buffer.from(next, 'latin1'));
}
