import { join } from 'node:path';
import { readText, statOf } from '../state/disk.ts';
import { readLines } from '../text/lines.ts';
import { countHeadMoves, latestHeadMoves } from './git/history.ts';
import { branchBehind, existingAmong, objectIdOf } from './git/refs.ts';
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

export function readHead({ git: checkout }: Pick<Project, 'git'>): Head {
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

/** Such a repository keeps its refs and reflogs in tables that only git reads. */
const usesReftable = ({ commonDir }: Checkout): boolean => statOf(join(commonDir, 'reftable')) !== null;

export function openOperation(checkout: Checkout): string | undefined {
  const refs = usesReftable(checkout) ? existingAmong(checkout.root, ['CHERRY_PICK_HEAD', 'REVERT_HEAD']) : [];
  return Object.entries(OPERATIONS).find(([name]) => refs.includes(name) || statOf(join(checkout.gitDir, name)))?.[1];
}

/** Whether a merge, a rebase or one of their kin has stopped for conflicts. */
export const isMerging = (checkout: Checkout): boolean => openOperation(checkout) !== undefined;

const reflogOf = ({ gitDir }: Checkout): string => join(gitDir, 'logs', 'HEAD');

/** In bytes, or with reftable in entries. It is -1 when git will not say. */
export const reflogSize = (checkout: Checkout): number =>
  usesReftable(checkout) ? (countHeadMoves(checkout.root) ?? -1) : (statOf(reflogOf(checkout))?.size ?? 0);

export interface HeadMove {
  from: string | null;
  to: string;
  /** True for a commit made here; false for a pull, switch, merge, rebase or reset. */
  authored: boolean;
  /** It is a pull, a merge or a rebase, which add to the work in hand where a switch or a reset leaves it. */
  merges?: boolean;
}

const moveOf = (from: string | null, to: string, message: string): HeadMove => ({
  from,
  to,
  authored: /^(commit( \((initial|amend)\))?|revert|am):/.test(message),
  merges: /^(pull|merge|rebase)\b/.test(message),
});

function movesInFile(checkout: Checkout, since: number): HeadMove[] {
  const moves: HeadMove[] = [];
  readLines(reflogOf(checkout), since, (line) => {
    const [, from, to, message = ''] = /^([0-9a-f]{40,64}) ([0-9a-f]{40,64}) [^\t]*\t?(.*)/.exec(line.toString()) ?? [];
    if (from && to) moves.push(moveOf(/^0+$/.test(from) ? null : from, to, message));
  });
  return moves;
}

/** git shows only where each move ended, so one more is read, for where the first began. */
function movesFromGit({ root }: Checkout, amount: number): HeadMove[] {
  const entries = latestHeadMoves(root, amount + 1);
  const start = (index: number, text: string): string | null =>
    text.startsWith('commit (initial)') ? null : (entries[index + 1]?.commit ?? null);
  return entries
    .slice(0, amount)
    .map(({ commit, text }, index) => moveOf(start(index, text), commit, text))
    .reverse();
}

/** The moves of HEAD since the reflog had this size. */
export function headMoves(checkout: Checkout, since: number): HeadMove[] {
  const growth = since < 0 ? 0 : reflogSize(checkout) - since;
  if (growth <= 0) return [];
  const moves = usesReftable(checkout) ? movesFromGit(checkout, growth) : movesInFile(checkout, since);
  return moves.filter(({ from, to }) => from !== to);
}
