import { substitutedInput } from '../core/expand.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { followFile } from '../core/script-file.ts';
import { asSource, isDownloaded, isKnown } from '../core/words.ts';

/** Whether code is a download, which is then reported. A download of mere arguments is not. */
export function runsDownload(call: Invocation, code: string | null | undefined): boolean {
  if (!isDownloaded(code?.trimStart().slice(0, 3))) return false;
  call.effect('http.run-download', call.name);
  call.opaque();
  return true;
}

function runText(call: Invocation, text: string, args?: string[]): void {
  if (runsDownload(call, text)) return;
  if (!isKnown(text)) call.opaque();
  // Input from a file, as `sh < script` and `cat script | sh` give, is that script.
  const [, file] = isKnown(text) ? [] : (/^<([^$\s]+)$/.exec(asSource(text)) ?? []);
  if (file !== undefined) runFile(call, file, []);
  else if (!/^<?\$INPUT$/.test(asSource(text))) call.script(asSource(text), args);
}

/** Runs a shell script by its path. */
export function runFile(call: Invocation, file: string, args: string[]): void {
  const given = /^(-|\/dev\/stdin)$/.test(file) ? call.setting.stdin : substitutedInput(file);
  if (typeof given === 'string') return runText(call.with({ stdin: '' }), given);
  followFile(call, file, (inner, text) => runText(inner, text, [file, ...args]));
}

export const evaluate: Program = (call) => runText(call, call.args.filter((arg) => arg !== '--').join(' '));

export const source: Program = (call) => {
  const [file = '', ...args] = call.args;
  if (/(^|\/)(activate|nvm\.sh|\.(bash|zsh)rc|\.(bash_)?profile|\.cargo\/env|\.env[\w.]*)$/.test(file)) return;
  runFile(call, file, args);
};

export const sh: Program = (call) => {
  const words = call.args.map((arg) => (/^\+[a-zA-Z]+$/.test(arg) ? arg.replace('+', '-') : arg));
  const options = parseOptions(words, '-o -O --rcfile --init-file', true);
  const [first, ...args] = options.operands;
  const { stdin, remote } = call.setting;
  if (options.has('-n', '--version', '--help')) return;
  if (options.has('-c', '--command')) return runText(call, first ?? '', args);
  if (first !== undefined && !options.has('-s')) return runFile(call, first, args);
  if (stdin !== null) return runText(call.with({ stdin: '' }), stdin, ['sh', ...options.operands]);
  if (!remote) call.effect('shell.interactive', call.name);
  call.opaque();
};
