import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, PROJECT, repo } from '../support/repo.ts';
import { STEPS } from './steps.mjs';

const HERE = join(PROJECT, 'test', 'hosts');

/** The hosts that `gate install` covers only if they are on PATH. */
const PROGRAMS = {
  copilot: `@github/copilot-linux-${process.arch}/copilot`,
  gemini: '@google/gemini-cli/bundle/gemini.js',
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
};

/** Runs the CLI with only loopback for a network, since it may start a host that is on PATH. */
export function isolatedJson(where, args) {
  const run = where.run('sh', [join(HERE, 'isolate.sh'), process.execPath, CLI, ...args.split(' '), '--json']);
  return JSON.parse(run.stdout || expect.fail(run.stderr));
}

/** A repository after a real `gate install`, with `gate` on the agent's PATH. Codex will not keep its home under /tmp. */
export function installed(files, args = [], name = 'my app', onPath: string[] = []) {
  const made = repo(files, { name, under: '/var/tmp' });
  const bin = join(made.base, 'bin');
  mkdirSync(bin);
  symlinkSync(CLI, join(bin, 'gate'));
  for (const host of onPath)
    if (PROGRAMS[host]) symlinkSync(join(HERE, 'node_modules', PROGRAMS[host]), join(bin, host));
  made.env.PATH = `${bin}:${made.env.PATH}`;
  expect(made.gate(['install', ...args]).status).toBe(0);
  return made;
}

function session(runner, where, steps, job: Record<string, unknown> = {}) {
  const input = JSON.stringify({ cwd: where.root, root: where.root, steps, ...job });
  const run = where.run('sh', [join(HERE, 'isolate.sh'), process.execPath, join(HERE, runner)], { input });
  expect(run.status, run.stderr).toBe(0);
  const result = JSON.parse(run.stdout);
  if (!job.mayFail) expect(result.exitCode, result.stderr).toBe(0);
  return result;
}

const driver = (host) => ({
  ...STEPS[host],
  session: (where, steps, job?) => session(`${host}/run.mjs`, where, steps, job),
});

export const HOSTS = { claude: driver('claude'), codex: driver('codex') };

export const MORE_HOSTS = { copilot: driver('copilot'), gemini: driver('gemini'), opencode: driver('opencode') };

/** A session at Claude Code's interactive screen. */
export const atScreen = (where, steps, job) => session('claude/screen.mjs', where, steps, job);
