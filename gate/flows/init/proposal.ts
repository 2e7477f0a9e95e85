export const PROPOSAL_GROUPS = ['checks', 'criticality', 'generated', 'forbidden'] as const;
export type ProposalGroup = (typeof PROPOSAL_GROUPS)[number];

/** One line that `gate init` would add. */
export interface ProposedLine {
  group: ProposalGroup;
  /** A command for `checks`, and otherwise a path. */
  value: string;
  stage?: 'C3' | 'C4';
  /** The file that states it, or what marks the path out. */
  source: string;
  line?: number;
  /** How many files the path covers. */
  files?: number;
  /** How many of the recent commits it would have applied to. */
  commits: number;
}

/** A line that has yet to be tried against the history. */
export type Suggestion = Omit<ProposedLine, 'commits' | 'files'>;

/** Folders whose files are samples or somebody else's, and say nothing of how this project is run. */
export const isAside = (path: string): boolean =>
  /(^|\/)(node_modules|vendor|third[_-]party|_?examples?|samples?|demos?|playgrounds?|docs?|(__)?fixtures?(__)?|test-?data|templates?|bench(es|marks?)?)\//i.test(
    // In Java, `com/example/` is a package.
    path.replace(/\/src\/main\/.*/, '/'),
  );

/** The folders above a path, the outermost first. */
export const foldersAbove = (path: string): string[] =>
  [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
