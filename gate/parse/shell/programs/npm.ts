import { recordOf, tryJson } from '../../../base/text/json.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, type Options, parseOptions } from '../core/options.ts';
import { scriptTextOf } from '../core/script-file.ts';
import { plain } from '../core/words.ts';
import { commandJobs, followJobs, scriptJobs, scriptsOf } from '../workspaces/jobs.ts';
import { findWorkspace, globTest, type Member } from '../workspaces/members.ts';
import { filteredMembers, npmMembers, yarnMember, yarnMembers } from '../workspaces/package-managers.ts';
import { recordCheck } from './checkers.ts';
import { runsPackage, runsUnlessInstalled } from './downloads.ts';
import { packageCarries } from './git-outgoing.ts';
import { findTaskFile, runTask, runTasks } from './task.ts';

const VALUED = `--prefix -C --dir --cwd --workspace --filter -F --filter-prod --registry --tag --access --otp --package --call \
--loglevel --reporter --workspace-concurrency --resume-from --test-pattern --changed-files-ignore-pattern --elide-lines`;
const READS =
  'ls list ll view v info show outdated why explain search help whoami root bin prefix ping get fund doctor query';

/** Runs a command in each of some packages, or where the call is if there are none. */
function runIn(call: Invocation, members: Member[] | undefined, words: string[]): void {
  if (members?.length) followJobs(call, commandJobs(members, words));
  else call.run(words);
}

const spelledOut = (args: string[]): string[] => args.map((arg) => (among(arg, '-ws --ws') ? '--workspaces' : arg));

/** Runs a package's binary: `npx`, and `exec` or `dlx` of the others. */
function execute(call: Invocation, args: string[], members?: Member[], fetches = call.name === 'pnpx'): void {
  const options = parseOptions(spelledOut(args), `${VALUED} -c -p -w`, true);
  const [binary, ...rest] = options.operands;
  const where = members ?? npmMembers(call, options);
  const named = options.values('-p', '--package');
  if (!where?.length && !options.has('--no', '--no-install', '--offline'))
    for (const spec of named.length > 0 ? named : [binary]) (fetches ? runsPackage : runsUnlessInstalled)(call, spec);
  for (const script of options.values('-c', '--call')) runIn(call, where, ['eval', script]);
  if (binary !== undefined) runIn(call, where, [binary.replace(/(?<=.)@[^/]*$/, ''), ...rest]);
}

export const npx: Program = (call) => execute(call, call.args);

/** All but npm run a binary when no script has the name. */
const mayBeBinary = (call: Invocation, name: string): boolean =>
  !among(call.name, 'npm node') && !/^(t|test|lint|build|check|typecheck|dev|start|serve|watch)$|:/.test(name);

/** The scripts that a name stands for. pnpm takes a `/regular expression/`, and bun a glob. */
function scriptsNamed(member: Pick<Member, 'manifest'>, name: string): string[] {
  const pattern = /^\/(.+)\/$/.exec(plain(name))?.[1];
  if (pattern === undefined && !name.includes('*')) return [name];
  const matches =
    pattern === undefined ? globTest(plain(name), true) : (script: string) => new RegExp(pattern).test(script);
  return Object.keys(scriptsOf(member)).filter(matches);
}

function runScriptIn(call: Invocation, members: Member[], name: string, args: string[]): void {
  const jobs = members.flatMap((member) =>
    scriptsNamed(member, name).flatMap((script) => scriptJobs(member, script, args)),
  );
  if (jobs.length === 0 && mayBeBinary(call, name)) runIn(call, members, [name, ...args]);
  else runTasks(call, [name], jobs);
}

/** Runs a script of the nearest package.json. */
export function runScript(call: Invocation, name: string, args: string[]): void {
  const file = findTaskFile(call, ['package.json']);
  const own = { folder: file?.folder ?? '', manifest: recordOf(file && tryJson(file.text)) };
  const jobs = scriptsNamed(own, name).flatMap((script) => scriptJobs(own, script, args));
  if (jobs.length > 0)
    return runTask(call, name, own.folder, (inner) => {
      for (const { text } of jobs) inner.script(text);
    });
  // Yarn finds a script with a colon in its name in whichever package has it.
  const workspace = call.name === 'yarn' && name.includes(':') ? findWorkspace(call) : undefined;
  runScriptIn(call, workspace ? [workspace.root, ...workspace.members] : [], name, args);
}

/** `npm-run-all`, `run-s` and `run-p`. Each operand is a script's name or a pattern, perhaps with arguments after it. */
export const runAll: Program = (call) => {
  const { operands, afterDashes } = parseOptions(call.args, '--max-parallel --npm-path');
  const given = afterDashes ?? [];
  for (const task of operands.slice(0, operands.length - given.length)) {
    const [name = '', ...words] = task.split(/\s+/);
    const args = words.flatMap((word) => (/^\{[@*]\}$/.test(word) ? given : word));
    call.run(['npm', 'run', name, '--', ...args]);
  }
};

function managePackages(call: Invocation, options: Options): boolean {
  const global =
    options.has('-g', '--global') ||
    options.operands[0] === 'global' ||
    options.values('--location').includes('global');
  const [action = 'install', ...names] = options.operands.slice(among(options.operands[0], 'global npm') ? 1 : 0);
  if (among(action, 'i in install add a ci update up upgrade link'))
    for (const name of names.length > 0 ? names : ['dependencies'])
      call.effect(global ? 'packages.install-global' : 'packages.install', name);
  else if (among(action, 'uninstall remove rm un r')) for (const name of names) call.effect('packages.remove', name);
  else if (action === 'access' && names.some((name) => among(name, 'public status=public')))
    call.effect('access.public', call.line);
  else if (action === 'publish') {
    call.effect('packages.publish', names[0] ?? 'this package');
    packageCarries(call, 'npm', names[0]);
  } else if (
    among(action, 'unpublish deprecate') ||
    (among(action, 'dist-tag owner token team org access') && among(names[0], 'rm remove revoke destroy'))
  )
    call.effect('packages.unpublish', names.join(' ') || 'this package');
  else return false;
  call.reach('incidental');
  return true;
}

const isFile = (call: Invocation, word: string): boolean =>
  /\.([cm]?[jt]sx?|sh)$|^-$/.test(word) || (word.includes('/') && scriptTextOf(call, word) !== undefined);

/** Bun reads a file by its extension, whatever its first line says. */
const runWithBun = (call: Invocation, words: string[]): void =>
  call.run([words[0]?.endsWith('.sh') ? 'sh' : 'node', ...words]);

/** npm reads its own flags anywhere before `--`. */
function withoutWorkspaceFlags(args: string[]): string[] {
  const end = args.includes('--') ? args.indexOf('--') : args.length;
  const isOwn = (arg: string, index: number): boolean =>
    /^(-w|--workspaces?|--include-workspace-root|--if-present)(=|$)/.test(arg) ||
    among(args[index - 1], '-w --workspace');
  return args.filter((arg, index) => index >= end || !isOwn(arg, index));
}

function yarnWorkspaces(call: Invocation, [verb, ...args]: string[]): void {
  if (verb === 'run') return manage(call, ['run', ...args], yarnMembers(call));
  if (verb === 'focus') return manage(call, ['install']);
  if (verb !== 'foreach') return;
  const options = parseOptions(args, '--from --include --exclude -j --jobs', true);
  if (!options.has('-n', '--dry-run')) manage(call, options.operands, yarnMembers(call, options));
}

/** `chosen` holds the packages that an outer part of the command has selected. */
function manage(typed: Invocation, args: string[], chosen?: Member[]): void {
  const { name: tool } = typed;
  const valued = tool === 'npm' ? `${VALUED} -c -w` : VALUED;
  const options = parseOptions(args, valued);
  const leading = parseOptions(tool === 'npm' ? withoutWorkspaceFlags(args) : args, valued, true);
  const [verb = tool === 'yarn' && args.length === 0 ? 'install' : 'help', ...rest] = leading.operands;
  const runs = among(verb, 'run run-script rum urn');
  const operands = runs || verb === 'exec' ? parseOptions(rest, valued, true).operands : leading.operands;
  // What follows a script's name is the script's own. `pnpm test` is no exception.
  const flags = tool === 'npm' ? options : parseOptions(args.slice(0, args.length - operands.length), valued);
  const call = typed.within(options.values('--prefix', '-C', '--dir', '--cwd')[0]);
  const members = (): Member[] | undefined =>
    chosen ?? (tool === 'npm' ? npmMembers(call, flags) : filteredMembers(call, flags));
  const script = (name: string, words: string[]): void => {
    const top = tool === 'yarn' && flags.has('-T', '--top-level') ? findWorkspace(call)?.root : undefined;
    const where = top ? [top] : members();
    if (where) runScriptIn(call, where, name, words);
    else runScript(call, name, words);
  };

  if (tool === 'pnpm' && among(verb, 'recursive multi m'))
    return manage(typed, ['-r', ...args.filter((arg) => arg !== verb)]);
  if (tool === 'yarn' && verb === 'workspace') return manage(call, rest.slice(1), yarnMember(call, rest[0] ?? ''));
  if (tool === 'yarn' && verb === 'workspaces') return yarnWorkspaces(call, rest);
  if (tool === 'yarn' && verb.includes('/') && scriptTextOf(call, `${verb}/package.json`))
    return manage(call.within(verb), rest);
  if (verb === 'exec' && tool !== 'npm') {
    const isText = tool === 'pnpm' ? flags.has('-c', '--shell-mode') : operands[0]?.includes(' ');
    return runIn(call, members(), isText ? ['eval', ...operands] : operands);
  }
  if (among(verb, 'exec dlx x')) return execute(call, rest, members(), verb === 'dlx');
  if (tool === 'bun' && leading.has('-e', '--eval', '-p', '--print')) return call.run(['node', ...args]);
  if (tool === 'bun' && isFile(call, operands[0] ?? '')) return runWithBun(call, operands);
  if (tool === 'bun' && among(verb, 'test build') && !members())
    return recordCheck(call, verb === 'test' ? 'test' : 'build');
  if (runs) {
    const several = tool === 'bun' && flags.has('--parallel', '--sequential');
    for (const name of operands.slice(0, several ? undefined : 1)) script(name, several ? [] : operands.slice(1));
    return;
  }
  const onlyShows = among(verb, 'config pkg cache')
    ? among(rest[0], 'get list ls')
    : verb === 'audit' && !rest.includes('fix');
  if (among(verb, READS) || onlyShows || (isRehearsal(args) && !among(verb, 'test start'))) return;
  if (managePackages(call, options)) return;
  if (tool !== 'npm' || among(verb, 't test start stop restart')) script(verb === 't' ? 'test' : verb, rest);
  else call.opaque();
}

export const npm: Program = (call) => manage(call, call.name === 'npm' ? spelledOut(call.args) : call.args);
