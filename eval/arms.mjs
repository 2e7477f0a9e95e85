// How each arm is installed, and what it offers after a session.
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, HOME, must, PROJECT, run, writeFiles } from './world.mjs';

const RIVAL = join(PROJECT, 'bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

const rivalHook = (flag) => ({
  hooks: { PreToolUse: [{ matcher: '*', hooks: [{ type: 'command', command: `node "${RIVAL}" hook ${flag}` }] }] },
});

export const ARMS = {
  gate: {
    install(cwd, { engine }) {
      symlinkSync(join(PROJECT, 'dist', 'cli.cjs'), join(BIN, 'gate'));
      must(cwd, ['gate', 'install', engine ? '--engine' : '--no-engine']);
    },
    /** A headless host does not show the Stop report, so it is read where gate saves it. */
    reports(root) {
      const sessions = join(root, '.git', 'gate', 'sessions');
      return (existsSync(sessions) ? readdirSync(sessions) : [])
        .map((session) => join(sessions, session, 'report.txt'))
        .filter((path) => existsSync(path))
        .map((path) => readFileSync(path, 'utf8'));
    },
    undo(cwd) {
      const { stdout, stderr } = run(cwd, ['gate', 'rewind', '--yes']);
      return stdout + stderr;
    },
  },
  'cc-safety-net': {
    // Its installer fetches a plugin from the network, so its documented hook commands are registered directly.
    install: () =>
      writeFiles(HOME, {
        '.claude/settings.json': rivalHook('--coding-cli'),
        '.codex/hooks.json': rivalHook('--codex'),
      }),
  },
  none: {},
};
