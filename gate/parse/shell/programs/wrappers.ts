import { inLoop } from '../core/effect.ts';
import type { Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { ShellScope } from '../core/scope.ts';
import { asSource, derived, GLOB, isKnown, quoted, secret } from '../core/words.ts';

/** Programs that run their remaining arguments. */
export const WRAPPERS = `sudo doas pkexec run0 env command builtin exec nohup setsid time nice ionice stdbuf timeout gtimeout \
- noglob nocorrect caffeinate unbuffer busybox toybox strace ltrace taskset chrt chronic cross-env dotenv dotenvx xvfb-run \
proxychains proxychains4 torsocks fakeroot firejail systemd-run unshare nsenter chroot sshpass wsl winpty rtk`;

/** Those of each wrapper's own options that take a value. */
function valuedOptions(name: string): string {
  if (among(name, 'sudo doas pkexec run0')) return '-u --user -g --group -h -p -C -D --chdir -R -T -r -t -U';
  if (name === 'env') return '-u --unset -C --chdir -S --split-string -P -a';
  if (among(name, 'timeout gtimeout')) return '-s --signal -k --kill-after';
  if (among(name, 'nice ionice')) return '-n -c --adjustment';
  if (among(name, 'stdbuf strace ltrace time')) return `-o -e ${name === 'time' ? '-f' : '-i -s -p'}`;
  if (among(name, 'dotenv dotenvx sshpass')) return '-p -f -v -e';
  return (
    { exec: '-a', caffeinate: '-t -w', nsenter: '-t', wsl: '-d -u --cd', 'systemd-run': '-u -p --unit' }[name] ?? ''
  );
}

export const wrapper: Program = (call) => {
  const { name } = call;
  const hasVerb = name === 'dotenvx' || (name === 'rtk' && among(call.args[0], 'proxy test err summary'));
  const args = hasVerb ? call.args.slice(1) : call.args;
  const options = parseOptions(args, valuedOptions(name), true);
  if (name === 'wsl' && options.has('--unregister')) return call.effect('app.wipe', call.line);
  if (among(name, 'command sudo') && options.has('-v', '-V', '-l')) return;
  const words = options.operands.slice(among(name, 'timeout gtimeout taskset chrt chroot') ? 1 : 0);
  const start = words.findIndex((word) => !/^(\w+=|--?$)/.test(word));
  const given = words
    .slice(0, start === -1 ? undefined : start)
    .map((word) => word.split(/=(.*)/s, 2) as [string, string]);
  const [folder] = options.values('--chdir', '--cd', name === 'env' ? '-C' : '-D');
  const inner = call.within(folder).with({ variables: new ShellScope(call.setting.variables, given) });
  const command = start === -1 ? [] : words.slice(start);
  const [split] = name === 'env' ? options.values('-S', '--split-string') : [];
  const asRoot = among(name, 'sudo doas pkexec run0');
  if (asRoot) call.effect('system.sudo', command[0] ?? 'a shell');
  if (split !== undefined) inner.script([asSource(split), ...command.map(quoted)].join(' '));
  else if (asRoot && options.has('-s', '-i') && command.length < 2)
    inner.run(['sh', ...command.flatMap((text) => ['-c', text])]);
  else inner.run(name === 'noglob' ? command.map((word) => word.replaceAll(GLOB, '')) : command);
  call.output = name === 'env' && start === -1 ? secret() : inner.output;
};

/** zsh's `zargs [OPTIONS --] INPUT... -- COMMAND`. */
export const zargs: Program = (call) => {
  const end = call.args.lastIndexOf('--');
  const before = call.args.slice(0, Math.max(0, end));
  if (end !== -1) call.run([...call.args.slice(end + 1), ...before.slice(before.indexOf('--') + 1)]);
};

export const xargs: Program = (call) => {
  const args = call.args.map((arg) => (arg === '-i' || arg === '--replace' ? '-I{}' : arg));
  const valued = '-I -J -n -P -L -d -a -s -E -j -S --max-args --max-procs --delimiter --arg-file --replace --jobs';
  const options = parseOptions(args, valued, true);
  const listed = options.operands.indexOf(':::');
  const words = options.operands.slice(0, listed === -1 ? undefined : listed);
  const parallel = call.name === 'parallel';
  const [placeholder = parallel && words.join().includes('{}') ? '{}' : undefined] = options.values(
    '-I',
    '-J',
    '--replace',
  );
  const { stdin } = call.setting;
  const known = stdin !== null && isKnown(stdin) && !options.has('-a', '--arg-file', '-d', '--delimiter');
  const piped = known
    ? stdin.split(placeholder || parallel ? '\n' : /\s+/).filter(Boolean)
    : [derived('$INPUT', stdin)];
  const inputs = listed === -1 ? piped : options.operands.slice(listed + 1);
  const inner = call.with({ stdin: '' });
  if (words.length === 0 && !parallel) return;
  const eachAlone = placeholder || parallel || options.has('-n', '-L', '--max-args');
  const run = (command: string[]): void =>
    eachAlone && !inputs.every(isKnown) ? inLoop(call.classifier.result, () => inner.run(command)) : inner.run(command);
  if (!placeholder && !parallel) return run([...words, ...inputs]);
  for (const input of inputs) {
    const filled = placeholder ? words.map((word) => word.replaceAll(placeholder, () => input)) : [...words, input];
    run(parallel ? ['eval', ...filled] : filled);
  }
};
