import type { ChainLink, Classification, FileSearch, GitStep, Surroundings } from './effect.ts';
import type { ShellScope } from './scope.ts';

/** What one simple command runs with. */
export interface CommandContext {
  /** Null after a `cd` to somewhere unknown. */
  cwd: string | null;
  /** Its input, with the marks of a word. Null when nothing is piped or redirected in. */
  stdin: string | null;
  /** The input rests on a guess, so it is not literal. */
  inexact?: boolean;
  /** Its source text. */
  text: string;
  link: ChainLink;
  variables: ShellScope;
  /** The machine or container that it runs on. A `disposable` one has no files worth keeping. */
  remote?: { name: string; disposable?: boolean; container?: boolean };
  /** The typed command that ran the task or script file in which this one stands. */
  via?: string;
  /** It is part of a test run, a build or a server, whose unknown programs do not set out to edit files. */
  incidental?: boolean;
}

/** The classifier, as a program's file calls back into it. `run` and `script` give what is known of the output. */
export interface Classifier {
  result: Classification;
  surroundings: Surroundings;
  /** What earlier parts of the command line put in files, by absolute path. */
  written: Map<string, string>;
  /** The links that earlier parts of the command line make, and what they point to. */
  links: Map<string, string>;
  /** The patterns that stand for what a search finds, by absolute path. */
  searches: Map<string, FileSearch>;
  /** The shell has been told that its wildcards match hidden names. */
  globsHidden?: boolean;
  /** The git commands so far that bear on a push. */
  gitSteps: GitStep[];
  /** The tasks and script files that are being followed, so that one which calls itself ends. */
  following: Set<string>;
  /** Counts the values used that the running shell might not share. Text is literal only if this stood still. */
  guesses: number;
  /** The work so far, which `spend` counts. */
  steps: number;
  /** The count that `spendApart` keeps. */
  packages: { steps: number; done?: Set<string> };
  /** Some command so far may well have failed, so what follows `&&` may not run. */
  doubtful: boolean;
  /** The first error that left a part unread. */
  fault?: string;
  run(args: string[], setting: CommandContext): string | undefined;
  script(text: string, setting: CommandContext, args?: string[]): string | undefined;
}
