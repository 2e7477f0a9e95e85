import type { Line } from './lines.ts';

// All that the CLI and the ink bundle share: the CLI works out a frame, and the bundle draws it and reports keys.

export interface Size {
  columns: number;
  rows: number;
}

export interface ScreenRow extends Line {
  selected?: boolean;
}

/** Every text in it is safe to print and fits the width. */
export interface Frame {
  tabs: { label: string; current: boolean; urgent: boolean }[];
  status: string;
  /** Each has a rule above it, with a note at its end, and exactly `height` rows. */
  panes: { note: string; height: number; rows: ScreenRow[] }[];
  notice: Line[];
  keys: { key: string; does: string; ready: boolean }[];
}

export interface Screen {
  /** Null if the terminal is too small to read anything in. */
  frame(size: Size): Frame | null;
  /** A character, or the name of a key such as `down`. */
  press(key: string): void;
  /** `changed` is called whenever the frame may be another. Returns the function that stops it. */
  follow(changed: () => void): () => void;
}
