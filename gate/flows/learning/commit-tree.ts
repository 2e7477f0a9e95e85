import { posix } from 'node:path';
import { isJson, isScript } from '../../base/repo/file-kind.ts';
import { readObjects, treeEntries } from '../../base/repo/git/objects.ts';
import { decodeText } from '../../base/text/decode.ts';
import { type CompilerFiles, foldersOf } from '../../parse/compiler/compiler-files.ts';

export interface CommitFiles extends CompilerFiles {
  files: string[];
}

/**
 * Returns a reader of commits as trees, straight from git's objects, so that the worktree is never touched. Installed
 * packages are not in history: they come from `disk` as they are today.
 */
export function commitTrees(root: string, disk: CompilerFiles): (commit: string) => CommitFiles {
  let texts = new Map<string, string>();
  const onDisk = (path: string): boolean => !`${path}/`.startsWith(`${root}/`) || `${path}/`.includes('/node_modules/');

  return (commit) => {
    const ids = new Map<string, string>();
    for (const { gitMode, id, path } of treeEntries(root, commit))
      if (gitMode.startsWith('100') && (isScript(path) || isJson(path))) ids.set(posix.join(root, path), id);
    // Neighbouring commits share nearly every file, so only the last one's texts are kept.
    const unread = [...new Set(ids.values())].filter((id) => !texts.has(id));
    for (const [index, bytes] of readObjects(root, unread).entries())
      if (bytes) texts.set(unread[index] ?? '', decodeText(bytes));
    const own = new Map([...ids.values()].map((id) => [id, texts.get(id) ?? '']));
    texts = new Map(own);

    const folders = foldersOf(ids.keys());
    return {
      files: [...ids.keys()].filter((path) => !onDisk(path)),
      read: (path) => (onDisk(path) ? disk.read(path) : own.get(ids.get(path) ?? '')),
      isFile: (path) => (onDisk(path) ? disk.isFile(path) : ids.has(path)),
      isFolder: (path) => (onDisk(path) ? disk.isFolder(path) : folders.has(path)),
      list: (path) => (onDisk(path) ? disk.list(path) : (folders.get(path) ?? { files: [], directories: [] })),
      real: (path) => (onDisk(path) ? disk.real(path) : path),
    };
  };
}
