import type { Stage } from '../../../math/criticality.ts';
import type { Change } from '../../base/repo/change.ts';
import type { Break } from '../../parse/graph/break.ts';
import type { SyntaxProblem } from '../../parse/languages/language.ts';
import type { DefinedName } from '../../parse/names/definitions.ts';
import type { NameSearch } from '../../parse/names/search.ts';
import type { Churn } from './churn.ts';
import type { WriteRuleId } from './rules.ts';

export type ChangeKind = 'cosmetic' | 'test-only' | 'behavioural' | 'contract' | 'side-effect' | 'unknown';

/** What rules 1 and 2 need. All but `kind` follows from the path, with no parsing. */
export interface PathFacts {
  path: string;
  stage: Stage;
  kind: ChangeKind;
  /** The forbidden area that the file lies in. */
  forbidden?: string;
  protection?: Protection;
  /** The rules to which the person has said yes for always on this path. */
  allowed?: string[];
}

export interface FileEvidence extends PathFacts, Churn {
  operation: 'create' | 'modify' | 'delete';
  outOfScope: boolean;
  /** The other checkout that the file lies in, and the same file's path in this worktree if it has one. */
  checkout?: { root: string; here: string | null };
  /** A syntax error that the change brings. */
  syntax?: SyntaxProblem;
  /** The error is that of JSX whose closing tags the next edit is likely to mend. */
  halfWrapped?: boolean;
  impact?: Impact;
  /** The compiler's verdict on its users, and the fit that the graph had given before that. */
  compiler?: { verdict: 'broken' | 'whole'; fit: Fit; exposed: number };
  /** What could not be found out about the file. */
  missing: string[];
}

/** The name under which the code that runs on import is listed among a file's symbols. */
export const TOP_LEVEL_CODE = '(top level)';

export interface SymbolEvidence {
  name: string;
  change: 'added' | 'removed' | 'changed';
  kind: ChangeKind;
  /** How many files import it. */
  fan_in: number;
}

/** How a change fits the users of what it touches, from the worst. docs/decisions.md defines each. */
export const FITS = [
  'broken',
  'suspect',
  'retyped',
  'indirect',
  'unknown',
  'unmentioned',
  'inferred',
  'widened',
  'body',
  'unused',
] as const;
export type Fit = (typeof FITS)[number];

/** What the symbol graph says about the change to one file. */
export interface Impact {
  path: string;
  kind: ChangeKind;
  symbols: SymbolEvidence[];
  fit: Fit;
  /** How many files the fit applies to. */
  exposed: number;
  /** How many files use the touched symbols, and the percentile of the most used one among all imported symbols. */
  fanIn: number;
  percentile: number;
  radius: { files: number; complete: boolean };
  /** The files in the radius and those that pass the symbols on, the nearest first. */
  users: string[];
  breaks: Break[];
  publicBreaks: string[];
  tests: string[];
  complexityDelta: number;
  missing: string[];
}

export interface Weakening {
  path: string;
  line: number;
  what: string;
}

/** What a search of the text finds of the names that a change removes. No score and no rule reads it. */
export interface Leftovers extends NameSearch {
  /** Those that have a place, each with the files of its places. */
  names: (DefinedName & { users: string[] })[];
}

export interface Evidence {
  files: FileEvidence[];
  /** The changes that the graph was asked about. */
  sources: Change[];
  breaks: Break[];
  leftovers?: Leftovers;
  affectedTests: string[];
  /** What a published package loses. */
  publicBreaks: string[];
  complexityDelta: number;
  weakened: Weakening[];
  /** The first comment that stands in place of code which the change removes. */
  leftOut?: { path: string; line?: number; what: string };
  /** What `--deep` has no compiler for. It is said, and is no worse than not having asked. */
  uncompiled?: string[];
}

export interface Protection {
  rule: WriteRuleId;
  why: string;
}
