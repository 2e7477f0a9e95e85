import { posix } from 'node:path';
import { readObjects } from '../../base/repo/git/objects.ts';
import { decodeText } from '../../base/text/decode.ts';
import { diskFiles, overlay, slashed } from '../../parse/compiler/compiler-files.ts';
import { errorLineOf, newErrors } from '../../parse/compiler/new-errors.ts';
import { openSide, reachOf, type Side } from '../../parse/compiler/side.ts';
import { sameSurface } from '../../parse/compiler/surface.ts';
import { type CommitFiles, commitTrees } from './commit-tree.ts';
import { isTypeScript, type PastChange } from './history.ts';

interface NewError {
  path: string;
  line: number;
  code: number;
}

interface Label extends PastChange {
  /** The compiler errors that the change brings to other files. Null when the outcome is unknown. */
  errors: NewError[] | null;
  /** Why it is unknown. */
  unknown?: string;
}

interface Parent {
  commit: string;
  tree: CommitFiles;
  files: string[];
  side: Side;
}

function errorsOf(root: string, { tree, files, side: before }: Parent, change: PastChange): NewError[] | string {
  const file = posix.join(root, change.path);
  const [bytes] = readObjects(root, [`${change.commit}:${change.path}`]);
  if (!bytes || !tree.isFile(file)) return 'the file is not in both commits';
  const after = openSide(overlay(tree, new Map([[file, decodeText(bytes)]])), root, files, []);
  const { problem } = after.compiled(file).settings;
  if (problem) return problem;
  if (sameSurface(before, after, file)) return [];
  // The compiler's own import graph says which files cannot have changed. gate's index plays no part.
  const reaches = [after, before].map((side) => reachOf(side, [file]));
  return files
    .filter((other) => other !== file && reaches.some((reach) => reach(other)))
    .flatMap((other) =>
      newErrors(before, after, other).map((error) => ({
        path: posix.relative(root, other),
        line: errorLineOf(error),
        code: error.code,
      })),
    );
}

/**
 * Returns a function that labels a change by type-checking every TypeScript file of the parent commit, tests included, with and
 * without it. Changes of one commit should follow each other: they share the parent's check.
 */
export function labeller(folder: string): (change: PastChange) => Label {
  const disk = diskFiles();
  const root = disk.real(slashed(folder));
  const treeOf = commitTrees(root, disk);
  let parent: Parent | undefined;
  return (change) => {
    if (parent?.commit !== change.parent) {
      const tree = treeOf(change.parent);
      const files = tree.files.filter(isTypeScript);
      parent = { commit: change.parent, tree, files, side: openSide(overlay(tree, new Map()), root, files, []) };
    }
    let found: NewError[] | string;
    try {
      found = errorsOf(root, parent, change);
    } catch (error) {
      if (!(error instanceof RangeError)) throw error;
      found = 'the compiler ran out of stack';
      parent = undefined;
    }
    return typeof found === 'string' ? { ...change, errors: null, unknown: found } : { ...change, errors: found };
  };
}
