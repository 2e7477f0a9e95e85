import { inside } from '../../../base/repo/paths.ts';
import { readBytes } from '../../../base/state/disk.ts';
import type { Effect, ScopeRequest } from '../core/effect.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { isGlob, isKnown, plain } from '../core/words.ts';

/** Many packages have a `cli.cjs`. gate's names its package in its first lines. */
function isAnotherTool(call: Invocation): boolean {
  const path = call.name.endsWith('.cjs') ? call.path(call.word) : null;
  return path !== null && readBytes(path)?.subarray(0, 200).includes('gate-hook') === false;
}

/** The command runs in a scratch copy, so only what it does beyond the project's files is real. */
function stage(call: Invocation, words: string[]): void {
  const { result, surroundings } = call.classifier;
  const { reach, movesBaseline } = result;
  const count = result.effects.length;
  call.run(words.length === 1 ? ['eval', ...words] : words);
  // An absolute path leads out of the copy and back into the project.
  const escapes = words.some((word) => word.includes(surroundings.root));
  const staged = ({ file, unresolved, rule }: Effect): boolean =>
    file ? inside(surroundings.root, file.path) !== null : unresolved === true && rule === 'files.write';
  if (escapes) return;
  const real = result.effects.splice(count).filter((effect) => !staged(effect));
  result.effects.push(...real);
  Object.assign(result, { reach, movesBaseline });
  call.reach('incidental');
}

/** Reads the words after `scope` as the CLI does. The CLI reports what is wrong with them. */
function scopeRequest(words: string[], cwd: string): ScopeRequest | undefined {
  const request: ScopeRequest = { cwd, editable: [], forbidden: [] };
  const rest = words.flatMap((word) => /^(--[\w-]+)=(.*)/s.exec(word)?.slice(1) ?? word).reverse();
  let list = request.editable;
  for (let word = rest.pop(); word !== undefined; word = rest.pop()) {
    if (!word.startsWith('-')) {
      list.push(word);
      continue;
    }
    list = word === '--forbid' ? request.forbidden : request.editable;
    const limit = ({ '--max-files': 'maxFiles', '--max-lines': 'maxLines' } as const)[word];
    if (limit && /^\d+$/.test(rest.at(-1) ?? '')) request[limit] = Number(rest.pop());
    else if (word === '--clear') request.clear = true;
    else if (!among(word, '--forbid --json --')) return undefined;
  }
  return request;
}

/** The call stays open while it runs, which is how `gate scope` knows that an agent ran it. */
function scope(call: Invocation, words: string[]): void {
  if (words.every((word) => word === '--json')) return;
  const cwd = call.path('.');
  call.effect('gate.scope', words.map(plain).join(' '));
  const effect = call.classifier.result.effects.at(-1);
  if (effect && cwd !== null && words.every(isKnown)) effect.scope = scopeRequest(words.map(plain), cwd);
  call.reach('incidental');
}

export const gate: Program = (call) => {
  if (isAnotherTool(call)) return call.reach('anywhere');
  const options = parseOptions(call.args, '--out --md --host');
  const [verb = 'help', argument = '-'] = options.operands;
  const { cwd, stdin } = call.setting;
  if (isKnown(verb) && (call.args[1] === '--help' || call.args[1] === '-h')) return;
  if (verb === 'stage') return stage(call, options.afterDashes ?? call.args.slice(1));
  if (verb === 'scope') return scope(call, call.args.slice(1));
  if (!isKnown(verb) || isGlob(verb) || /^(approve|tui|promote|off|uninstall)$/.test(verb))
    return call.effect('gate.control', `gate ${verb}`);
  if ((verb === 'install' && !options.has('--check')) || (/^(rewind|init)$/.test(verb) && !options.has('--dry-run'))) {
    call.effect('gate.setup', `gate ${verb}`);
    return call.reach('incidental');
  }
  const address = verb === 'dashboard' ? options.values('--host').at(-1) : undefined;
  if (address !== undefined && !/^(localhost|127(\.\d+){3}|::1|\[::1\])$/.test(plain(address)))
    return call.effect('gate.expose', address);
  // The call stays open while it runs, which is how `gate outcome` knows that an agent ran it.
  if (verb === 'outcome') return call.reach('incidental');
  for (const file of options.values('--out', '--md')) if (file !== '-') call.writes(file);
  // What is piped to the server may be a call of its `apply`.
  if (verb === 'mcp') return call.reach('anywhere');
  if (verb !== 'assess' && verb !== 'apply') return;
  if (verb === 'apply') call.effect('gate.apply', argument);
  if (cwd !== null && isKnown(argument)) {
    call.classifier.result.gateCalls.push({
      verb,
      argument: plain(argument),
      cwd,
      stdin: stdin !== null && isKnown(stdin) ? stdin : null,
      deep: options.has('--deep'),
    });
  } else if (verb === 'apply') {
    call.reach('anywhere');
  }
};
