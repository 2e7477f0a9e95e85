import { Fault } from '../../errors/errors.ts';
import { namesIn } from '../../text/byte-names.ts';
import { oneLine } from '../../text/printable.ts';

// What the two ways of starting git share: its environment, its failures and the forms of its output.

/** An index other than the worktree's own. */
export interface NamedIndex {
  file: string;
  gitDir: string;
}

export interface GitOptions {
  /** Exit statuses besides 0 that are an answer rather than a failure. */
  accept?: number[];
  index?: NamedIndex;
}

/** Variables by which a git hook or an outer git would point these calls at another repository. */
const REDIRECTING = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX)$/;

/** Optional locks are off, so the person's index is never rewritten, and a partial clone fetches nothing. */
export function gitEnvironment(cwd: string, index?: NamedIndex): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !REDIRECTING.test(name))),
    ...(index && { GIT_DIR: index.gitDir, GIT_WORK_TREE: cwd, GIT_INDEX_FILE: index.file }),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    LC_ALL: 'C',
  };
}

export const gitNotFound = (): Fault => new Fault('git was not found', 'Install git, or add it to PATH.');

export function gitFailed(verb: string, message: string, index?: NamedIndex): Fault {
  if (index) return new Fault(`git ${verb} failed: ${oneLine(message)}`, `Check that ${index.file} is an index.`);
  return new Fault(
    `git ${verb} failed: ${message.split('\n')[0]}`,
    'Check that `git status` works in this repository.',
  );
}

/** The fields of output made with `-z`. */
export const fields = (output: Buffer | string): string[] =>
  (typeof output === 'string' ? output : namesIn(output)).split('\0').slice(0, -1);

export const outputLines = (output: Buffer | string): string[] => output.toString().split('\n').filter(Boolean);
