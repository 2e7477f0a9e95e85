import { substitutedInput } from '../core/expand.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { followFile } from '../core/script-file.ts';
import { recordCheck } from './checkers.ts';
import { runsPackage } from './downloads.ts';
import { runScript } from './npm.ts';
import { followCode } from './one-liner.ts';
import { runsDownload } from './sh.ts';

/** Runs the code that is given inline, or else in a file or on the input. */
function interpret(call: Invocation, inline: string[], [file = '-']: string[]): void {
  const run = (inner: Invocation, code: string, typed = inner.setting.via === undefined): void => {
    if (!runsDownload(inner, code)) followCode(inner, code, typed);
  };
  const given = inline.length > 0 ? inline.join('\n') : file === '-' ? call.setting.stdin : substitutedInput(file);
  if (typeof given === 'string') return run(call, given, true);
  if (file === '-' && !call.setting.remote) call.effect('shell.interactive', call.name);
  call.opaque();
  // A file's functions may never be called, so all that it does is conditional.
  const maybe = call.with({ link: { ...call.setting.link, conditional: true, decisive: false } });
  if (file !== '-') followFile(maybe, file, run);
}

export const node: Program = (call) => {
  const args = call.args
    .slice(call.name === 'tsx' && call.args[0] === 'watch' ? 1 : 0)
    .map((arg) => (arg === '-pe' ? '-p' : arg));
  const options = parseOptions(args, '-e --eval -p --print -r --require --import --loader -C --env-file --run', true);
  const [file = '', ...rest] = options.operands;
  const [task] = options.values('--run');
  if (options.has('-v', '--version', '--check', '-c', '--help')) return;
  if (task !== undefined) return runScript(call, task, options.operands);
  if (options.has('--test')) return recordCheck(call, 'test');
  if (/(^|[\\/])(gate|gate-hook|cli\.cjs)$|node_modules[\\/]\.bin[\\/]/.test(file)) return call.run(options.operands);
  const [, tool] = /node_modules\/([\w-]+)\/.*\b(bin|cli|\1)\b/.exec(file) ?? [];
  if (tool !== undefined) return call.run([tool === 'typescript' ? 'tsc' : tool, ...rest]);
  interpret(call, options.values('-e', '--eval', '-p', '--print'), options.operands);
};

export const deno: Program = (call) => {
  const [verb, ...rest] = parseOptions(call.args).operands;
  runsPackage(call, /^(?:npm|jsr):(.*)/.exec((verb === 'run' ? rest[0] : verb) ?? '')?.[1]);
  if (verb === 'eval' || verb === 'run') return interpret(call, verb === 'eval' ? rest.slice(0, 1) : [], rest);
  if (/\.[cm]?[jt]sx?$|\//.test(verb ?? '')) return interpret(call, [], [verb ?? '']);
  call.run([verb === 'publish' ? 'jsr' : 'task', ...call.args]);
};

export const python: Program = (call) => {
  const module = call.args.findIndex((arg) => /^-[uBIsSE]*m/.test(arg));
  if (module !== -1 && call.args.slice(0, module).every((arg) => /^-[^c]*$/.test(arg))) {
    const words = [call.args[module]?.replace(/^-\w*?m/, '') ?? '', ...call.args.slice(module + 1)];
    const [name = '', ...args] = words[0] === '' ? words.slice(1) : words;
    if (name === 'json.tool' && args.length < 2) return;
    if (among(name, 'build py_compile compileall')) return recordCheck(call, 'build');
    return call.run([name === 'django' ? 'django-admin' : name, ...args]);
  }
  const options = parseOptions(call.args, '-c -W -X', true);
  if (options.has('-V', '--version', '--help')) return;
  if (/(^|\/)manage\.py$/.test(options.operands[0] ?? '')) return call.run(options.operands);
  if (options.operands[0] === 'setup.py' && options.operands.includes('upload'))
    call.effect('packages.publish', 'this package');
  interpret(call, options.values('-c'), options.operands);
};

/** Perl, Ruby, PHP and their like. */
export const scripting: Program = (call) => {
  const { name } = call;
  // `-i.bak` takes the rest of its word, and `-pie` is a slip that still edits in place.
  const inPlace = among(name, 'perl ruby') && call.args.some((arg) => /^-[0-9alnpw]*i/.test(arg));
  const args = call.args.map((arg) => arg.replace(/^(-[0-9alnpw]*)i\S*$/, '$1w'));
  const inline = name === 'php' ? '-r' : '-e';
  const options = parseOptions(args, `${inline} -E -I -M${name === 'ruby' ? ' -r' : ' -d'}`, !inPlace);
  const code = options.values(inline, '-E');
  if (options.has('-v', '--version') || (name === 'php' && options.has('-l'))) return;
  if (name === 'php' && /(artisan|console|phpunit|pest)$/.test(options.operands[0] ?? ''))
    return call.run(options.operands);
  if (inPlace) for (const file of options.operands.slice(code.length > 0 ? 0 : 1)) call.writes(file);
  const substitutes =
    code.length > 0 && code.every((text) => /^\s*(s|tr|y)\W/.test(text) && !/\We\w*\s*$|system|unlink/.test(text));
  if (!substitutes) interpret(call, code, options.operands);
};
