import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { asGlob, plain } from '../core/words.ts';

/** Patterns that cover at least what a search finds. With no test at all, it finds the folders themselves. */
function patterns(folders: string[], names: string[], narrowed: boolean, depth: number): string[] {
  const roots = folders.length > 0 ? folders : ['.'];
  if (names.length === 0 && !narrowed && depth > 1) return roots;
  const middle = depth <= 1 ? '' : asGlob('**/');
  const ends = names.length > 0 ? names : ['*'];
  return roots.flatMap((root) => ends.map((name) => `${root.replace(/\/$/, '')}/${middle}${asGlob(plain(name))}`));
}

/** Unlike a shell's wildcard, `find` goes into `.git`, unless a test keeps it out. */
function noteSearch(call: Invocation, paths: string[], tests: string[], depth: number, spared: string[]): void {
  const type = tests.includes('-type') ? tests[tests.indexOf('-type') + 1] : undefined;
  const keptOut = spared.some((pattern) => /(^|[/*])\.(git\/?\*?|\*)(\/\*)?$/.test(plain(pattern)));
  const aimed = (test: string, index: number): boolean => test === '-path' && /\.git\b/.test(tests[index + 1] ?? '');
  const sure = !tests
    .filter((test, index) => !aimed(test, index))
    .some((test) => /^(!|-(?!(i?name|type|m(ax|in)depth|depth|xdev|mount|print0?|prune|or?)$)[a-z])/.test(test));
  const folders = type === undefined || tests.includes('-o') ? undefined : type === 'd';
  for (const path of paths.flatMap((word) => call.path(word) ?? [])) {
    if (keptOut || /^[^fd]$/.test(type ?? '')) call.classifier.searches.delete(path);
    else call.classifier.searches.set(path, { depth, folders, sure });
  }
}

function found(call: Invocation): string[] {
  const { args } = call;
  const firstTest = args.findIndex((arg) => /^(-\w{2,}|[(!])/.test(arg));
  const folders = args.slice(0, firstTest === -1 ? undefined : firstTest).filter((arg) => !arg.startsWith('-'));
  const action = args.findLastIndex((arg) => /^-(exec|ok|delete)/.test(arg));
  const tests = firstTest === -1 ? [] : args.slice(firstTest, action === -1 ? undefined : action);
  const negated = (index: number): boolean =>
    among(tests[index - 1], '! -not') ||
    among(tests[index - 2], '! -not') ||
    (tests[index + 2] === '-prune' && tests[index + 3] === '-o');
  const names = tests.flatMap((test, index) => {
    const value = tests[index + 1] ?? '*';
    if (negated(index) || !among(test, '-name -iname -path -ipath')) return [];
    return [test.endsWith('name') ? value : value.replace(/^(\.|\*)\//, '')];
  });
  const narrowed = tests.some((test) => /^-(?!depth|xdev|mount|print|maxdepth)\w/.test(test));
  const depth = tests.includes('-maxdepth') ? Number(tests[tests.indexOf('-maxdepth') + 1]) : Number.POSITIVE_INFINITY;
  const paths = patterns(folders, names, narrowed, depth);
  const spared = tests.filter((_, index) => index > 0 && negated(index - 1));
  const pruned = tests.slice(0, Math.max(0, tests.lastIndexOf('-prune')));
  noteSearch(call, paths, tests, depth, [...spared, ...(tests.includes('-o') ? pruned : [])]);
  return paths;
}

function runOn(call: Invocation, words: string[], paths: string[]): void {
  for (const path of paths) call.run(words.map((word) => word.replaceAll('{}', () => path)));
}

export const find: Program = (call) => {
  const { args } = call;
  const paths = found(call);
  const onlyEmpty = args.includes('-empty') && !args.some((arg) => among(arg, '-o -or ! -not'));
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    if (/^-(i?name|i?path|i?regex|printf)$/.test(arg)) index++;
    if (arg === '-delete' && onlyEmpty) {
      call.effect('files.delete', 'empty files');
      call.reach('anywhere');
    } else if (arg === '-delete') for (const path of paths) call.deletes(path, true);
    if (/^-f(print[0f]?|ls)$/.test(arg)) call.writes(args[index + 1] ?? '', 'replaced');
    if (!/^-(exec|ok)(dir)?$/.test(arg)) continue;
    const rest = args.slice(index + 1);
    const end = rest.findIndex((word) => word === ';' || word === '+');
    runOn(call, rest.slice(0, end === -1 ? undefined : end), paths);
    index += end === -1 ? rest.length : end;
  }
  if (!args.some((arg) => /^-(exec|ok|printf|ls)/.test(arg))) call.output = `${paths.join('\n')}\n`;
};

export const fd: Program = (call) => {
  const action = call.args.findIndex((arg) => among(arg, '-x -X --exec --exec-batch'));
  if (action === -1) return;
  const options = parseOptions(call.args.slice(0, action), '-e --extension -t --type -d --max-depth -E --exclude');
  const [pattern = '', ...folders] = options.operands;
  const stem = /^[\w-]+$/.test(pattern) ? `*${pattern}*` : '*';
  const extensions = options.values('-e', '--extension').map((extension) => `*.${extension}`);
  const words = call.args.slice(action + 1);
  const paths = patterns(folders, extensions.length > 0 ? extensions : [stem], true, Number.POSITIVE_INFINITY);
  if (options.has('-H', '--hidden', '-u', '--unrestricted'))
    noteSearch(call, paths, ['-regex'], Number.POSITIVE_INFINITY, options.values('-E', '--exclude'));
  runOn(call, words.some((word) => word.includes('{}')) ? words : [...words, '{}'], paths);
};
