import { spend, TooMuch } from '../core/budget.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import {
  MAX_DEPTH,
  NESTED_TOO_DEEPLY,
  normalised,
  type Reader,
  splitAt,
  wordValue,
} from '../core/powershell-syntax.ts';
import { followFile } from '../core/script-file.ts';
import { leaveUnread } from '../core/unread.ts';
import { asSource, BREAK, derived, isManyProcesses, plain, unknown } from '../core/words.ts';
import { cmdlet, windowsPath } from './cmdlets.ts';
import { request } from './curl.ts';
import { runsDownload } from './sh.ts';

interface Session {
  call: Invocation;
  variables: Map<string, string>;
  depth: number;
}

/** The values that Windows gives its folder variables, under their lower-case names. */
export function windowsVariable({ classifier }: Invocation, name: string): string | undefined {
  const { home } = classifier.surroundings;
  if (among(name, 'home userprofile homepath')) return home;
  if (among(name, 'temp tmp')) return process.env.TEMP ?? '/tmp';
  if (among(name, 'appdata localappdata')) return `${home}/AppData/${name === 'appdata' ? 'Roaming' : 'Local'}`;
  if (among(name, 'systemroot windir')) return 'C:/Windows';
  return name === 'systemdrive' ? 'C:' : name === 'programfiles' ? 'C:/Program Files' : undefined;
}

function readerOf(session: Session, input: string | null): Reader {
  return {
    variable(name) {
      if (name === '_' || name === 'psitem') return input ?? session.variables.get('_');
      if (name === 'pwd') return session.call.setting.cwd ?? undefined;
      if (among(name, 'true false null')) return `$${name}`;
      spend(session.call.classifier, 0, session.variables.get(name)?.length);
      return session.variables.get(name) ?? windowsVariable(session.call, name.replace(/^env:/, ''));
    },
    nested(script, isBlock) {
      if (input !== null) session.variables.set('_', input);
      const output = runScript(session, script);
      return isBlock || output === undefined ? unknown('$VALUE') : output.trimEnd();
    },
  };
}

function runCommand(session: Session, text: string, stdin: string | null): string | undefined {
  const reader = readerOf(session, stdin);
  const call = session.call.with({ stdin, text });
  const tokens = splitAt(text.replace(/^[&.]\s+|^&/, ''), /^[\s,]/);
  const words: string[] = [];
  const outlets: [file: string, append: boolean][] = [];
  for (let index = 0; index < tokens.length; index++) {
    const [, arrow, rest] = /^[\d*]?(>>?)(.*)/s.exec(tokens[index] ?? '') ?? [];
    const value = wordValue(arrow ? rest || (tokens[++index] ?? '') : (tokens[index] ?? ''), reader);
    if (!arrow) words.push(...value.split(BREAK));
    else if (!/^(&\d|\$null|nul)$/i.test(value)) outlets.push([value, arrow === '>>']);
  }
  for (const [file, append] of outlets) call.writes(windowsPath(call, file), append ? undefined : 'replaced');
  const [name = '', ...args] = words;
  const dotnet = /^\[(?:System\.)?IO\.(Directory|File)\]::Delete\(([^,)]*)/i.exec(text);
  if (dotnet) call.deletes(windowsPath(call, wordValue(dotnet[2] ?? '', reader)), /^d/i.test(dotnet[1] ?? ''));
  if (/^["'$@([\d{]/.test(text)) {
    if (/\.Kill\(/i.test(text) && isManyProcesses(name)) call.effect('system.kill-all', text);
    if (/::|\.\w+\(/.test(text)) call.opaque();
    return words.join(BREAK);
  }
  const lower = name.toLowerCase().replace(/^microsoft\.[\w.]+\\/, '');
  if (among(lower, 'cd chdir sl set-location push-location pushd')) {
    session.call = session.call.within(windowsPath(call, args.find((arg) => !arg.startsWith('-')) ?? '~'));
  } else if (among(lower, 'iex invoke-expression')) {
    const code = args.find((arg) => !arg.startsWith('-')) ?? stdin ?? '';
    if (!runsDownload(call, code)) runScript(session, normalised(asSource(code)));
  } else if (!/^(if|else|elseif|foreach|for|while|try|catch|finally|function|switch|do|param)\b(?!-)/i.test(text)) {
    call.classifier.result.links++;
    if (!cmdlet(call, lower, args))
      call.run([name, ...args.map((arg) => (/^[.~\w:]+\\/.test(arg) ? windowsPath(call, arg) : arg))]);
  }
  return call.output ?? derived('$INPUT', stdin);
}

function runScript(session: Session, script: string): string | undefined {
  if (++session.depth > MAX_DEPTH) throw new TooMuch(NESTED_TOO_DEEPLY);
  spend(session.call.classifier, 1, script.length);
  let output: string | undefined;
  for (const statement of splitAt(script, /^([;\n]|&&|\|\|)/)) {
    const [, name, value = statement] = /^\$([\w:]+)\s*(?:=|\sin\s)\s*(.*)/s.exec(statement) ?? [];
    output = splitAt(value, /^\|/).reduce<string | undefined>((input, text, index) => {
      try {
        return runCommand(session, text, index === 0 ? null : (input ?? unknown('$INPUT')));
      } catch (error) {
        leaveUnread(session.call.classifier, { ...session.call.setting, text }, error);
        return undefined;
      }
    }, undefined);
    if (name) session.variables.set(name.toLowerCase(), output ?? unknown(`$${name}`));
  }
  session.depth--;
  return output;
}

function runText(call: Invocation, script: string): void {
  if (runsDownload(call, script)) return;
  // .NET's clients and splatted parameters name the method away from the address.
  if (
    call.setting.via === undefined &&
    /\.DeleteAsync\(|HttpMethod\]::Delete|\bMethod\s*=\s*["']delete["']/i.test(script)
  )
    for (const url of script.match(/https?:\/\/[^\s"')]+/g) ?? [unknown('an address that the script works out')])
      request(call.with({}), 'DELETE', url, { texts: [], files: [] });
  // One exit status says little about the parts of a script.
  const link = { ...call.setting.link, decisive: call.setting.link.decisive && !/[;\n|]/.test(script) };
  runScript({ call: call.with({ link }), variables: new Map(), depth: 0 }, normalised(plain(script)));
}

export const powershell: Program = (call) => {
  const { args } = call;
  const flag = (full: string, shortest: number): number =>
    args.findIndex((arg) => /^[-/]/.test(arg) && arg.length > shortest && full.startsWith(arg.slice(1).toLowerCase()));
  const [command, file] = [flag('command', 1), flag('file', 1)];
  const encoded = Math.max(flag('encodedcommand', 1), args.indexOf('-ec'));
  const bare = args.findIndex((arg, index) => !arg.startsWith('-') && !/^-(ex|ep|w)/i.test(args[index - 1] ?? ''));
  if (command !== -1 && args[command + 1] !== '-') runText(call, args.slice(command + 1).join(' '));
  else if (encoded !== -1) runText(call, Buffer.from(args[encoded + 1] ?? '', 'base64').toString('utf16le'));
  else if (file !== -1 || /\.ps1$/i.test(args[bare] ?? ''))
    followFile(call, windowsPath(call, args[bare] ?? ''), runText);
  else if (bare !== -1) runText(call, args.slice(bare).join(' '));
  else if (call.setting.stdin !== null) runText(call, call.setting.stdin);
  else if (flag('version', 1) === -1) call.run(['sh']);
};
