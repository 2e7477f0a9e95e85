import type { ConfigChanges, ConfigEdit } from '../../../base/repo/git/config.ts';
import type { EffectRuleId, Grades } from './rules.ts';

/** A file or folder that an effect writes or deletes. */
export interface FileTarget {
  /** Absolute, with symlinks not yet resolved. */
  path: string;
  /** The path is a pattern that the shell will expand. */
  glob: boolean;
  action: 'write' | 'delete';
  /** The text that is written, when it can be read off the command and nothing else writes the file. */
  literal?: { text: string; append: boolean };
  /** For a shell's start-up file: what is known of the text that goes in, even if that is not all of it. */
  startupText?: string;
  /** What becomes of the present content. Absent for an edit or an append, which builds on it. */
  fate?: 'destroyed' | 'replaced' | 'moved';
  /** It only adds to the file's end. */
  appends?: boolean;
  /** Everything below the path is affected too. */
  recursive?: boolean;
  /** The folder that is copied or moved to this path. */
  from?: string;
  /** The word ends in a slash, so a symlink in last place is followed. */
  through?: boolean;
  /** The pattern stands in for a word whose end only the running shell knows. */
  guessed?: boolean;
  /** The pattern matches hidden names too, `.git` among them. */
  search?: FileSearch;
}

/** What narrows a search, besides the names that it looks for. */
export interface FileSearch {
  depth: number;
  /** It finds only folders, or if false, none. */
  folders?: boolean;
  /** It has no other test, so it finds all that its pattern matches. */
  sure: boolean;
}

/** Where a simple command stands in its command line, which tells what one exit status says about it. */
export interface ChainLink {
  /** An exit status of 0 means that this command succeeded. */
  decisive: boolean;
  /** Whether it runs depends on a condition or on an earlier failure. */
  conditional: boolean;
  /** It follows `&&`, so an earlier failure skips it. */
  chained: boolean;
}

/**
 * A git command that bears on a later one. `take` builds the branch on other commits, as a merge or a rebase does, and `start`
 * makes a repository.
 */
export interface GitStep {
  kind:
    | 'fetch'
    | 'fetch-all'
    | 'pull'
    | 'take'
    | 'switch'
    | 'create'
    | 'config'
    | 'start'
    | 'add'
    | 'unstage'
    | 'tag'
    | 'commit';
  cwd: string;
  /** A remote and its refs, remotes, commits, paths, or a branch and where it starts. Null if one of them is unknown. */
  names: string[] | null;
  flags?: string[];
  edit?: ConfigEdit;
  /** For `add`: how many effects come before it. */
  at?: number;
}

/** What the guard needs in order to ask git what an effect would cost. */
export interface GitSubject {
  /** Null when it is unknown, or on another machine. */
  cwd: string | null;
  /** Paths, branches, stashes or a remote and its refs, as the rule implies. Null if one of them is unknown. */
  names: string[] | null;
  flags: string[];
  /** The commit that files are taken from, or the remote of a push whose refs are unknown. */
  source?: string;
  /** For a commit or a push: what the command line does before it. */
  after?: GitStep[];
  /** What the command line changes about git's config, for this command or before it. */
  config?: ConfigChanges;
  /** For a push: the value of each `--force-with-lease`, which is empty for a bare one. */
  leases?: string[];
}

/** A file that the command line has changed by the time that its content goes out. */
export interface PendingFile {
  path: string;
  /** The place of its effect among all. */
  at: number;
  /** What is known of all the text that the command line puts in it. */
  text: string | undefined;
  /** What becomes of the content that it has now. */
  fate: 'kept' | 'replaced' | 'deleted';
}

/** What takes content out of the worktree. It stands beside an effect's `git`, which marks one that may change files. */
export interface Outgoing extends GitSubject {
  by: 'commit' | 'push' | 'upload' | 'publish';
  /** The text that goes with the files, such as a commit's message. */
  text?: string;
  pending: PendingFile[];
}

export interface Effect extends Grades {
  rule: EffectRuleId;
  /** What it acts on, as a person would name it. */
  target: string;
  file?: FileTarget;
  /** A file whose mode it changes. No path rule applies, since the content stays, but a rewind must know of it. */
  touches?: FileTarget;
  git?: GitSubject;
  outgoing?: Outgoing;
  /** It acts on files that cannot be named before it runs. */
  unresolved?: boolean;
  /** The typed command that ran the task or script file in which it was found. */
  via?: string;
  /** It stands in a loop whose passes gate cannot count. */
  repeated?: boolean;
  /** The simple command that has the effect. */
  command: string;
  link: ChainLink;
  scope?: ScopeRequest;
}

/**
 * Which files of the worktree a command can change:
 * - `nothing`
 * - `targets`: those that its effects name
 * - `incidental`: others too, but not on purpose, as a test run does
 * - `anywhere`: any, as a codemod or an unknown program does
 */
export const REACHES = ['nothing', 'targets', 'incidental', 'anywhere'] as const;
export type Reach = (typeof REACHES)[number];

/** What a call of `gate scope` asks for. Its paths are as they were typed in `cwd`. */
export interface ScopeRequest {
  cwd: string;
  editable: string[];
  forbidden: string[];
  maxFiles?: number;
  maxLines?: number;
  clear?: boolean;
}

/** A call of `gate assess` or `gate apply`, which the hook follows on the CLI's behalf. */
export interface GateCall {
  verb: 'assess' | 'apply';
  argument: string;
  cwd: string;
  stdin: string | null;
  deep?: boolean;
}

/** A run of tests, a type check, a linter or a build. */
export interface CheckRun {
  kind: 'test' | 'typecheck' | 'lint' | 'build';
  /** The program or task, and its arguments. */
  words: string[];
  /** For a task that gate could read: the words of the programs in it that do this kind of check. */
  runners?: string[][];
  cwd: string | null;
  /** The simple command as it was typed, such as `npm test`. */
  command: string;
  link: ChainLink;
}

export interface Classification {
  effects: Effect[];
  reach: Reach;
  /** It pulls, switches, merges or rebases. */
  movesBaseline: boolean;
  /** It leaves something running. */
  background: boolean;
  /** How many simple commands it has. */
  links: number;
  gateCalls: GateCall[];
  checks: CheckRun[];
  /** The folders in which it makes a worktree or a clone. */
  checkouts: string[];
  /** The folders in which it may change files that it does not name. */
  workFolders: string[];
  /** The texts of the scripts, tasks and queries that it runs. */
  scripts: string[];
  /** Why some of it could not be read. */
  problem?: string;
}

/** For how long a host's program turns hooks off, if it does, when it is run with these arguments and variables. */
export type HooksOffTest = (
  args: string[],
  variable: (name: string) => string | undefined,
) => 'always' | 'session' | null;

/** What the agents' hosts add to the meaning of a command. */
export interface HostWords {
  /** The hosts' own programs. */
  programs: string[];
  /** Those of them whose name an unrelated program has too. */
  namesakes?: string[];
  turnsHooksOff(program: string, ...run: Parameters<HooksOffTest>): ReturnType<HooksOffTest>;
  /** Variables that hold the project's root. */
  rootVariables: string[];
  /** The files with the person's logins, relative to a home folder. */
  credentials: string[];
}

/** The facts outside a command's text that decide what its words mean. */
export interface Surroundings {
  cwd: string;
  /** The project's root. */
  root: string;
  home: string;
  hosts: HostWords;
  /** The command has yet to run, so the disk is as it will find it. */
  live?: boolean;
}

export type ShellDialect = 'sh' | 'powershell';

export const noEffects = (): Classification => ({
  effects: [],
  reach: 'nothing',
  movesBaseline: false,
  background: false,
  links: 0,
  gateCalls: [],
  checks: [],
  checkouts: [],
  workFolders: [],
  scripts: [],
});

/** Follows the body of a loop that runs an unknown number of times. */
export function inLoop({ effects }: Classification, follow: () => void): void {
  const count = effects.length;
  follow();
  for (const effect of effects.slice(count)) effect.repeated = true;
}

export const onlyReads = ({ effects, reach, gateCalls }: Classification): boolean =>
  reach === 'nothing' && effects.length + gateCalls.length === 0;
