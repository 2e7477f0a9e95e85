import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeVariables } from '../scripts/throwaway-home.mjs';

export const PROJECT = fileURLToPath(new URL('..', import.meta.url));
const WARM_UP = 6;

/** A throwaway folder, home and environment, deleted when the process ends. */
export function workbench() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'gate-bench-')));
  process.on('exit', () => rmSync(base, { recursive: true, force: true }));
  const home = join(base, 'home');
  mkdirSync(home);
  writeFileSync(join(home, '.gitconfig'), '[user]\nname = Bench\nemail = bench@example.com\n');
  writeFileSync(join(base, 'empty.cjs'), '');
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    ...homeVariables(home),
  };
  const run = (cwd, [program, ...args], input) =>
    spawnSync(program, args, { cwd, env, input, encoding: 'utf8', maxBuffer: 2 ** 30 });
  const must = (cwd, argv, input) => {
    const result = run(cwd, argv, input);
    if (result.status !== 0)
      throw new Error(`${argv.join(' ')} exited with ${result.status}: ${result.stderr}${result.stdout}`);
    return result.stdout;
  };
  const gate = (cwd, args, input) => must(cwd, [process.execPath, join(PROJECT, 'dist', 'cli.cjs'), ...args], input);

  /** A repository with these files committed and gate installed. */
  function repository(name, files, installArgs = []) {
    const root = join(base, name);
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content);
    }
    must(root, ['sh', '-c', 'git init -q && git add -A && git commit -q -m start']);
    gate(root, ['install', ...installArgs]);
    return root;
  }
  return { base, env, run, must, gate, repository };
}

export const hookOf = (root, host = 'claude') => [join(root, '.git', 'gate', 'runtime', 'hook.cjs'), '--host', host];

export const event = (cwd, name, fields = {}) =>
  JSON.stringify({
    session_id: 'bench',
    transcript_path: join(cwd, '..', 'none.jsonl'),
    cwd,
    prompt_id: 'turn',
    hook_event_name: name,
    ...fields,
  });

export const toolEvent = (cwd, name, tool, input, id = 'call') =>
  event(cwd, name, { tool_name: tool, tool_input: input, tool_use_id: id });

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** Peak resident memory in MB, which a preloaded script reports as the process exits. */
export function peakMemory(bench, { cwd, args, input }, round) {
  const [probe, output] = [join(bench.base, 'memory.cjs'), join(bench.base, 'memory.txt')];
  const peak = `/VmHWM:\\s*(\\d+)/.exec(fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '')?.[1] ?? process.resourceUsage().maxRSS`;
  writeFileSync(
    probe,
    `const fs = require('fs'); process.on('exit', () => fs.writeFileSync(${JSON.stringify(output)}, String(${peak})));`,
  );
  bench.run(cwd, [process.execPath, '--require', probe, ...args], input?.(round));
  return Number(readFileSync(output, 'utf8')) / 1024;
}

/**
 * Times whole Node processes. Each run is divided by the mean of an empty script just before and just after it, so that a
 * machine whose speed drifts slows both alike, and the median of those ratios is reported.
 * A case is `{ name, cwd, args, input(round), check(result) }`, with optional `before(round)` and `after(round)` that are not
 * timed, and `target` and `maxMb`. `check` must be true of every run, so that a failing hook cannot look fast.
 */
export function compare(bench, cases, rounds) {
  const empty = {
    name: 'empty Node script',
    cwd: bench.base,
    args: [join(bench.base, 'empty.cjs')],
    check: ({ status }) => status === 0,
  };
  const rows = [empty, ...cases].map((entry) => ({ ...entry, times: [], ratios: [] }));
  const time = (row, input) => {
    const start = performance.now();
    const result = bench.run(row.cwd, [process.execPath, ...row.args], input);
    const ms = performance.now() - start;
    if (!row.check(result))
      throw new Error(`${row.name}: unexpected result ${result.status}: ${result.stdout}${result.stderr}`);
    return ms;
  };
  for (let round = 0; round < WARM_UP + rounds; round++) {
    for (const row of rows) {
      row.before?.(round);
      const input = row.input?.(round);
      const [ahead, ms, behind] = [time(empty), time(row, input), time(empty)];
      row.after?.(round);
      if (round < WARM_UP) continue;
      row.times.push(ms);
      row.ratios.push((2 * ms) / (ahead + behind));
    }
  }
  return rows.map((row) => {
    row.before?.(-1);
    const mb = peakMemory(bench, row, -1);
    row.after?.(-1);
    const ratio = median(row.ratios);
    const missed = ratio > (row.target ?? ratio) || mb >= (row.maxMb ?? Number.POSITIVE_INFINITY);
    return { name: row.name, ms: median(row.times), ratio, mb, target: row.target, missed };
  });
}

/** Prints a Markdown table, and sets exit status 1 if a target was missed. */
export function printTimes(rows) {
  console.log('| Call | Median | Against empty | Target | Peak memory |\n| --- | ---: | ---: | ---: | ---: |');
  for (const { name, ms, ratio, mb, target, missed } of rows) {
    console.log(
      `| ${name} | ${ms.toFixed(1)} ms | ${ratio.toFixed(2)}x | ${target ? `${target}x` : ''}${missed ? ' MISSED' : ''} | ${mb.toFixed(1)} MB |`,
    );
    if (missed) process.exitCode = 1;
  }
}
