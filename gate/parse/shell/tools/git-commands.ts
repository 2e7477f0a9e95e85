import { shellWord } from '../../../base/text/quote.ts';
import { among } from '../core/options.ts';
import { isElsewhere, type ToolArgument } from './arguments.ts';
import { wordsOfName } from './names.ts';

const FILES = 'files paths file_paths pathspec';
const REF = 'commit ref target revision branch branch_name branch_or_path';

/** For each subcommand that can lose or publish work: its flags, and the fields that hold its operands, in order. */
const SUBCOMMANDS: [verb: string, flags: string, operands: string[]][] = [
  ['add', 'all force update', [FILES]],
  ['commit', 'all amend no-verify', [`${FILES} files_to_stage`]],
  ['push', 'force force-with-lease delete tags mirror no-verify', ['remote', 'branch branch_name refspec']],
  ['pull', 'rebase', ['remote', 'branch']],
  ['reset', 'hard soft mixed', [REF, FILES]],
  ['clean', 'force directories ignored', [FILES]],
  ['checkout', 'force', [REF, FILES]],
  ['restore', 'staged', [FILES]],
  ['merge', 'abort', [REF]],
  ['rebase', 'abort skip', ['upstream']],
  ['stash', '', ['mode action', 'stash_ref']],
  ['branch', 'delete force', ['name branch branch_name']],
  ['worktree', 'force', ['mode action', 'worktree_path']],
];
const SHORT: Record<string, string> = { directories: '-d', ignored: '-x' };

/** The git command of a tool such as `git_reset`, whose fields are named after git's flags and operands. */
export function gitCommands(name: string[], input: Record<string, unknown>, all: ToolArgument[]): string[] {
  const at = name.indexOf('git');
  const row = at === -1 || isElsewhere(all) ? undefined : SUBCOMMANDS.find(([verb]) => verb === name[at + 1]);
  if (!row) return [];
  const [verb, known, fields] = row;
  const rest = name.slice(at + 2);
  const given = [
    ...Object.keys(input).flatMap((key) => (input[key] === true ? wordsOfName(key).join('-') : [])),
    ...all.flatMap(({ key, text }) => (among(key, 'mode action operation') ? text : [])),
    ...rest,
  ];
  const flags = given.filter((flag) => among(flag, `${known} dry-run`)).map((flag) => SHORT[flag] ?? `--${flag}`);
  const [first = [], ...others] = fields.map((keys) => all.flatMap(({ key, text }) => (among(key, keys) ? text : [])));
  // A server supplies the remote that git would want before a branch.
  const remote = fields[0] === 'remote' && first.length === 0 && others.flat().length > 0 ? ['origin'] : [];
  const action = among(verb, 'stash worktree') ? rest : [];
  return [['git', verb, ...action, ...flags, ...remote, ...first, ...others.flat()].map(shellWord).join(' ')];
}
