import { basename, dirname } from 'node:path';
import { spend } from '../core/budget.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { derived, isExact, isGlob, isKnown, isManyProcesses, isSecret, plain, secret } from '../core/words.ts';
import { narrowProcesses } from './processes.ts';

/** Programs and builtins that show no file's content, and change no file that git could track. */
export const INERT = `[ false test ls wc file stat du df tree which whereis type date sleep seq expr cal bc md5 md5sum sha1sum \
sha256sum sha512sum shasum cksum whoami id groups uname arch hostname pstree top nproc free uptime man tldr export \
declare typeset local readonly set shopt setopt shift exit return wait break continue mkdir umask ulimit hash jobs tput tty \
locale getconf getent lsblk blkid findmnt lscpu netstat ss dig nslookup host ping sw_vers cloc tokei shellcheck yes clear let \
getopts unalias uuidgen cmp who`;

/** Programs that print what they are given, or part of it. */
export const FILTERS = `cat bat head tail grep egrep fgrep rg ag ack sort uniq cut tr nl tac rev paste comm join column fold \
fmt expand diff jq less more od hexdump xxd strings base64 base32 zcat zgrep`;

export const inert: Program = (call) => {
  // A name that is looked up leaves the machine.
  if (among(call.name, 'dig nslookup host ping') && call.args.some(isSecret)) call.effect('secrets.send', call.name);
};

const SEARCH_VALUED = '-e --regexp -f --file -g --glob -t --type -A -B -C -m --include --exclude --exclude-dir';

function filesOf({ name, args }: Invocation): string[] {
  if (name === 'tr') return [];
  if (name === 'jq') return parseOptions(args).operands.slice(1);
  if (!/grep$|^(rg|ag|ack)$/.test(name))
    return parseOptions(args, name === 'cat' ? '' : '-n -c -o --output -k').operands;
  const options = parseOptions(args, SEARCH_VALUED);
  if (options.has('-l', '-L', '-c', '-q', '--files', '--count', '--quiet')) return [];
  return options.operands.slice(options.has('-e', '--regexp', '-f', '--file') ? 0 : 1);
}

/** The patterns that a filter keeps lines by. The first or last line alone is as particular as any pattern. */
function searchedFor({ name, args }: Invocation): string[] {
  if (among(name, 'head tail')) return args.some((arg) => /^(-n)?-?1$/.test(arg)) ? [name] : [];
  const options = parseOptions(args, SEARCH_VALUED);
  if (!/grep$|^(rg|ag|ack)$/.test(name) || options.has('-v', '--invert-match', '-o')) return [];
  return options.has('-e', '--regexp') ? options.values('-e', '--regexp') : options.operands.slice(0, 1);
}

/** The ways in which a command is commonly hidden in plain sight. */
function decoded({ name, args }: Invocation, text: string): string | undefined {
  if (name === 'rev') return text.replace(/.+/g, (line) => [...line].reverse().join(''));
  if (name === 'base64' && args.some((arg) => /^(-\w*[dD]|--decode)/.test(arg)))
    return Buffer.from(text, 'base64').toString();
  if (name === 'xxd' && /r/.test(args.join('')) && /p/.test(args.join('')))
    return Buffer.from(text.replace(/\s/g, ''), 'hex').toString();
  return undefined;
}

export const filter: Program = (call) => {
  const { name, args, setting } = call;
  const files = filesOf(call);
  const [, second] = files;
  if (name === 'sort' || name === 'base64')
    for (const file of parseOptions(args, '-o --output -k -t').values('-o', '--output')) call.writes(file, 'replaced');
  if (name === 'uniq' && second !== undefined && !/^\d+$/.test(files[0] ?? '')) call.writes(second, 'replaced');
  if (name === 'xxd' && second !== undefined && args.includes('-r')) call.writes(second, 'replaced');
  if (name === 'rg' && args.some((arg) => /^--pre(=|$)/.test(arg))) call.opaque();

  const read = (file: string): string | null | undefined =>
    file === '-' ? setting.stdin : file === '/dev/null' ? '' : call.reads(file);
  const inputs = files.length > 0 ? files.map(read) : [setting.stdin];
  const [input] = inputs;
  call.output = derived(`<${files.length === 1 && name === 'cat' ? files[0] : '$INPUT'}`, ...inputs.slice(0, 100));
  if (isManyProcesses(input)) narrowProcesses(call, searchedFor(call));
  if (typeof input !== 'string' || inputs.length > 1 || !isKnown(input)) return;
  if (name === 'cat' && files.length > 0) call.classifier.guesses++;
  // A choice among the names that a pattern matches is still within that pattern.
  const same = name === 'cat' ? args.length === files.length : isGlob(input) && among(name, 'sort uniq head tail grep');
  if (same && name !== 'cat' && name !== 'sort')
    for (const search of call.classifier.searches.values()) search.sure = false;
  call.output = same ? input : (decoded(call, input) ?? call.output);
};

function unescaped(text: string): string {
  const named: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };
  return text.replace(/\\(x[0-9a-fA-F]{1,2}|0?[0-7]{1,3}|.)/gs, (whole, code: string) => {
    if (!/^(x.|[0-7])/.test(code)) return named[code] ?? whole;
    return String.fromCharCode(Number.parseInt(code.replace('x', ''), code[0] === 'x' ? 16 : 8) || 10);
  });
}

function printf(call: Invocation): string | undefined {
  const [format = '', ...values] = call.args[0] === '--' ? call.args.slice(1) : call.args;
  if (format.startsWith('-') || /%[^sb%]/.test(format.replaceAll('%%', ''))) return undefined;
  if (/\\[^ntr\\]|%b/.test(format.replaceAll('\\\\', ''))) call.classifier.guesses++;
  const pattern = unescaped(format);
  let [output, used] = ['', 0];
  do {
    spend(call.classifier, 0, pattern.length);
    output += pattern.replace(/%([sb%])/g, (_, kind) => (kind === '%' ? '%' : (values[used++] ?? '')));
  } while (used > 0 && used < values.length);
  return output;
}

function echo(call: Invocation): string {
  const start = call.args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = call.args.slice(0, start === -1 ? undefined : start).join('');
  const text = start === -1 ? '' : call.args.slice(start).join(' ');
  // Shells differ on whether echo reads backslashes.
  if (text.includes('\\') || call.args[0] === '-') call.classifier.guesses++;
  return (flags.includes('e') ? unescaped(text) : text) + (flags.includes('n') ? '' : '\n');
}

const SECRET_NAME = /^(\w*_)?(TOKEN|SECRET|PASSWORD|API_KEY|SECRET_KEY|ACCESS_KEY|PRIVATE_KEY)$/;

/** Programs whose output people substitute into paths and commands. */
export const PRINTERS = ': true echo print printf pwd mktemp basename dirname realpath readlink printenv';

export const printer: Program = (call) => {
  const { name, args, setting } = call;
  const operand = args.find((arg) => !arg.startsWith('-'));
  if (name === ':' || name === 'true') call.output = '';
  else if (name === 'echo') call.output = echo(call);
  else if (name === 'print') call.output = derived('$INPUT', ...args);
  else if (name === 'printf') call.output = printf(call);
  else if (name === 'pwd') call.output = setting.cwd ?? undefined;
  else if (name === 'mktemp') {
    const inTemp = operand === undefined || args.some((arg) => /^-\w*t|^--tmpdir$/.test(arg));
    call.output = inTemp ? '/tmp/tmp.XXXXXXXXXX' : args.includes('-p') ? `${operand}/tmp.XXXXXXXXXX` : operand;
  } else if (name === 'printenv') {
    if (operand === undefined || SECRET_NAME.test(operand)) call.output = secret();
  } else if (operand !== undefined && isExact(operand) && args.at(-1) === operand) {
    const whole = name === 'realpath' || args.some((arg) => /^-[fem]$/.test(arg)) ? call.path(operand) : null;
    call.output =
      name === 'dirname' ? dirname(operand) : name === 'basename' ? basename(operand) : (whole ?? undefined);
  }
  if (name === 'echo' || name === 'printf')
    for (const arg of args.filter((word) => !isKnown(word) && !isSecret(word))) {
      const [, variable = ''] = /\$\{?(\w+)\}?$/.exec(plain(arg)) ?? [];
      if (SECRET_NAME.test(variable)) call.effect('secrets.read', `$${variable}`);
    }
};
