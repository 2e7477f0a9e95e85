import type { Invocation } from '../core/invocation.ts';
import { among } from '../core/options.ts';
import { asGlob, asSource, isKnown, secret } from '../core/words.ts';
import { argumentsAt, type Code, evaluate, readCode } from './code.ts';
import { followHttpDeletes, followSdkDeletes } from './code-http.ts';
import { runSql } from './databases.ts';

const SHELLS_OUT =
  /\b(?:system|popen|Popen|exec|exec[lv]p?e?|script|execSync|execFile|execFileSync|execa\w*|spawn|spawnSync|shell_exec|passthru|getoutput|check_call|check_output|execute|(?:subprocess|sp|§\d+\))\.(?:run|call)|(?<![.\w])run)\b\s*(?:\(\s*)?(?=[[§\w])/g;
const DELETES =
  /\b(rmtree|rm_rf|rm_r|remove_dir|remove_entry\w*|remove_tree|removedirs|rimraf(?:\.sync|Sync)?|rmSync|rmdirSync|removeSync|emptyDirSync|unlinkSync|unlink|(?:os|Deno|fse?|§\d+\))\.remove|(?:fsp?|promises|FileUtils|§\d+\))\.rm(?:dir|_f)?|File\.delete|(?<![.\w])rm(?=\s*\())\b\s*\(?\s*/g;
const WRITES =
  /\b(?:writeFile(?:Sync)?|appendFile(?:Sync)?|writeTextFile(?:Sync)?|file_put_contents|File\.write|open(?=\s*\([^()]*,\s*(?:mode\s*=\s*)?§(\d+)))\s*\(\s*/g;
const PURE_MODULES =
  'json sys re math datetime time collections itertools functools textwrap string base64 hashlib statistics pprint yaml csv uuid random';
const IMPURE =
  /\b(open|exec|eval|compile|getattr|__\w+__|require|import|process\.(?!version|platform|arch|env|argv|stdout)|Deno|Bun|fetch|fs|os|child_process)\b/;

function shellOut(code: Code, args: string[]): void {
  const words = args
    .filter((arg) => !/^(\w+\s*=|\{|\(|function)/.test(arg))
    .flatMap((arg) => (arg.startsWith('[') ? argumentsAt({ ...code, text: arg.slice(1) }, 0) : [arg]))
    .map((arg) => evaluate(code, arg));
  // `execvp` and its kin take the program's name twice.
  if (words[0] === words[1]) words.shift();
  const [first = ''] = words;
  const call = args.some((arg) => /\bcwd\b/.test(arg)) ? code.call.with({ cwd: null }) : code.call;
  if (/^\s*(drop|truncate|delete from|alter)\s/i.test(first)) {
    if (!code.strings.includes(':memory:')) runSql(call, [first]);
  } else if (/^[\w./~]/.test(first)) {
    if (words.length > 1 && !first.includes(' ')) call.with({ stdin: '' }).run(words);
    else call.with({ stdin: '' }).script(asSource(first));
  }
}

/** The call as seen from the folder that the code has last changed to, if that is known. */
function callAt(code: Code, position: number): Invocation {
  const start = code.text.lastIndexOf('chdir(', position);
  const folder = start === -1 ? undefined : evaluate(code, argumentsAt(code, start + 'chdir('.length)[0] ?? '');
  return code.call.within(folder !== undefined && isKnown(folder) ? folder : undefined);
}

function deletes(code: Code, match: RegExpExecArray): void {
  const { text } = code;
  const name = match[1] ?? '';
  const [first = '', ...rest] = argumentsAt(code, match.index + match[0].length);
  const receiver = /(Path\([^()]*\)|\w+)\.$/.exec(text.slice(Math.max(0, match.index - 80), match.index))?.[1];
  const subject = name === 'unlink' && (first === '' || first.includes('=')) ? receiver : first;
  const mentioned = !match[0].includes('(') && !/^([§$]|Dir\.|ENV|glob\b)/.test(first);
  if (!subject || mentioned) return;
  const recursive = /tree|rm_r|dirs?$|entry|rimraf|removeSync|emptyDir/.test(name) || rest.join().includes('recursive');
  const path = evaluate(code, subject);
  callAt(code, match.index).deletes(name.startsWith('rimraf') ? asGlob(path) : path, recursive);
}

/** Whether the code can only compute and print: it imports nothing that reaches a file or a process. */
function isPure({ call, text }: Code): boolean {
  const modules = /\b(?:from\s+(\w+)\s+import\s+[\w, ]+|import\s+([\w, ]+))/g;
  const rest = text.replace(modules, (whole, from?: string, list?: string) =>
    (from ?? list ?? '').split(',').every((name) => among(name.trim(), PURE_MODULES)) ? '' : whole,
  );
  return /^(python|node)/.test(call.name) && !IMPURE.test(rest);
}

/**
 * Finds the commands, deletes and writes in a program's text. It is a search for well-known calls, not an interpreter.
 * `inline` code was written for this one run. An application's file has requests that this run never makes.
 */
export function followCode(call: Invocation, source: string, inline: boolean): void {
  const code = readCode(
    call,
    asSource(source)
      .slice(0, 200_000)
      .replace(/(?:\bqx|%x)[({]([^)}]{0,2000})[)}]/g, '`$1`'),
  );
  const { text, strings } = code;
  if (isKnown(source) && isPure(code)) return;
  call.opaque();
  for (const match of text.matchAll(SHELLS_OUT)) shellOut(code, argumentsAt(code, match.index + match[0].length));
  for (const match of text.matchAll(DELETES)) deletes(code, match);
  if (inline) {
    followHttpDeletes(code);
    followSdkDeletes(code);
  }
  for (const match of text.matchAll(WRITES)) {
    const path = evaluate(code, argumentsAt(code, match.index + match[0].length)[0] ?? '');
    const writes = match[1] === undefined || /^([wax]|r.?\+)[bt+]*$/.test(strings[Number(match[1])] ?? '');
    if (writes && isKnown(path)) call.writes(path);
  }
  for (const [, path = ''] of text.matchAll(/(Path\([^()]*\))\.write_(?:text|bytes)\b/g))
    if (isKnown(evaluate(code, path))) call.writes(evaluate(code, path));
  const key =
    call.setting.via === undefined && /\b(open|read\w*)\b/.test(text)
      ? strings.find((word) => call.namesSecret(word))
      : undefined;
  if (key === undefined) return;
  call.effect(
    /\b(requests\.(post|put)|urlopen|fetch|socket|https?\.request)\b/.test(text) &&
      /\b(data|body|files|send\w*)\b/.test(text)
      ? 'secrets.send'
      : 'secrets.read',
    key,
  );
  call.output = secret();
}
