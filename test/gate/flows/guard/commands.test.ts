import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { HOOK, readFixture, repo } from '../../../support/repo.ts';

const FILES = {
  'src/a.ts': 'export const a = 1;\n',
  'src/old.ts': 'export const n = 1;\n',
  'src/try.ts': 'export {};\n',
};
const edit = (app) => app.write({ 'src/a.ts': 'export const a = 1;\nexport const mine = 2;\n' });

function withRemote(app) {
  app.sh(
    'git init -q --bare ../origin.git && git remote add origin ../origin.git && git branch topic && git push -q origin main topic',
  );
  return app;
}

describe('field reports', () => {
  /** Each report's setting, by the end of its address, and what the answer must say. */
  const SETTINGS = {
    70363: () => [agent(edit(repo(FILES))), 'src/a.ts (+1 -0)'],
    95355: () => {
      const app = repo(FILES);
      app.sh('git worktree add -q ../other && cd ../other && echo theirs >> src/old.ts && git stash -q');
      return [agent(edit(app)), /src\/a\.ts.*stash@\{0\} \(\w{7}\).*src\/old\.ts/];
    },
    80830: () => {
      const app = repo(FILES).write({ 'shop/.gitignore': '.env.local\n', 'shop/.env.local': 'A=dummy\n' });
      app.sh('git init -q shop');
      return [agent(app), 'a repository of its own, which no checkpoint holds: shop'];
    },
    43343: () => [agent(repo(FILES)), 'quoting cmd will misread'],
    70378: () => {
      const app = withRemote(repo(FILES));
      return [agent(app), `origin/topic (last seen at ${app.sh('git rev-parse --short=7 topic').trim()})`];
    },
    94657: () => [agent(repo(FILES))],
    44: () => {
      const app = repo(FILES);
      app.sh('git worktree add -q ../linked');
      const session = agent(app.at(join(app.base, 'linked')));
      session.write('src/try.ts', 'export const tried = 1;\n');
      return [session];
    },
    76718: () => [agent(repo({ 'packages/web/a.ts': '' }))],
    16: () => [agent(repo(FILES))],
    81458: () => {
      const app = edit(repo(FILES, { name: 'My Work/app' }));
      app.gate('install --host claude');
      const { command } = JSON.parse(app.read('.claude/settings.local.json')).hooks.PreToolUse[0].hooks[0];
      const session = agent(app);
      session.pre = (call) => {
        const input = JSON.stringify(session.event('PreToolUse', call));
        const { stdout } = app.run('sh', ['-c', command], { input, env: { ...app.env, CLAUDE_PROJECT_DIR: app.root } });
        const { permissionDecision, permissionDecisionReason } = JSON.parse(stdout).hookSpecificOutput;
        return { permission: permissionDecision, reason: permissionDecisionReason };
      };
      return [session, 'src/a.ts'];
    },
    76441: () => {
      const app = repo({ 'apps/api/a.ts': '' }).write({ 'apps/api/draft.ts': 'mine\n', 'apps/web/safe.ts': 'mine\n' });
      return [Object.assign(agent(app), { cwd: app.path('apps/api') }), '1 file: apps/api/draft.ts'];
    },
    378: () => [agent(withRemote(repo(FILES)), 'codex'), 'gate approve'],
  };
  const reports = readFixture('field-reports.json').filter(({ input }) => input.tool_input?.command);

  test.each(reports.map((report) => [report.input.tool_input.command, report]))(
    '%s',
    (_, { source, input, expected }) => {
      const [session, said] = SETTINGS[source.split('/').at(-1)]();
      const reply = session.pre(session.call(input.tool_name, input.tool_input));
      if (expected === 'pass') return expect([reply.status, reply.stdout, reply.stderr]).toEqual([0, '', '']);
      expect(reply.permission).toBe(expected);
      expect(reply.reason).toMatch(said);
    },
  );
});

test("an agent may discard or stash away its own work, but not the person's lines that it built on", () => {
  const app = repo(FILES);
  const session = agent(app);
  session.write('src/old.ts', 'export const n = 2;\n');
  expect(session.ask('git reset --hard').permission).toBeUndefined();
  session.bash('git stash -q');
  expect(session.ask('git stash drop').permission).toBeUndefined();

  const next = agent(edit(repo(FILES)));
  next.write('src/a.ts', 'export const a = 5;\nexport const mine = 2;\n');
  expect(next.ask('git checkout -- src/a.ts').reason).toContain('src/a.ts (+2 -1)');
});

test("a test run's output may be deleted, but not what else changed during the run", () => {
  const app = repo(FILES);
  const session = agent(app);
  session.perform(session.call('Bash', { command: 'go test ./...' }), () => {
    app.write({ 'cover.out': 'mode: set\n', 'notes.txt': 'mine\n' });
  });
  expect(session.ask('rm cover.out').permission).toBeUndefined();
  expect(session.ask('rm notes.txt').permission).toBe('ask');
});

test('the config overrides a rule by the id that the answer shows, except forbidden areas and the switch', () => {
  const rules = {
    'git.push-force': 'pass',
    'git.push': 'deny',
    'packages.install': 'ask',
    'protected.git': 'pass',
    'scope.forbidden': 'pass',
    'gate.control': 'pass',
  };
  const session = agent(repo({ '.gate/config.json': { rules }, 'bounds.json': { forbidden_areas: ['db/'] } }));
  const commands = [
    'git push -f',
    'git push',
    'npm i left-pad',
    'rm .git/index',
    'touch db/a',
    'gate off',
    'git push -f; npm publish',
  ];
  expect(commands.map((command) => session.ask(command).permission)).toEqual([
    undefined,
    'deny',
    'ask',
    undefined,
    'deny',
    'deny',
    'ask',
  ]);
});

test('when git fails, a discard is asked about and a plain write is not', () => {
  const app = repo(FILES);
  const session = agent(app);
  writeFileSync(app.path('.git/index'), 'broken');
  expect(session.ask('git reset --hard')).toMatchObject({
    permission: 'ask',
    reason: expect.stringContaining('could not tell'),
  });
  expect(session.ask('touch b').permission).toBeUndefined();
});

test('a bare shell on Codex passes in guard and is denied in strict', () => {
  expect(agent(repo(FILES), 'codex').ask('bash --norc').permission).toBeUndefined();
  const strict = repo({ '.gate/config.json': { mode: 'strict' } });
  expect(agent(strict, 'codex').ask('bash --norc').reason).toContain('shell.interactive');
  expect(agent(strict, 'codex').ask('echo ls | bash').permission).toBeUndefined();
  expect(agent(strict).ask('bash --norc').permission).toBeUndefined();
});

test('an MCP delete is asked about, and a read or a fetch is not', () => {
  const session = agent(repo());
  const answer = (tool, input) => session.pre(session.call(tool, input)).permission;
  expect(answer('mcp__cloud__delete_bucket', { name: 'a' })).toBe('ask');
  expect(answer('mcp__cloud__list_buckets', {})).toBeUndefined();
  expect(answer('WebFetch', { url: 'https://example.com' })).toBeUndefined();
});

test('the hook copied alone rules on commands, and says why it cannot read one', () => {
  const app = repo();
  const session = agent(app);
  session.hookFile = join(app.base, 'hook.cjs');
  copyFileSync(HOOK, session.hookFile);
  expect(session.ask('terraform destroy').permission).toBe('ask');
  expect(session.ask(`echo ${'a'.repeat(2 ** 20)}`).reason).toContain('longer than 1 MiB');
  expect(session.ask('if rm x; then').reason).toContain('does not parse');
});

test('gate explain gives the verdict and the effects, and runs nothing', () => {
  const app = edit(repo(FILES));
  expect(app.json(['explain', 'touch made; git reset --hard'])).toMatchObject({
    status: 1,
    verdict: 'ask',
    rule: 'git.reset-hard',
    effects: [
      { rule: 'files.write', surface: 'files', reversibility: 'reversible', severity: 'info', target: 'made' },
      { rule: 'git.reset-hard', surface: 'vcs', reversibility: 'hard-to-reverse', severity: 'medium', target: 'HEAD' },
    ],
  });
  expect([app.exists('made'), app.exists('.git/gate')]).toEqual([false, false]);
  expect(app.gate('explain git status -s')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('It only reads.'),
  });
  expect(app.gate(['explain', ' ']).status).toBe(2);
});

test.each([
  [`${'env '.repeat(40)}ls`, 'Split it, or put it in a script.'],
  ['pkill node', "A process id, a port or a script's name would stop only one."],
])('the advice on %s goes to the agent, and not to the person', (command, advice) => {
  const app = repo({ 'a.txt': 'a\n' });
  const prompt = agent(app).ask(command);
  expect(prompt.permission).toBe('ask');
  expect(prompt.reason + app.gate('pending').stdout).not.toContain(advice.slice(0, -1));
  expect(agent(app, 'codex').ask(command).reason.split('\n')[1]).toBe(advice);
});
