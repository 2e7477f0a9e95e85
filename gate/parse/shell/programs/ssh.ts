import type { Invocation, Program } from '../core/invocation.ts';
import { among, type Options, parseOptions } from '../core/options.ts';
import { isLocal } from '../core/places.ts';
import { asGlob, downloaded, isSecret } from '../core/words.ts';
import { isFolder, lastPart } from './cp.ts';
import { holdsSecret } from './curl.ts';

export const ssh: Program = (call) => {
  const valued = '-b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w';
  const [host, ...rest] = parseOptions(call.args, valued, true).operands;
  if (host === undefined) return;
  const words = parseOptions(rest, valued, true).operands;
  call.effect('remote.run', `${host} ${words.join(' ')}`.trim().slice(0, 200));
  if ([call.setting.stdin, ...words].some(isSecret)) call.effect('secrets.send', `a secret to ${host}`);
  call.on(host).run(words.length > 0 ? ['eval', ...words] : ['sh']);
};

/** An ad hoc command, which runs on every host that the pattern matches. */
export const ansible: Program = (call) => {
  const options = parseOptions(call.args, '-m --module-name -a --args -i -u -e -l');
  const [hosts = 'all'] = options.operands;
  const [module = 'command'] = options.values('-m', '--module-name');
  const [text = ''] = options.values('-a', '--args');
  if (options.has('-C', '--check', '--list-hosts', '--version', '--help')) return;
  call.effect('remote.run', call.line);
  if (/(command|shell|raw)$/.test(module)) call.on(hosts).run(['eval', text]);
  else if (text.includes('state=absent')) call.effect('cloud.delete', call.line);
};

const hostOf = (word: string): string | undefined => /^(?![a-z]:[\\/])([^/:]+):/i.exec(word)?.[1];

/** With `--delete`, whatever the source lacks goes from the destination. */
function mirror(call: Invocation, options: Options, source: string, target: string): void {
  const host = hostOf(target);
  const folder = /\/\.?$|^\.$/.test(source) ? target : `${target}/${lastPart(source)}`;
  if (host !== undefined) return call.on(host).deletes(folder.slice(host.length + 1) || '~', true);
  const spared = options.values('--exclude').some((pattern) => pattern.includes('.git'));
  call.deletes(spared ? `${folder}/${asGlob('*')}` : folder, true);
}

/** `scp` and `rsync`. */
export const transfer: Program = (call) => {
  const rsync = call.name === 'rsync';
  const options = parseOptions(
    call.args,
    rsync ? '-e --rsh --exclude --include -f --filter --exclude-from --files-from' : '-i -P -o -F -J -l -c -S',
  );
  const sources = options.operands.slice(0, -1);
  const target = options.operands.at(-1);
  if (target === undefined || (rsync && options.has('-n', '--dry-run', '--list-only'))) return;
  const outward = hostOf(target) !== undefined;
  for (const source of sources) {
    if (outward) call.effect('remote.copy', `${source} to ${target}`);
    else if (hostOf(source) !== undefined) call.effect('http.read', source);
    if (outward && hostOf(source) === undefined && holdsSecret(call, source))
      call.effect('secrets.send', `${source} to ${target}`);
    const into = isFolder(call, target) && !source.endsWith('/');
    const from = hostOf(source) === undefined && isFolder(call, source) ? (call.path(source) ?? undefined) : undefined;
    if (!outward)
      call.fileEffect('files.write', into ? `${target}/${lastPart(source.replace(/^[^/]*:/, ''))}` : target, 'write', {
        from,
      });
    if (call.args.some((arg) => /^--del(ete(-\w+)?)?$/.test(arg))) mirror(call, options, source, target);
    if (options.has('--remove-source-files') && hostOf(source) === undefined)
      call.fileEffect('files.delete', source, 'delete', { fate: 'moved', recursive: true });
  }
};

/** Programs that pass their input to another machine. */
export const SOCKETS = 'nc ncat netcat socat telnet ftp sftp mail mailx sendmail mutt';

export const socket: Program = (call) => {
  const { name, args } = call;
  if (args.some((arg) => isLocal(arg.replace(/^tcp\d?:/i, ''))) || args.some((arg) => /^-\w*z/.test(arg))) return;
  const runs = among(name, 'nc ncat netcat')
    ? args.some((arg) => /^(-\w*[ec]|--(sh-)?exec)$/.test(arg))
    : args.some((arg) => /^(exec|system):/i.test(arg));
  if (runs) return call.effect('remote.shell', call.line);
  const attached = args.map((arg) => arg.replace(/^(file|open):/i, '')).filter((_, index) => args[index - 1] !== '-i');
  if (['-', ...attached].some((file) => holdsSecret(call, file))) call.effect('secrets.send', call.line);
  else if (call.setting.stdin !== null) call.effect('remote.copy', call.line);
  call.output = downloaded();
};
