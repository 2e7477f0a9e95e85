import type { Stage } from '../../../math/criticality.ts';

/** From the loosest to the strictest. */
export const MODES = ['observe', 'guard', 'strict'] as const;

export type Mode = (typeof MODES)[number];

/** How a hold reaches the person: at the host's prompt where that can be trusted, or only through `gate pending`. */
export const HOLD_ROUTES = ['ask', 'queue'] as const;

export type HoldRoute = (typeof HOLD_ROUTES)[number];

/** From the loosest to the strictest. */
export const VERDICTS = ['pass', 'ask', 'deny'] as const;

export type Verdict = (typeof VERDICTS)[number];

export interface Config {
  /** Null when the file does not set one. */
  mode: Mode | null;
  holds: HoldRoute | null;
  criticality: Record<Stage, string[]>;
  maxExpectedLoss: number;
  checks: string[];
  generated: string[];
  rules: Record<string, Verdict>;
  warnings: string[];
}

/** How many files outside `editable_paths` go without a warning. Every limit that is set must hold. */
interface Tolerance {
  maxFiles: number | null;
  /** Of the files that count for scope. */
  maxFraction: number | null;
}

export interface Bounds {
  file: string;
  /** Empty means that every path is editable. */
  editable: string[];
  forbidden: string[];
  maxFiles: number | null;
  maxLines: number | null;
  /** Absent when none is tolerated. */
  tolerance?: Tolerance;
  branch: string | null;
  warnings: string[];
}

/** What `gate scope` has set for the task at hand. Empty lists and nulls leave the bounds file's values in force. */
export interface TaskScope extends Pick<Bounds, 'editable' | 'forbidden' | 'maxFiles' | 'maxLines' | 'branch'> {
  /** An agent that tightens the person's scope leaves it theirs. */
  by: 'person' | 'agent';
}

/** An answer that `gate approve --always` remembers: for a command with its effects, or for one rule on some paths. */
export interface StandingAnswer {
  /** That of the hold that it answered. */
  id: string;
  at: number;
  rule: string;
  paths: string[];
  /** With secrets masked. */
  command?: string;
  /** Stands for the command, its effects and what it would cost. */
  key?: string;
}

/** A value from `gate install`. `over` is the config file's value at that time. */
export interface LocalChoice<Value> {
  value: Value;
  over: Value | null;
}

/** The choices for this clone, which are never committed. */
export interface LocalSettings {
  /** Set by `gate off`. `until` is null when no end was given. */
  off?: { until: number | null };
  mode?: LocalChoice<Mode>;
  holds?: LocalChoice<HoldRoute>;
  scopes?: (TaskScope & { worktree: string })[];
  always?: StandingAnswer[];
}

/** The text of each policy file that exists, by its path. */
export type PolicyTexts = Record<string, string>;

/** A change to a policy file that loosens it and is not the person's. It is on disk, but not in force. */
export interface Unapproved {
  path: string;
  bytes: Buffer | null;
  ways: string[];
}

/** The rules in force, which are not always the ones on disk. */
export interface Policy {
  mode: Mode;
  modeSource: string;
  holds: HoldRoute;
  local: LocalSettings;
  off: boolean;
  config: Config;
  /** The bounds file's, with the task's scope laid over them. */
  bounds: Bounds | null;
  /** The two parts of that. A scope that the session brought from another worktree counts with the file's. */
  fileBounds: Bounds | null;
  task: TaskScope | null;
  texts: PolicyTexts;
  /** Files that cannot be read. Their last readable version stays in force. */
  broken: { path: string; message: string }[];
  unapproved: Unapproved[];
  warnings: string[];
}
