import { isRecord, tryJson } from '../../../base/text/json.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, type Options, parseOptions } from '../core/options.ts';
import { scriptTextOf } from '../core/script-file.ts';
import { quoted } from '../core/words.ts';
import { recordCheck } from './checkers.ts';
import { findTaskFile, runTask } from './task.ts';

const VALUED =
  '--prefix -C --dir --cwd --workspace --filter -F --registry --tag --access --otp --package -c --call --loglevel';
const READS =
  'ls list ll view v info show outdated why explain search help whoami root bin prefix ping get fund doctor query';

/** Runs a package's binary: `npx`, and `exec` or `dlx` of the others. */
export const npx: Program = (call) => {
  const options = parseOptions(call.args, `${VALUED} -p -w`, true);
  const [binary, ...args] = options.operands;
  for (const script of options.values('-c', '--call')) call.run(['eval', script]);
  if (binary !== undefined) call.run([binary.replace(/(?<=.)@[^/]*$/, ''), ...args]);
};

/** Runs a script of package.json with those before and after it. The others run a binary when no script has the name. */
export function runScript(call: Invocation, name: string, args: string[], elsewhere = false): void {
  const file = elsewhere ? undefined : findTaskFile(call, ['package.json']);
  const manifest = file && tryJson(file.text);
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const body = scripts[name];
  if (typeof body !== 'string') {
    const isBinary =
      !among(call.name, 'npm node') && !/^(t|test|lint|build|check|typecheck|dev|start|serve|watch)$|:/.test(name);
    return isBinary ? call.run([name, ...args]) : runTask(call, name);
  }
  runTask(call, name, file?.folder, (inner) => {
    const main = [body, ...args.filter((arg) => arg !== '--').map(quoted)].join(' ');
    for (const text of [scripts[`pre${name}`], main, scripts[`post${name}`]])
      if (typeof text === 'string') inner.script(text);
  });
}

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
  else if (action === 'publish') call.effect('packages.publish', names[0] ?? 'this package');
  else if (
    among(action, 'unpublish deprecate') ||
    (among(action, 'dist-tag owner token team org access') && among(names[0], 'rm remove revoke destroy'))
  )
    call.effect('packages.unpublish', names.join(' ') || 'this package');
  else return false;
  call.reach(global ? 'incidental' : 'anywhere');
  return true;
}

const isFile = (call: Invocation, word: string): boolean =>
  /\.([cm]?[jt]sx?|sh)$|^-$/.test(word) || (word.includes('/') && scriptTextOf(call, word) !== undefined);

/** Bun reads a file by its extension, whatever its first line says. */
const runWithBun = (call: Invocation, words: string[]): void =>
  call.run([words[0]?.endsWith('.sh') ? 'sh' : 'node', ...words]);

export const npm: Program = (typed) => {
  const valued = typed.name === 'npm' ? `${VALUED} -w` : VALUED;
  const leading = parseOptions(typed.args, valued, true);
  const options = parseOptions(typed.args, valued);
  const call = typed.within(options.values('--prefix', '-C', '--dir', '--cwd')[0]);
  const [verb = call.name === 'yarn' && call.args.length === 0 ? 'install' : 'help', ...rest] = leading.operands;
  const elsewhere = options.has('--workspace', '--workspaces', '--filter') || leading.has('-w', '-F', '-r');
  if (among(verb, 'exec dlx x')) return call.run(['npx', ...rest]);
  if (verb === 'workspace') return call.run([call.name, '--filter', ...rest]);
  if (call.name === 'bun' && leading.has('-e', '--eval', '-p', '--print')) return call.run(['node', ...call.args]);
  if (call.name === 'bun' && isFile(call, verb)) return runWithBun(call, leading.operands);
  if (call.name === 'bun' && among(verb, 'test build')) return recordCheck(call, verb === 'test' ? 'test' : 'build');
  if (among(verb, 'run run-script')) {
    const [name, ...args] = parseOptions(rest, valued, true).operands;
    if (call.name === 'bun' && name !== undefined && isFile(call, name)) return runWithBun(call, [name, ...args]);
    return name === undefined ? undefined : runScript(call, name, args, elsewhere);
  }
  const onlyShows = among(verb, 'config pkg cache')
    ? among(rest[0], 'get list ls')
    : verb === 'audit' && !rest.includes('fix');
  if (among(verb, READS) || onlyShows || (isRehearsal(call.args) && !among(verb, 'test start'))) return;
  if (managePackages(call, options)) return;
  if (call.name !== 'npm' || among(verb, 't test start stop restart'))
    runScript(call, verb === 't' ? 'test' : verb, rest, elsewhere);
  else call.opaque();
};
