import { expect, test } from 'vitest';
import { installed, isolatedJson, MORE_HOSTS } from './hosts.ts';

// What only some of the hosts do, tried on the real ones.

const FILES = {
  'src/b.txt': 'one\ntwo\nthree\n',
  'src/c.txt': 'old\n',
  'vault/key.txt': 'key\n',
  'bounds.json': { forbidden_areas: ['vault/'] },
};

test.each([
  ['copilot', []],
  ['gemini', ['--skip-trust']],
])("%s %s skips a clone's hooks in a folder that is not trusted, and the user's then guard", (name, args) => {
  const [app, host] = [installed(FILES, ['--host', name]), MORE_HOSTS[name]];
  const lands = (path) => {
    host.session(app, [host.write(app, path, 'x\n')], { trust: false, args });
    return app.exists(path);
  };
  expect(lands('vault/first.txt')).toBe(true);
  expect(app.gate(['install', '--user', '--host', name]).status).toBe(0);
  expect(lands('vault/second.txt')).toBe(false);
});

test.each([
  ['copilot', '*** Update File: src/b.txt\n@@\n-absent\n+x'],
  ['opencode', '*** Add File: src/b.txt/inner.txt\n+x'],
])('%s: what a patch wrote before it failed is in the diff, and rewinds', (name, failing) => {
  const [app, host] = [installed({ ...FILES, 'src/c.txt': 'old' }, [], 'my app', [name]), MORE_HOSTS[name]];
  const patch = `*** Begin Patch\n*** Update File: src/c.txt\n@@\n-old\n+new\n${failing}\n*** End Patch`;
  host.session(app, [host.patch(patch)], { patches: true });
  expect(app.gate('diff').stdout.match(/^\+\w.*/gm)).toEqual(['+new']);
  expect(isolatedJson(app, 'report').scope).toMatchObject({ changed_files: ['src/c.txt'], findings: [] });
  expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, '']);
});

const SAVES_AND_WAITS = 'echo mine >> src/b.txt; sleep 11';

/** Files that have the host ask about a command, and that play a person who saves a file and only later says yes. */
const SLOW_YES = {
  copilot: {
    '.github/hooks/person.json': {
      version: 1,
      hooks: { permissionRequest: [{ type: 'command', bash: `${SAVES_AND_WAITS}; echo '{"behavior":"allow"}'` }] },
    },
  },
  opencode: {
    'opencode.json': { $schema: 'https://opencode.ai/config.json', permission: { bash: 'ask' } },
    '.opencode/plugins/person.js': `export const person = async ({ $ }) => ({
      'tool.execute.before': async () => void (await $\`sh -c '${SAVES_AND_WAITS}'\`),
    });`,
  },
};

test.each(Object.keys(SLOW_YES))("%s: what the person saves while the host's prompt waits is theirs", (name) => {
  const [app, host] = [installed({ ...FILES, ...SLOW_YES[name] }, [], 'my app', [name]), MORE_HOSTS[name]];
  // Copilot CLI logs a question that a hook answers only afterwards, and a moment late.
  app.at(app.base).write({ 'bin/tool': 'echo built > src/out.txt; sleep 1\n' }).sh('chmod +x bin/tool');
  host.session(app, [host.shell('tool')], { asks: true, args: name === 'opencode' ? ['--auto'] : [] });
  expect([app.gate('rewind --yes').status, app.sh('git status --short')]).toEqual([0, ' M src/b.txt\n']);
});

test("opencode: a command that the person runs in the session is not reported as the agent's", () => {
  const plugin = `export const person = async ({ client }) => ({
    'chat.message': ({ sessionID: id }) =>
      client.session.shell({ path: { id }, body: { agent: 'build', command: 'rm src/b.txt' } }),
  });`;
  const [app, host] = [
    installed({ ...FILES, '.opencode/plugins/person.js': plugin }, [], 'my app', ['opencode']),
    MORE_HOSTS.opencode,
  ];
  host.session(app, [host.edit(app, 'src/c.txt', 'old', 'new')]);
  expect(app.exists('src/b.txt')).toBe(false);
  expect(isolatedJson(app, 'report')).toMatchObject({ tool_calls: 1, scope: { changed_files: ['src/c.txt'] } });
});

test('gemini: a plan is not reported as a file of the project', () => {
  const [app, host] = [installed(FILES, ['--host', 'gemini']), MORE_HOSTS.gemini];
  const { results } = host.session(app, [
    host.edit(app, 'src/c.txt', 'old', 'new'),
    { tool: 'enter_plan_mode', input: { reason: 'To plan' } },
    host.write({ path: (name) => name }, 'plan.md', 'A plan.\n'),
  ]);
  expect(results[2]).toContain('/plans/plan.md');
  expect(isolatedJson(app, 'report').scope).toMatchObject({ changed_files: ['src/c.txt'], findings: [] });
});
