// What the hook costs on its commonest calls, beside cc-safety-net.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installTools } from '../../scripts/install-tools.mjs';
import { compare, event, hookOf, PROJECT, toolEvent, workbench } from '../measure.mjs';

const silent = ({ status, stdout, stderr }) => status === 0 && stdout + stderr === '';
const lines = (make) => Array.from({ length: 200 }, (_, index) => `${make(index)}\n`).join('');
const source = (n) => lines((index) => `export const value${index} = ${index === 100 ? n : index};`);
const notes = (n) => lines((index) => `Line ${index === 100 ? n : index} of the notes.`);
/** A module of 500 lines, in which one function's body differs for each `n`. */
const functions = (n) =>
  Array.from(
    { length: 50 },
    (_, index) => `export function price${index}(items: number[], limit: number): number {
  let total = ${index === 25 ? n : 0};
  for (const item of items) {
    if (item > limit) break;
    total += item % 2 === 0 ? item : -item;
  }
  const rounded = Math.round(total * 100) / 100;
  return rounded;
}

`,
  ).join('');
const USERS = 20;

export default function hook({ rounds = 60 }) {
  installTools(join(PROJECT, 'bench'));
  const bench = workbench();
  const files = {
    'src/a.ts': source(0),
    'src/price.ts': functions(0),
    ...Object.fromEntries(
      Array.from({ length: USERS }, (_, n) => [
        `src/user${n}.ts`,
        `import { price25 } from './price';\nexport const total${n} = price25([], ${n});\n`,
      ]),
    ),
    'docs/notes.md': notes(0),
    'bounds.json': JSON.stringify({ editable_paths: ['src/', 'docs/**'], forbidden_areas: ['migrations/'] }),
    '.gate/config.json': JSON.stringify({ criticality: { C3: ['src/auth/**'] } }),
  };
  const guard = bench.repository('guard', files);
  const strict = bench.repository('strict', files, ['--mode', 'strict']);
  const call = (root, input) => bench.must(root, [process.execPath, ...hookOf(root)], input);
  for (const root of [guard, strict]) call(root, event(root, 'SessionStart'));

  const status = (name) => () => toolEvent(guard, name, 'Bash', { command: 'git status' });
  /** A Write of new bytes each round: it is let through, lands and is settled, as in a real session. */
  function write(root, path, content) {
    const made = (name) => (round) =>
      toolEvent(
        root,
        name,
        'Write',
        { file_path: join(root, path), content: content(round + 1000) },
        `${path}${round}`,
      );
    const land = (round) => writeFileSync(join(root, path), content(round + 1000));
    return { cwd: root, args: hookOf(root), check: silent, pre: made('PreToolUse'), post: made('PostToolUse'), land };
  }
  const timedPre = (w) => ({ ...w, input: w.pre, after: (round) => [w.land(round), call(w.cwd, w.post(round))] });
  const timedPost = (w) => ({ ...w, input: w.post, before: (round) => [call(w.cwd, w.pre(round)), w.land(round)] });
  const approve = (round) =>
    bench.gate(
      strict,
      ['assess', '-'],
      JSON.stringify({ files: [{ path: 'src/a.ts', content: source(round + 1000) }] }),
    );
  const assessed = ({ status }) => {
    const ledger = readFileSync(join(guard, '.git', 'gate', 'ledger.jsonl'), 'utf8');
    return status === 0 && ledger.slice(ledger.lastIndexOf('"type":"assessment"')).includes(`"fan_in":${USERS}`);
  };
  const prose = write(guard, 'docs/notes.md', notes);
  const matched = write(strict, 'src/a.ts', source);
  const typed = { ...write(guard, 'src/price.ts', functions), check: assessed };
  const rival = {
    cwd: guard,
    args: [join(PROJECT, 'bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js'), 'hook', '--coding-cli'],
    check: silent,
  };
  const ours = { cwd: guard, args: hookOf(guard), check: silent };
  const later = (w) => ({
    ...w,
    pre: (round) => w.pre(round + 500),
    post: (round) => w.post(round + 500),
    land: (round) => w.land(round + 500),
  });
  const approvedPost = timedPost(later(matched));

  /** Each is a tool call: gate before it, gate after it, and cc-safety-net, which has no hook after one. */
  const calls = {
    'a read-only command': [
      { ...ours, input: status('PreToolUse'), target: 1.65, maxMb: 60 },
      { ...ours, input: status('PostToolUse'), target: 1.2 },
      { ...rival, input: status('PreToolUse') },
    ],
    'a hash match': [
      { ...timedPre(matched), before: approve, target: 1.8, maxMb: 60 },
      { ...approvedPost, before: (round) => [approve(round + 500), approvedPost.before(round)] },
      { ...rival, cwd: strict, input: matched.pre },
    ],
    'a write of a non-source file': [
      { ...timedPre(prose), target: 2, maxMb: 60 },
      timedPost(later(prose)),
      { ...rival, input: prose.pre },
    ],
    'an assessed TypeScript edit': [
      { ...timedPre(typed), target: 3.4, maxMb: 100 },
      timedPost({ ...later(typed), check: silent }),
      { ...rival, input: typed.pre },
    ],
  };
  const named = Object.entries(calls).flatMap(([name, cases]) => cases.map((one) => ({ ...one, name })));
  const [empty, ...rows] = compare(bench, named, Number(rounds));
  console.log(`An empty Node script takes ${empty.ms.toFixed(0)} ms and ${empty.mb.toFixed(0)} MB.\n`);
  const cell = ({ ratio, target, missed }) =>
    `${ratio.toFixed(2)}x${target ? ` (${target}x${missed ? ', MISSED' : ''})` : ''}`;
  console.log(
    '| Tool call | Before (target) | After | Both | Memory | cc-safety-net |\n| --- | ---: | ---: | ---: | ---: | ---: |',
  );
  for (const name of Object.keys(calls)) {
    const [before, after, theirs] = rows.filter((row) => row.name === name);
    const [both, mb] = [before.ratio + after.ratio, Math.max(before.mb, after.mb)];
    console.log(
      `| ${name} | ${cell(before)} | ${cell(after)} | ${both.toFixed(2)}x | ${mb.toFixed(0)} MB | ${cell(theirs)} |`,
    );
  }
  if (rows.some(({ missed }) => missed)) process.exitCode = 1;
}
