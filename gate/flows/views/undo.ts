import { shortId } from '../../base/text/printable.ts';

/** A rewind that a view offers. It is of one turn, or else of all since a checkpoint. */
export interface Undo {
  session: string;
  turn?: number;
  checkpoint?: string;
  /** From the worktree's root. None stands for every file. */
  paths: string[];
  /** What it takes back, in words. */
  label: string;
}

/** The command that does it, word by word. */
export const undoWords = ({ session, turn, checkpoint, paths }: Undo): string[] => [
  ...['gate', 'rewind'],
  ...(checkpoint ? [shortId(checkpoint)] : ['--session', session.slice(0, 13), '--turn', String(turn)]),
  ...paths.flatMap((path) => ['--path', path]),
];
