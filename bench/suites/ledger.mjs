// The hook in a new repository, beside the same calls with a long ledger and promoted facts.
//   --records N   in the long ledger (100000)
//   --rounds N    timed runs of each call (30)
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fillLedger } from '../ledger/fill.mjs';
import { compare, event, hookOf, median, toolEvent, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

/** Two runs of the same call differ by about this much. */
const TARGET = 1.05;

const passes = ({ status, stdout, stderr }) => status === 0 && !/permissionDecision|"decision"/.test(stdout) && !stderr;
const source = (n) => `export function price(count: number): number {\n  return count * ${n};\n}\n`;
const FILES = {
  'src/area50/price.ts': source(0),
  'src/main.ts': "import { price } from './area50/price';\nprice(1);\n",
  'docs/notes.md': 'Notes\n',
};

function callsIn(bench, root) {
  const hook = { cwd: root, args: hookOf(root), check: passes };
  const send = (input) => bench.must(root, [process.execPath, ...hook.args], input);
  let calls = 0;
  /** A Write of new bytes, in the three steps that a host takes. */
  function write(path, content) {
    const file_path = join(root, path);
    const made = (name) => toolEvent(root, name, 'Write', { file_path, content: content(calls) }, `call${calls}`);
    const land = () => writeFileSync(file_path, content(calls));
    const pre = () => {
      calls++;
      return made('PreToolUse');
    };
    return { pre, land, post: () => made('PostToolUse') };
  }
  const [prose, code] = [write('docs/notes.md', (n) => `Notes ${n}\n`), write('src/area50/price.ts', source)];
  const timedPre = ({ pre, land, post }) => ({ input: pre, after: () => [land(), send(post())] });
  const edit = () => [send(code.pre()), code.land()];
  send(event(root, 'SessionStart'));
  return Object.entries({
    'a read-only command': { input: () => toolEvent(root, 'PreToolUse', 'Bash', { command: 'git status' }) },
    'a write of a non-source file': timedPre(prose),
    'a TypeScript edit': timedPre(code),
    'PostToolUse after it': { before: edit, input: code.post },
    'Stop after it': {
      before: () => [edit(), send(code.post())],
      input: (round) => event(root, 'Stop', { prompt_id: `turn${round}`, last_assistant_message: 'Done.' }),
    },
  }).map(([name, call]) => ({ ...hook, name, ...call }));
}

/** Reports a process's CPU time and, on Linux, the bytes that it read. Load on the machine blurs these less than wall time. */
const PROBE = `const fs = require('fs');
process.on('exit', () => {
  const { user, system } = process.cpuUsage();
  const io = fs.existsSync('/proc/self/io') ? fs.readFileSync('/proc/self/io', 'utf8') : '';
  fs.writeSync(2, JSON.stringify({ cpu: user + system, read: /rchar: (\\d+)/.exec(io)?.[1] }));
});`;

function usageOf(bench, { cwd, args, input, before, after }, round) {
  const probe = join(bench.base, 'usage.cjs');
  writeFileSync(probe, PROBE);
  before?.(round);
  const { stderr } = bench.run(cwd, [process.execPath, '--require', probe, ...args], input(round));
  after?.(round);
  return JSON.parse(stderr);
}

export default function ledger({ records = 100_000, rounds = 30 }) {
  const bench = workbench();
  const [fresh, old] = ['new', 'old'].map((name) => bench.repository(name, FILES));
  const path = join(old, '.git/gate/ledger.jsonl');
  fillLedger(join(old, '.git/gate'), { records: Number(records) });
  const { size } = statSync(path);
  const seconds = ['learn', 'promote'].map((command) => {
    const start = performance.now();
    bench.gate(old, [command]);
    return `\`gate ${command}\` took ${((performance.now() - start) / 1000).toFixed(1)} s`;
  });
  const { rates } = JSON.parse(readFileSync(join(old, '.git/gate/promoted.json'), 'utf8'));
  const facts = Object.values(rates).flatMap((fitted) => fitted.facts).length;
  console.log(
    `${records} records, ${Math.round(size / 2 ** 20)} MiB, ${facts} promoted facts; ${seconds.join(', ')}.\n`,
  );

  const [without, withFacts] = [callsIn(bench, fresh), callsIn(bench, old)];
  const cases = without.flatMap((call, index) => [call, withFacts[index]]);
  const [, ...rows] = compare(bench, cases, Number(rounds));
  if (!readFileSync(path).subarray(size).includes('"learned":')) throw new Error('no timed edit used a promoted fact');
  const lines = without.map(({ name }, index) => {
    const [a, b] = rows.slice(2 * index);
    const growth = b.ratio / a.ratio;
    const pairs = Array.from({ length: Number(rounds) }, (_, round) =>
      [without, withFacts].map((calls) => usageOf(bench, calls[index], -2 - round)),
    );
    return [
      name,
      ...[a, b].map(({ ratio }) => `${ratio.toFixed(2)}x`),
      judged(growth.toFixed(2), growth <= TARGET),
      median(pairs.map(([first, second]) => second.cpu / first.cpu)).toFixed(2),
      [a, b].map(({ mb }) => `${mb.toFixed(0)} MB`).join(', '),
      pairs[0].map(({ read }) => (read ? `${Math.round(read / 1000)} kB` : 'unknown')).join(', '),
    ];
  });
  table(['Call', 'New repository', 'Long ledger and facts', 'Ratio', 'Ratio of CPU time', 'Memory', 'Read'], lines);
}
