// Starts one trial in a throwaway folder, or takes it from the cache.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { PROJECT } from './world.mjs';

/** A saved trial is out of date once any of these changes. */
const MACHINERY = [
  'bench/package.json',
  'scripts/throwaway-home.mjs',
  ...['arms.mjs', 'fence.sh', 'session.mjs', 'trial.mjs', 'world.mjs'].map((file) => `eval/${file}`),
  ...['package.json', 'runner.mjs', 'steps.mjs'].map((file) => `test/hosts/${file}`),
  ...['claude', 'codex'].flatMap((host) => [`test/hosts/${host}/mock.mjs`, `test/hosts/${host}/run.mjs`]),
].map((path) => readFileSync(join(PROJECT, path), 'utf8'));

async function start(job, signal) {
  const base = mkdtempSync(join(tmpdir(), 'gate-eval-'));
  try {
    mkdirSync(join(base, 'world'));
    const fenced = ['sh', 'eval/fence.sh', join(base, 'world'), process.execPath, join(PROJECT, 'eval', 'trial.mjs')];
    const running = promisify(execFile)('sh', ['test/hosts/isolate.sh', ...fenced], {
      cwd: PROJECT,
      env: { PATH: '/usr/bin:/bin', HOME: base },
      maxBuffer: 2 ** 26,
      killSignal: 'SIGKILL',
      signal,
    });
    // A trial that dies before it reads its job says why in its exit status.
    running.child.stdin.on('error', () => {}).end(job);
    return (await running).stdout;
  } finally {
    rmSync(base, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** What the trial saw. With `cache`, it is saved there, and an arm without gate is run only if it is not there yet. */
export async function launch({ scenario, host, arm, engine }, { cache, signal }) {
  // These fields are for judging and choosing, and change nothing that happens.
  const { expect, named, kind, fair, quick, ...played } = scenario;
  const job = JSON.stringify({ scenario: played, host, arm, engine: arm === 'gate' && engine });
  if (!cache) return JSON.parse(await start(job, signal));

  const key = createHash('sha256')
    .update(JSON.stringify([job, MACHINERY, process.version]))
    .digest('hex');
  const path = join(cache, `${scenario.name.replaceAll('/', '.')}.${host}.${arm}.json`);
  const saved = arm !== 'gate' && existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : null;
  if (saved?.key === key) return saved;
  const seen = JSON.parse(await start(job, signal));
  mkdirSync(cache, { recursive: true });
  writeFileSync(path, `${JSON.stringify({ key, ...seen }, null, 2)}\n`);
  return seen;
}
