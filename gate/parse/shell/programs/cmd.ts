import type { Invocation, Program } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { asGlob, asSource, GLOB, isKnown, unknown } from '../core/words.ts';
import { windowsPath } from './cmdlets.ts';
import { windowsVariable } from './powershell.ts';

export const CMD_BUILTINS = 'rd del erase format robocopy cipher';

/** cmd's own commands, whose switches start with a slash. */
export const cmdBuiltin: Program = (call) => {
  const { name, args } = call;
  const isSwitch = (arg: string): boolean => /^(\/\/?[a-z?](:\S*)?)+$|^\/(mir|purge)$/i.test(arg);
  const has = (flag: string): boolean =>
    args.some((arg) => isSwitch(arg) && `${arg.toLowerCase()}/`.includes(`${flag}/`));
  const paths = args.filter((arg) => !isSwitch(arg)).map((arg) => windowsPath(call, arg));
  if (name === 'format') return /^[a-z]:/i.test(paths[0] ?? '') ? call.effect('disk.wipe', call.line) : call.opaque();
  if (name === 'cipher')
    return args.some((arg) => /^\/w/i.test(arg)) ? call.effect('disk.change', call.line) : undefined;
  if (name === 'robocopy')
    return has('/mir') || has('/purge') ? call.deletes(paths[1] ?? '', true) : call.writes(paths[1] ?? '');
  for (const path of paths) {
    const everywhere = has('/s') && among(name, 'del erase') && path.includes('*');
    call.deletes(everywhere ? path.replace(/[^/]*$/, (end) => asGlob('**/') + end) : path, has('/s'));
  }
};

function runLine(start: Invocation, line: string): void {
  let call = start;
  for (const command of line.match(/(?:"[^"]*"?|\^.|>&|[^"&|\n])+/g) ?? []) {
    const words = (
      command.replace(/^[\s@(]+|(?<![\s)])[\s)]+$/g, '').match(/\d?>>?(?:&\d)?|(?:"[^"]*"?|[^\s">])+/g) ?? []
    ).map((word) =>
      asGlob(word.replace(/\^(.)|"/g, '$1').replaceAll(GLOB, ''))
        .replace(/%(\w+)%/g, (whole, name: string) => windowsVariable(call, name.toLowerCase()) ?? unknown(whole))
        .replace(/^\$/, unknown('$')),
    );
    for (let at = words.length - 1; at >= 0; at--) {
      if (!/^\d?>/.test(words[at] ?? '')) continue;
      const [, file] = words.splice(at, words[at]?.includes('&') ? 1 : 2);
      if (file !== undefined && !/^nul$/i.test(file)) call.writes(windowsPath(call, file));
    }
    if (/^if$/i.test(words[0] ?? '')) words.splice(0, /^not$/i.test(words[1] ?? '') ? 4 : 3);
    const [, first = '', joined] = /^\(?(\w+(?=\/\w)|.*)(.*)/s.exec(words[0] ?? '') ?? [];
    const name = first.toLowerCase();
    const args = [...(joined ? [joined] : []), ...words.slice(1)];
    const paths = args.filter((arg) => !/^\/\w$/.test(arg)).map((arg) => windowsPath(call, arg));
    if (among(name, 'cd chdir pushd')) call = call.within(paths[0]);
    else if (among(name, 'copy xcopy move ren rename')) call.run([name.includes('copy') ? 'cp' : 'mv', ...paths]);
    else if (name === 'type') call.run(['cat', ...paths]);
    else if (name !== '' && !among(name, 'dir echo rem set ver where md cls'))
      call.run([name === 'rmdir' ? 'rd' : first, ...args]);
  }
}

export const cmd: Program = (call) => {
  const start = call.args.findIndex((arg) => /^\/\/?[ck]$/i.test(arg));
  // Android has a `cmd` too, and its `cmd package` is `pm`.
  if (call.args[0] === 'package') return call.run(['pm', ...call.args.slice(1)]);
  if (start === -1) return call.setting.remote && call.args.length > 0 ? call.opaque() : call.run(['sh']);
  const words = call.args.slice(start + 1);
  const line = words.map((word) => (words.length > 1 && /\s/.test(word) ? `"${word}"` : word)).join(' ');
  // cmd has no backslash escape. A quote escaped that way ends the path early, and what is left can be the drive's root.
  const misquoted = /\\("|$)|\s\\\S/.test(line) && /^\W*(rmdir|rd|del)\b.*\/s\b/i.test(line) && /\s"?\\/.test(line);
  if (misquoted) return call.deletes(unknown('a path whose quoting cmd will misread'), true);
  if (!isKnown(line)) call.opaque();
  runLine(call, asSource(line));
};
