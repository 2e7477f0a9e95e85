import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { seeded } from '../support/disk.ts';
import { CLI, LAUNCHER } from '../support/repo.ts';

const INJECT = fileURLToPath(new URL('inject.cjs', import.meta.url));
/** `all` strikes at every point. A number seeds another sample. */
const POINTS = process.env.GATE_FAULT_POINTS ?? '1';
const SAMPLED = 2;

export const cli = (args) => ({ args: [CLI, ...args.split(' ')] });
export const hook = (event) => ({ args: [LAUNCHER, '--host', 'claude'], input: JSON.stringify(event) });

export function inject(app, { args, input = '' }, fault, more = {}) {
  const env = { ...app.env, FAULT: fault, FAULT_UNDER: app.root, ...more };
  return app.run(process.execPath, ['-r', INJECT, ...args], { input, env });
}

/** The file operations of a run that meets no fault. */
export function operations(app, command, fault) {
  const log = join(app.base, 'operations.json');
  const { status, stderr } = inject(app, command, fault, { FAULT_LOG: log });
  expect(status, stderr).toBe(0);
  return JSON.parse(readFileSync(log, 'utf8'));
}

/** One point from each equal stretch, so that the sample reaches every phase. */
function sample(total) {
  if (POINTS === 'all' || total <= SAMPLED) return Array.from({ length: total }, (_, index) => index + 1);
  const { next } = seeded(Number(POINTS));
  return Array.from({ length: SAMPLED }, (_, index) => 1 + Math.floor(((index + next()) * total) / SAMPLED));
}

/**
 * Runs the command once for each point, from the same start, with the fault at that point.
 * `whole` looks at what a run with no fault leaves, and `check` is given that.
 */
export function atEachPoint(app, command, fault, whole, check) {
  app.sh('cp -a . ../start');
  const points = operations(app, command, fault);
  const wanted = whole();
  expect(points.length).toBeGreaterThan(0);
  for (const at of sample(points.length)) {
    app.at(app.base).sh(`rm -rf '${app.root}' && cp -a start '${app.root}'`);
    const result = inject(app, command, fault, { FAULT_AT: String(at) });
    // A lock or journal that was killed before it had any content is given up only after a few seconds.
    app.sh("find . '(' -name '*.lock' -empty -o -name .gate-apply.json ')' -exec touch -d '1 minute ago' {} +");
    try {
      const said = result.stdout + result.stderr;
      if (fault === 'kill') expect(result.signal).toBe('SIGKILL');
      else if (result.status !== 0) expect(said).toMatch(/^gate: .*disk is full.*Free some space.*\n$/);
      check(wanted, result);
    } catch (error) {
      error.message = `at ${at} of ${points.length}, ${points[at - 1]}: ${error.message}`;
      throw error;
    }
  }
  if (POINTS === 'all') console.log(`${expect.getState().currentTestName}: ${points.length} points`);
}

/** The ledger's whole records of a type. */
export const recordsOf = (app, type) =>
  app
    .read('.git/gate/ledger.jsonl')
    .split('\n')
    .filter((line) => /,"sum":"\w{16}"\}$/.test(line))
    .map((line) => JSON.parse(line))
    .filter((record) => record.type === type);

export const request = (files) =>
  JSON.stringify({
    files: Object.entries(files).map(([path, content]) =>
      content === null ? { path, delete: true } : { path, content },
    ),
  });
