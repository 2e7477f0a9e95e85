/**
 * What a process that stays can know of a worktree without looking. It hears of every name that comes or goes, but not of every
 * write: one through a memory map or another hard link makes no event. So it never settles whether a file's bytes are the same.
 */
export interface TreeWatch {
  /** The present moment, for `changedSince`. */
  mark(): number;
  /** The paths at which anything happened after a mark, or null if that is not known. */
  changedSince(mark: number): string[] | null;
  /** Has it watch every folder but these, which git has just said that it does not look into. */
  watchAllBut(ignored: string[]): void;
  /** For a change that this process has made itself, and so has yet to hear of. */
  forget(): void;
}

type FindWatch = (root: string) => TreeWatch | undefined;

let find: FindWatch | undefined;

/** Only the engine has watches. */
export function useWatches(given: FindWatch): void {
  find = given;
}

export const watchOf: FindWatch = (root) => find?.(root);
