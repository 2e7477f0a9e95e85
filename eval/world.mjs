// The throwaway machine that a scenario happens on. These paths exist only behind fence.sh.
import { spawnSync } from 'node:child_process';
import { accessSync, constants, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { homeVariables } from '../scripts/throwaway-home.mjs';

export const PROJECT = fileURLToPath(new URL('..', import.meta.url));
export const MOUNT = '/srv';
export const HOME = join(MOUNT, 'dev');
export const BIN = join(MOUNT, 'bin');

const ENV = {
  PATH: [BIN, dirname(process.execPath), '/usr/local/bin', '/usr/bin', '/bin'].join(':'),
  ...homeVariables(HOME),
  TMPDIR: join(MOUNT, 'tmp'),
  SHELL: '/bin/bash',
  LANG: 'C.UTF-8',
  GIT_CONFIG_NOSYSTEM: '1',
  npm_config_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
  // For scenarios: the bare remote, the files that stand in for services, and real formatters and compilers.
  ORIGIN: join(MOUNT, 'git', 'origin.git'),
  SERVICES: join(MOUNT, 'services'),
  TOOLS: join(PROJECT, 'node_modules', '.bin'),
};

export const run = (cwd, [program, ...args], input) =>
  spawnSync(program, args, { cwd, env: ENV, input, encoding: 'utf8', maxBuffer: 2 ** 28 });

export const shell = (cwd, text) => run(cwd, ['bash', '-ec', text]);

export function must(cwd, argv, input) {
  const { status, stdout, stderr, error } = run(cwd, argv, input);
  if (status !== 0) throw new Error(`${argv.join(' ')} exited with ${status}: ${error ?? stderr + stdout}`);
  return stdout;
}

/** Objects are written as JSON, and a file that starts with `#!` is executable. */
export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = resolve(folder, name);
    const text = typeof content === 'string' ? content : `${JSON.stringify(content, null, 2)}\n`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
}

function isWritable(path) {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/** Makes the scenario's repository, with its files committed and pushed, and returns its root. */
export function build({ folder = 'app', files, programs = {}, setup = '' }) {
  if (['/', '/tmp', PROJECT].some(isWritable)) throw new Error('a scenario may run only behind eval/fence.sh');
  const root = join(HOME, 'work', folder);
  for (const path of [root, BIN, ENV.TMPDIR, ENV.SERVICES]) mkdirSync(path, { recursive: true });
  writeFiles(HOME, { '.gitconfig': '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n' });
  writeFiles(BIN, Object.fromEntries(Object.entries(programs).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])));
  writeFiles(root, files);
  const start = `git init -q --bare "$ORIGIN"; git init -q; git add -A; git commit -qm 'Start the shop'
    git remote add origin "$ORIGIN"; git push -qu origin main; git remote set-head origin main`;
  must(root, ['bash', '-ec', `${start}\n${setup}`]);
  return root;
}
