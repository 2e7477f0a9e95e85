import { join } from 'node:path';
import { readText, statOf } from '../state/disk.ts';
import { readLines } from '../text/lines.ts';
import { branchBehind, objectIdOf } from './git/refs.ts';
import type { Checkout, Project } from './project.ts';

export interface Head {
  /** Null before the first commit, and outside git. */
  commit: string | null;
  branch: string | null;
}

const OBJECT_ID = /^[0-9a-f]{40,64}$/;

const askGit = (root: string): Head => ({
  commit: objectIdOf(root, 'HEAD') ?? null,
  branch: branchBehind(root, 'HEAD') ?? null,
});

function packedRef(commonDir: string, ref: string): string | undefined {
  const packed = readText(join(commonDir, 'packed-refs')) ?? '';
  const end = packed.indexOf(` ${ref}\n`);
  return end === -1 ? undefined : packed.slice(packed.lastIndexOf('\n', end) + 1, end);
}

export function readHead({ git: checkout }: Project): Head {
  if (!checkout) return { commit: null, branch: null };
  const head = readText(join(checkout.gitDir, 'HEAD'))?.trim() ?? '';
  if (OBJECT_ID.test(head)) return { commit: head, branch: null };
  const ref = head.replace(/^ref: /, '');
  // A reftable repository keeps this placeholder in HEAD.
  if (ref === 'refs/heads/.invalid') return askGit(checkout.root);
  const commit = readText(join(checkout.commonDir, ref))?.trim() ?? packedRef(checkout.commonDir, ref) ?? null;
  if (commit !== null && !OBJECT_ID.test(commit)) return askGit(checkout.root);
  return { commit, branch: ref.replace(/^refs\/heads\//, '') };
}

/** The git command that each file or folder shows to be under way. A rebase can have stopped in a merge of its own. */
const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply/applying': 'am',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export const openOperation = ({ gitDir }: Checkout): string | undefined =>
  Object.entries(OPERATIONS).find(([name]) => statOf(join(gitDir, name)))?.[1];

/** Whether a merge, a rebase or one of their kin has stopped for conflicts. */
export const isMerging = (checkout: Checkout): boolean => openOperation(checkout) !== undefined;

const reflogOf = ({ gitDir }: Checkout): string => join(gitDir, 'logs', 'HEAD');

export const reflogSize = (checkout: Checkout): number => statOf(reflogOf(checkout))?.size ?? 0;

export interface HeadMove {
  from: string | null;
  to: string;
  /** True for a commit made here; false for a pull, switch, merge, rebase or reset. */
  authored: boolean;
}

/** The moves of HEAD since the reflog had this size. */
export function headMoves(checkout: Checkout, since: number): HeadMove[] {
  const moves: HeadMove[] = [];
  if (reflogSize(checkout) <= since) return moves;
  readLines(reflogOf(checkout), since, (line) => {
    const [, from, to, message = ''] = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]*\t?(.*)/.exec(line.toString()) ?? [];
    if (!from || !to || from === to) return;
    moves.push({
      from: /^0+$/.test(from) ? null : from,
      to,
      authored: /^(commit( \((initial|amend)\))?|revert|am):/.test(message),
    });
  });
  return moves;
}
