import { dirname } from 'node:path';
import { statOf } from '../../state/disk.ts';
import { fields } from './process.ts';
import { git, query } from './run.ts';

/** A change to a config file, as `git config` makes one. */
export interface ConfigEdit {
  scope: 'system' | 'global' | 'local' | 'worktree';
  action: 'set' | 'add' | 'unset' | 'remove-section';
  /** A key, or the name of a section. */
  key: string;
  value: string;
}

/** How a command's config will differ from what git reads now. */
export interface ConfigChanges {
  /** Those that choose git's config files or add settings. `-c` is in GIT_CONFIG_PARAMETERS, where git itself puts it. */
  variables: Record<string, string>;
  edits: ConfigEdit[];
}

interface Entry {
  scope: string;
  key: string;
  value: string;
}

/** Each overrides those before it. */
const SCOPES = ['system', 'global', 'local', 'worktree', 'command'];

/** A config file of the command's choosing could name a file for git to log to. */
const NO_TRACES = { GIT_TRACE2: '0', GIT_TRACE2_EVENT: '0', GIT_TRACE2_PERF: '0' };

/** Only the middle part of a key keeps its case. */
const canonical = (key: string): string => key.replace(/^[^.]*|[^.]*$/g, (part) => part.toLowerCase());

export class GitConfig {
  constructor(private readonly entries: Entry[]) {}

  all(key: string): string[] {
    const wanted = canonical(key);
    return this.entries.filter((entry) => entry.key === wanted).map(({ value }) => value);
  }

  get(key: string): string | undefined {
    return this.all(key).at(-1);
  }

  isOn(key: string, otherwise = false): boolean {
    const value = this.get(key);
    return value === undefined ? otherwise : !/^(false|no|off|0+|)$/i.test(value);
  }

  /** The names for which `SECTION.<name>.KEY` is set. */
  names(section: string, key: string): string[] {
    const found = this.entries.map((entry) => /^([^.]+)\.(.+)\.([^.]+)$/s.exec(entry.key) ?? []);
    return [...new Set(found.flatMap(([, first, name = '', last]) => (first === section && last === key ? name : [])))];
  }
}

function edited(entries: Entry[], { scope, action, key, value }: ConfigEdit): Entry[] {
  const goes = (entry: Entry): boolean =>
    action === 'remove-section'
      ? entry.key === canonical(`${key}.${entry.key.replace(/.*\./s, '')}`)
      : action !== 'add' && entry.key === canonical(key);
  const kept = entries.filter((entry) => entry.scope !== scope || !goes(entry));
  if (action === 'set' || action === 'add') kept.push({ scope, key: canonical(key), value });
  return kept.sort((a, b) => SCOPES.indexOf(a.scope) - SCOPES.indexOf(b.scope));
}

function nearestFolder(path: string): string {
  const stat = statOf(path);
  return stat?.isDirectory() || stat?.isSymbolicLink() || dirname(path) === path ? path : nearestFolder(dirname(path));
}

/** Every setting that a git command in this folder would see, from one git process. The folder need not exist yet. */
export function readConfig(cwd: string, changes?: ConfigChanges): GitConfig {
  const { variables, edits = [] } = changes ?? {};
  const scoped = edits.length > 0;
  // A config that git cannot read gives 128, and stops the command as well.
  const output = git(nearestFolder(cwd), ['config', '--list', '-z', ...(scoped ? ['--show-scope'] : [])], {
    accept: [128],
    variables: { ...variables, ...NO_TRACES },
  });
  const rows = fields(output);
  const entries = rows.flatMap((row, index): Entry[] => {
    const [key = '', value = 'true'] = row.split(/\n(.*)/s);
    return scoped && index % 2 === 0 ? [] : [{ scope: (scoped && rows[index - 1]) || '', key, value }];
  });
  return new GitConfig(edits.reduce(edited, entries));
}

/** The folders of a repository's worktrees, without the main one. */
export const linkedWorktrees = (cwd: string): string[] =>
  query(cwd, 'worktree', 'list', '--porcelain')
    .flatMap((line) => /^worktree (.*)/.exec(line)?.[1] ?? [])
    .slice(1);

/** The shell command that git shows long output with. */
export const pagerOf = (cwd: string): string | undefined => query(cwd, 'var', 'GIT_PAGER')[0];
