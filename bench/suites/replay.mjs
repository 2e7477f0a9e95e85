// Replay of real transcripts, and the cost of a long one. Options: --transcripts DIR (with an index.json), --megabytes, --rounds.
import { appendFileSync, closeSync, openSync, readFileSync, statSync, writeFileSync, writeSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { compare, event, hookOf, median, PROJECT, peakMemory, printTimes, workbench } from '../measure.mjs';

const CLI = join(PROJECT, 'dist', 'cli.cjs');
const COLD_RUNS = 3;
/** A shorter transcript is mostly its header. */
const SMALLEST = 100_000;
const BARE_PARSE =
  "require('readline').createInterface(require('fs').createReadStream(process.argv[1])).on('line', (line) => line && JSON.parse(line))";

const indexOf = (folder) => JSON.parse(readFileSync(join(folder, 'index.json'), 'utf8'));

function counts(bench, folder) {
  console.log('| Transcript | Calls | In the index | By subagents | Lines not read | Tier | Claims |');
  console.log('| --- | ---: | ---: | ---: | ---: | --- | --- |');
  for (const { file, totalToolCalls } of indexOf(folder)) {
    const report = JSON.parse(bench.gate(bench.base, ['report', join(folder, file), '--json']));
    const missed = report.tool_calls !== totalToolCalls;
    const claims = report.claims.map(({ kind, state }) => `${kind} ${state}`).join(', ');
    console.log(
      `| ${file} | ${report.tool_calls}${missed ? ' MISSED' : ''} | ${totalToolCalls} | ${report.subagent_tool_calls} | ${report.unknown_lines + report.unreadable_lines} | ${report.tier} | ${claims} |`,
    );
    if (missed) process.exitCode = 1;
  }
  console.log();
}

const code = (n, lines) =>
  Array.from({ length: lines }, (_, line) => `  const value${line} = compute("item ${n}", ${line}); // → ${line}`).join(
    '\n',
  );

/** One call and its result, which like a real one holds its output twice. No two calls are the same. */
function exchange(root, n) {
  const path = join(root, 'src', `file${n % 300}.ts`);
  const patch = [{ lines: [`-const a = ${n};`, `+const a = ${n + 1};`] }];
  const shell = (command, stdout) => ['Bash', { command }, stdout, { stdout, stderr: '' }];
  const [name, input, content, toolUseResult] = [
    () => ['Read', { file_path: path }, code(n, 200), { file: { content: code(n, 200) } }],
    () => shell(`grep -rn "value${n}" src | head -50`, code(n, 50)),
    () => [
      'Edit',
      { file_path: path, old_string: code(n, 5), new_string: code(n + 1, 6) },
      'Updated.',
      { filePath: path, originalFile: code(n, 200), structuredPatch: patch },
    ],
    () => shell(`npx vitest run test/case${n}.test.ts 2>&1 | tail -40`, `${code(n, 38)}\n Tests  3 passed (3)`),
    () => ['Read', { file_path: path }, code(n, 100), { file: { content: code(n, 100) } }],
    () => shell(`git add -A && git commit -m "Step ${n}"`, `[main 1234abc] Step ${n}`),
  ][n % 6]();
  const common = { sessionId: 'bench', cwd: root, timestamp: new Date(1.7e12 + n * 1000).toISOString() };
  const lines = [
    { type: 'assistant', ...common, message: { content: [{ type: 'text', text: `Now step ${n}.` }] } },
    { type: 'assistant', ...common, message: { content: [{ type: 'tool_use', id: `toolu_${n}`, name, input }] } },
    {
      type: 'user',
      ...common,
      message: { content: [{ type: 'tool_result', tool_use_id: `toolu_${n}`, content }] },
      toolUseResult,
    },
  ];
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

/** Writes pieces until the file has this size, and returns how many it took. */
function fill(path, megabytes, piece) {
  const fd = openSync(path, 'w');
  let pieces = 0;
  for (let size = 0; size < megabytes * 1e6; ) size += writeSync(fd, piece(pieces++));
  closeSync(fd);
  return pieces;
}

/** Times `gate report` on a transcript, in turn with a script that only parses each of its lines. */
function cold(bench, root, name, path, calls) {
  const args = [CLI, 'report', path, '--json'];
  const timed = (argv) => {
    const start = performance.now();
    const output = bench.must(root, [process.execPath, ...argv]);
    return { output, seconds: (performance.now() - start) / 1000 };
  };
  const runs = Array.from({ length: COLD_RUNS }, () => {
    const [bare, { output, seconds }] = [timed(['-e', BARE_PARSE, path]), timed(args)];
    if (JSON.parse(output).tool_calls !== calls)
      throw new Error(`the replay of ${name} did not find its ${calls} calls`);
    return { speed: statSync(path).size / 1e6 / seconds, ratio: seconds / bare.seconds };
  });
  const [speed, ratio] = ['speed', 'ratio'].map((key) => median(runs.map((run) => run[key])));
  const mb = peakMemory(bench, { cwd: root, args });
  const missed = !(speed >= 80 && mb < 150);
  if (missed) process.exitCode = 1;
  console.log(
    `| ${name} | ${calls} | ${speed.toFixed(0)} MB/s | ${ratio.toFixed(2)}x | ${mb.toFixed(0)} MB${missed ? ' MISSED' : ''} |`,
  );
}

export default function replay({ transcripts, megabytes = 200, rounds = 20 }) {
  const bench = workbench();
  if (transcripts) counts(bench, resolve(transcripts));
  else console.log('Real transcripts are skipped: give --transcripts DIR, a folder with an index.json.\n');

  const root = bench.repository('app', {
    'src/a.ts': 'export const a = 0;\n',
    'package.json': JSON.stringify({ scripts: { test: 'vitest run', lint: 'eslint .', typecheck: 'tsc' } }),
  });
  const path = join(bench.base, 'bench.jsonl');
  let calls = 0;
  console.log(
    '| Cold replay | Calls | Speed (target 80) | Against a bare parse | Peak memory (target 150) |\n| --- | ---: | ---: | ---: | ---: |',
  );
  for (const { file, totalToolCalls } of transcripts ? indexOf(transcripts) : []) {
    const text = `${readFileSync(join(transcripts, file), 'utf8').trimEnd()}\n`;
    if (text.length < SMALLEST) continue;
    const copies = fill(path, megabytes, (n) => text.replace(/"(toolu|call)_(?!id")/g, `"$1_${n}_`));
    cold(bench, root, `${file}, repeated`, path, copies * totalToolCalls);
  }
  fill(path, megabytes, () => exchange(root, calls++));
  cold(bench, root, 'generated', path, calls);
  console.log();

  const hookEvent = (name, fields) => event(root, name, { transcript_path: path, ...fields });
  const send = (name, fields) => bench.must(root, [process.execPath, ...hookOf(root)], hookEvent(name, fields));
  send('SessionStart');
  // A Stop that runs out of time says so, and the next one reads on.
  while (send('Stop').includes('too long to read'));

  /** A write and a test run, both through the hook, and a few more calls in the transcript. */
  function turn(round) {
    const content = `export const a = ${round + 1000};\n`;
    const write = {
      tool_name: 'Write',
      tool_input: { file_path: join(root, 'src/a.ts'), content },
      tool_use_id: `w${round}`,
    };
    const run = { tool_name: 'Bash', tool_input: { command: 'npx vitest run' }, tool_use_id: `t${round}` };
    send('PreToolUse', write);
    writeFileSync(write.tool_input.file_path, content);
    send('PostToolUse', write);
    send('PreToolUse', run);
    send('PostToolUse', { ...run, tool_response: { stdout: ' Tests  3 passed (3)' } });
    for (let more = 0; more < 6; more++) appendFileSync(path, exchange(root, calls++));
  }
  const stop = (name, last_assistant_message) => ({
    name,
    cwd: root,
    args: hookOf(root),
    before: (round) => turn(round + (last_assistant_message === 'Done.' ? 0 : 500)),
    input: () => hookEvent('Stop', { last_assistant_message }),
    check: ({ status, stdout }) =>
      status === 0 && /^\{"systemMessage":"gate {2}CONTAINED [^\\]*tests passed/.test(stdout),
    target: 6,
  });
  const cases = [stop('Stop after a small turn', 'Done.'), stop('the same, with a claim to check', 'All tests pass.')];
  printTimes(compare(bench, cases, Number(rounds)));
}
