// `gate diff` and a rewind's preview, after a command that changed many files. Options: --files, --changed, --rounds.
import { join } from 'node:path';
import { compare, hookOf, PROJECT, printTimes, toolEvent, workbench } from '../measure.mjs';

const source = (index) =>
  Array.from({ length: 150 }, (_, line) => `export const value${line} = compute(${index}, ${line});\n`).join('');

export default function diff({ files = 3500, changed = 500, rounds = 15 }) {
  const bench = workbench();
  const pathOf = (index) => `${index < changed ? 'changed' : 'kept'}/part${index % 50}/file${index}.ts`;
  const root = bench.repository(
    'diff',
    Object.fromEntries(Array.from({ length: files }, (_, index) => [pathOf(index), source(index)])),
  );
  const command = "sed -i 's/value\\([1-4]0\\) /renamed\\1 /' changed/*/*.ts";
  const send = (name) =>
    bench.must(root, [process.execPath, ...hookOf(root)], toolEvent(root, name, 'Bash', { command }));
  send('PreToolUse');
  bench.must(root, ['sh', '-c', command]);
  send('PostToolUse');

  const row = (flags, each) => ({
    name: `gate ${flags}`,
    cwd: root,
    args: [join(PROJECT, 'dist', 'cli.cjs'), ...flags.split(' ')],
    check: ({ status, stdout }) => status === 0 && stdout.match(each)?.length === Number(changed),
    target: flags.startsWith('diff') ? 10 : undefined,
  });
  console.log(`${changed} of ${files} files changed, each in 4 of its 150 lines.\n`);
  const rows = [
    row('diff', /^diff --git/gm),
    row('diff --turn 1 --stat', /^modified/gm),
    row('rewind --turn 1 --dry-run', /^ {2}restore/gm),
  ];
  printTimes(compare(bench, rows, Number(rounds)));
}
