import { dirname, join, resolve } from 'node:path';
import { checkoutAt, type Project } from '../../gate/base/repo/project.ts';
import { listFolder, readText } from '../../gate/base/state/disk.ts';

export function linkedRoots({ git }: Project): string[] {
  if (!git) return [];
  const folder = join(git.commonDir, 'worktrees');
  return listFolder(folder).flatMap((name) => {
    const pointer = readText(join(folder, name, 'gitdir'))?.trim();
    const checkout = pointer ? checkoutAt(dirname(resolve(folder, name, pointer))) : null;
    return checkout?.commonDir === git.commonDir ? [checkout.root] : [];
  });
}
