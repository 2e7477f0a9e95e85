// How soon `gate tui` shows each view on a long ledger, in tmux at 80x24. Options: --records N, --rounds N.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fillLedger } from '../ledger/fill.mjs';
import { hookOf, median, PROJECT, toolEvent, workbench } from '../measure.mjs';

const TARGET_MS = 2000;
const GIVE_UP_MS = 60_000;

export default async function tui({ records = 100_000, rounds = 7 }) {
  const bench = workbench();
  const tmux = (...args) => bench.must(bench.base, ['tmux', '-u', '-f', '/dev/null', '-S', 'tmux', ...args]);
  async function until(text, action) {
    const start = performance.now();
    action();
    while (!tmux('capture-pane', '-p', '-t', 'tui').includes(text)) {
      if (performance.now() - start > GIVE_UP_MS) throw new Error(`the screen never showed "${text}"`);
      await sleep(10);
    }
    return performance.now() - start;
  }
  const steps = [
    ['first view, with the diff of a hold', '+held;'],
    ['then the ledger', 'Enter details', '2'],
    ['then the details of a record', '= RAU', 'Enter'],
    ['then learning', 'In force', '3'],
  ];
  const cases = [0, Number(records)].map((size) => {
    const root = bench.repository(`ledger-${size}`, { '.gate/config.json': '{"criticality": {"C4": ["db/**"]}}' });
    if (size > 0) fillLedger(join(root, '.git', 'gate'), { records: size });
    const write = { file_path: join(root, 'db/1.sql'), content: 'held;\n' };
    bench.must(root, [process.execPath, ...hookOf(root)], toolEvent(root, 'PreToolUse', 'Write', write));
    return { size, root, times: steps.map(() => []) };
  });
  tmux('new-session', '-d', '-s', 'idle', 'cat');
  try {
    for (let round = 0; round < Number(rounds); round++) {
      for (const { root, times } of cases) {
        const command = [process.execPath, join(PROJECT, 'dist', 'cli.cjs'), 'tui'];
        const open = () => tmux('new-session', '-d', '-s', 'tui', '-x', '80', '-y', '24', '-c', root, ...command);
        for (const [at, [, text, key]] of steps.entries())
          times[at].push(await until(text, key ? () => tmux('send-keys', '-t', 'tui', key) : open));
        tmux('kill-session', '-t', 'tui');
      }
    }
  } finally {
    tmux('kill-server');
  }
  console.log(`| Median ms | ${cases.map(({ size }) => `${size} more records`).join(' | ')} |\n|---|--:|--:|`);
  for (const [at, [name]] of steps.entries())
    console.log(`| ${name} | ${cases.map(({ times }) => median(times[at]).toFixed(0)).join(' | ')} |`);
  const first = median(cases[1].times[0]);
  if (first > TARGET_MS) process.exitCode = 1;
  console.log(`\nThe first view ${first <= TARGET_MS ? 'meets' : 'MISSES'} its target of ${TARGET_MS} ms.`);
}
