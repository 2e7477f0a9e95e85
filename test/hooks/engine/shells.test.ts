import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { withEngine } from '../../support/engine.ts';
import { FILES, FORBIDS, handlers } from '../../support/installed.ts';
import { repo } from '../../support/repo.ts';

// The host's own shell reads the installed script, after whatever the person's profile has set.

const SHELLS = ['sh', 'bash', 'bash --posix', 'bash -l', 'zsh', 'zsh -l', 'busybox sh'].filter(
  (shell) => !spawnSync(shell.split(' ')[0], ['--help']).error,
);

const PROFILES = {
  nothing: ':',
  'strict mode': "set -eu; IFS='\n\t'",
  'every variable exported': 'set -a',
  'a trap on exit': "trap 'echo bye' EXIT",
};

test.each(SHELLS)('under %s, a profile and a logout file change no reply', async (shell) => {
  const app = repo(FORBIDS, { name: "é [a] $x it's" });
  const who = await withEngine(app, 'codex');
  app.at(app.env.HOME).write({ '.bash_logout': 'echo bye\n', '.zlogout': 'echo bye\n' });
  const [{ command }] = handlers(app.path(FILES.codex), 'PreToolUse');
  const [program, ...flags] = shell.split(' ');
  function reply(route, profile, bytes) {
    // With no turn, only the command's arguments tell which host this is.
    const call = {
      ...who.call('Bash', { command: "touch 'vault/ключ 😀'", description: 'é'.repeat(bytes / 2) }),
      turn_id: undefined,
    };
    const script = `PATH=${app.env.PATH}; ${profile}; ${command}`;
    const options = { env: { ...app.env, GATE_ROUTE: route }, input: JSON.stringify(who.event('PreToolUse', call)) };
    const { status, stdout, stderr } = app.run(program, [...flags, '-c', script], options);
    return { status, stdout, stderr };
  }
  const wanted = reply('hook', ':', 2);
  expect(wanted.stdout).toMatch(/"deny".*ключ 😀/);
  for (const [name, profile] of Object.entries(PROFILES))
    expect.soft(reply('engine', profile, 150_000), name).toEqual(wanted);
  // The engine turns this call away, so the script goes on to the hook.
  app.sh('cd .git/gate/runtime && touch hook-code.cjs');
  expect(reply('', Object.values(PROFILES).join('; '), 150_000)).toEqual(wanted);
});
