import type { Invocation, Program } from '../core/invocation.ts';
import { among, isRehearsal, parseOptions } from '../core/options.ts';
import { kindOfTask, recordCheck } from './checkers.ts';
import { runsPackage } from './downloads.ts';
import { packageCarries } from './git-outgoing.ts';

const SYSTEM_WIDE = 'apt apt-get aptitude brew port dnf yum zypper apk snap flatpak choco winget scoop gem pipx rustup';
export const INSTALLERS = `${SYSTEM_WIDE} pip pip3 uv uvx poetry cargo go bundle composer twine flit maturin pod nuget`;

const VALUED =
  '-r --requirement -e -c -i --index-url --features --version --path --python --with --from --project --directory --extra --group --package -p --manifest-path -C';
const ADDS = 'install reinstall add get require sync upgrade update';
const REMOVES = 'uninstall remove rm purge autoremove erase del';
const READS = 'list ls show search info freeze version env doc tree help outdated metadata policy config why doctor';

/** `go` has long options with one dash, and `go run` runs the project's own code. */
function goTool(call: Invocation, verb: string, names: string[]): boolean {
  if (verb === 'run' && names[0]?.includes('@')) runsPackage(call, names[0]);
  if (verb === 'build')
    for (const file of parseOptions(call.args, '-o').values('-o').slice(0, 1))
      if (file.startsWith('/')) call.writes(file);
  if (verb === 'tool' && among(names[0], 'cover pprof trace nm objdump')) call.reach('incidental');
  else if (verb === 'tool' && names[0] !== undefined) call.run(call.args.slice(call.args.indexOf('tool') + 1));
  else if (verb !== 'mod' || !among(names[0], 'graph why verify download')) return false;
  return true;
}

export const installer: Program = (typed) => {
  const { name } = typed;
  const args = typed.args.filter((arg, index) => index > 0 || !arg.startsWith('+'));
  const leading = parseOptions(args, VALUED, true);
  const [first, ...others] = name === 'uvx' ? ['run', ...args] : leading.operands;
  const call = typed.within(leading.values('--directory', '-C')[0]);
  const nested = name === 'uv' && among(first, 'pip tool');
  const [verb = 'help', ...rest] = nested ? others : first === undefined ? [] : [first, ...others];
  if ((among(verb, 'run exec') && !among(name, 'go cargo composer')) || (name === 'rustup' && verb === 'run')) {
    const inner = parseOptions(rest, VALUED, true);
    const [program = '', ...words] = inner.operands.slice(name === 'rustup' ? 1 : 0);
    if (among(name, 'uvx pipx') || first === 'tool') runsPackage(call, inner.values('--from')[0] ?? program);
    for (const spec of name.startsWith('uv') ? inner.values('--with') : []) runsPackage(call, spec);
    const python = inner.has('-m') ? ['python', '-m'] : program.endsWith('.py') || program === '-' ? ['python'] : [];
    return call.within(inner.values('--directory')[0]).run([...python, program.replace(/[@=].*/, ''), ...words]);
  }
  const options = parseOptions(rest, VALUED);
  const names = options.operands;
  if (name === 'go' && goTool(call, verb, names)) return;
  if (among(verb, READS) || isRehearsal(args) || (among(name, 'apt apt-get') && options.has('-s', '--simulate')))
    return;
  const kind =
    name === 'cargo' && verb === 'check'
      ? 'typecheck'
      : verb === 'fmt' && options.has('--check')
        ? 'lint'
        : kindOfTask(verb);
  if (kind) return recordCheck(call, kind);
  if (name === 'brew' && verb === 'services')
    return among(names[0], 'list info') ? undefined : call.effect('system.service', call.line);

  const toolchain = among(name, 'cargo go') && verb === 'install';
  const global =
    among(name, SYSTEM_WIDE) ||
    toolchain ||
    first === 'tool' ||
    options.has('--user', '--system', '--break-system-packages');
  const targets = names.length > 0 ? names : ['dependencies'];
  if (among(verb, ADDS)) {
    for (const target of targets) call.effect(global ? 'packages.install-global' : 'packages.install', target);
  } else if (among(verb, REMOVES)) {
    const vital = /^(libc6|glibc|systemd|sudo|coreutils|bash|openssh-server|linux-image|kernel|python3$|apt$|dpkg)/;
    for (const target of targets)
      call.effect(
        among(name, 'apt apt-get dnf yum apk') && vital.test(target) ? 'system.destroy' : 'packages.remove',
        target,
      );
  } else if (among(verb, 'publish upload push') || (verb === 'trunk' && names[0] === 'push')) {
    call.effect('packages.publish', names[0] ?? 'this package');
    if (name === 'cargo') packageCarries(call, 'cargo');
  } else if ((verb === 'yank' && !options.has('--undo')) || (name === 'nuget' && verb === 'delete')) {
    call.effect('packages.unpublish', names[0] ?? 'this package');
  }
  if (global || among(verb, `${ADDS} ${REMOVES} clean`)) call.reach('incidental');
  else if (verb === 'run') call.opaque();
  else call.reach('anywhere');
};
