import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findPattern } from '../../../../gate/base/repo/patterns.ts';
import { maskSecrets } from '../../../../gate/base/text/mask.ts';
import { loosening } from '../../../../gate/record/policy/loosening.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const BOUNDS = { editable_paths: ['src/'], forbidden_areas: ['infra/'] };
/** A write that no classifier can read off the command. */
const hidden = (path, content) =>
  `node -e 'fs.writeFileSync(...JSON.parse(atob("${btoa(JSON.stringify([path, JSON.stringify(content)]))}")))'`;

test("gate's state, git's files and the person's secrets need a person, and templates and the agent's own secrets do not", () => {
  const app = repo({ '.env': 'A=1\n', 'tls/site.pem': 'x\n', '.env.example': 'A=\n' });
  const who = agent(app);
  const asked = (path) => who.write(path, `${who.calls}\n`).permission === 'ask';
  expect(
    [
      '.git/gate/approvals.json',
      join(app.env.HOME, '.local/state/gate/user/runtime/hook.cjs'),
      '.git/config',
      '.git/hooks/pre-commit',
      '.env',
      'tls/site.pem',
    ].filter((path) => !asked(path)),
  ).toEqual([]);
  expect(['.env.example', '.env.local', '.env.local', '.gitignore', '.github/x.yml'].filter(asked)).toEqual([]);
  app.write({ '.env.local': 'REAL=key\n' });
  expect(asked('.env.local')).toBe(true);
});

test('host settings need a person only for an edit after which gate would not run', () => {
  const app = repo();
  app.gate('install');
  const who = agent(app);
  const asked = (path, change) => {
    const settings = typeof change !== 'string' && app.exists(path) ? JSON.parse(app.read(path)) : {};
    const content = typeof change === 'string' ? change : JSON.stringify(Object.assign(settings, change(settings)));
    return (
      app.json('check', JSON.stringify(who.event('PreToolUse', who.writeCall(path, content)))).permission === 'ask'
    );
  };
  const [claude, codex] = ['.claude/settings.local.json', '.codex/hooks.json'];
  const other = { hooks: [{ type: 'command', command: 'lint' }] };
  const withPre =
    (order) =>
    ({ hooks }) => ({ hooks: { ...hooks, PreToolUse: order(hooks.PreToolUse) } });
  const cases = [
    [claude, () => ({ permissions: { allow: ['Bash(ls)'] } }), false],
    [claude, withPre((groups) => [other, ...groups]), false],
    [claude, withPre(() => []), true],
    [claude, withPre(([group]) => [{ ...group, matcher: 'Read' }]), true],
    [claude, '{', true],
    ['.claude/settings.json', () => ({ disableAllHooks: true }), true],
    ['.claude/settings.json', () => ({ env: { NODE_OPTIONS: '-r ./x' } }), true],
    ['.claude/settings.json', () => ({ env: { GATE_ROUTE: 'engine' } }), true],
    [join(app.env.CLAUDE_CONFIG_DIR, 'settings.json'), () => ({ disableAllHooks: true }), true],
    [codex, withPre((groups) => [...groups, other]), false],
    [codex, withPre((groups) => [other, ...groups]), true],
    [codex, () => ({ note: 1 }), true],
    ['.codex/config.toml', 'model = "x"\n', false],
    ['.codex/config.toml', '[features]\nhooks = false\n', true],
    [join(app.env.CODEX_HOME, 'config.toml'), '[hooks.state."x"]\nenabled = false\n', true],
  ];
  expect(cases.map(([path, change], index) => [index, asked(path, change)])).toEqual(
    cases.map(([, , wanted], index) => [index, wanted]),
  );
});

test("the agent may tighten the bounds, needs a person to loosen them, and the person's own change applies at once", () => {
  const app = repo({ 'bounds.json': BOUNDS });
  const who = agent(app);
  const bounds = (more, options?) => who.write('bounds.json', JSON.stringify({ ...BOUNDS, ...more }), options);
  expect(bounds({ forbidden_areas: ['infra/', 'db/'] }).permission).toBeUndefined();
  expect(who.write('db/x', 'x\n').permission).toBe('deny');
  expect(bounds({ forbidden_areas: ['infra/'] }).reason).toContain('no longer forbids db');
  bounds({ forbidden_areas: ['infra/'] }, { yes: true });
  expect(who.write('db/x', 'x\n').permission).toBeUndefined();
  app.write({ 'bounds.json': {} });
  expect(who.write('infra/x', 'x\n').permission).toBeUndefined();
});

test('bounds that a script loosened are not in force, in the next session either, until the person approves', () => {
  const app = repo({ '.gitignore': 'bounds.json\n' }).write({ 'bounds.json': BOUNDS });
  const who = agent(app);
  who.bash(hidden('bounds.json', {}));
  expect(who.write('infra/x', 'x\n')).toMatchObject({
    permission: 'deny',
    message: expect.stringContaining('not in force'),
  });
  expect(who.stop().message).toMatch(/scope BLOCK.*bounds changed/s);
  const next = agent(app);
  expect(next.write('infra/x', 'x\n').permission).toBe('deny');
  app.gate(`approve ${app.json('pending').pending[0].id} --yes`);
  expect(next.write('infra/x', 'x\n').permission).toBeUndefined();
});

test('a mode that a script lowered is not in force, and bounds that a branch brings are', () => {
  const app = repo({ 'bounds.json': BOUNDS, '.gate/config.json': { mode: 'guard' } });
  app.sh('git switch -qc open && echo {} > bounds.json && git commit -qam open && git switch -q main');
  const who = agent(app);
  who.bash(hidden('.gate/config.json', { mode: 'observe' }));
  expect([who.write('infra/x', 'x\n').permission, app.json('doctor').mode]).toEqual(['deny', 'guard']);
  who.bash('git switch open');
  expect(who.write('infra/x', 'x\n').permission).toBeUndefined();
  expect(app.json('report').actions.at(-1).outcome).toBe('succeeded');
});

test.each([
  [{}, { mode: 'strict', criticality: { C3: ['a'] }, checks: ['npm test'], rules: { 'git.push': 'deny' } }, false],
  [{ criticality: { C3: ['a/b'] } }, { criticality: { C4: ['a/**'] } }, false],
  [{ mode: 'strict' }, {}, true],
  [{ criticality: { C4: ['a'] } }, { criticality: { C3: ['a'] } }, true],
  [{}, { criticality: { C0: ['**'] } }, true],
  [{}, { thresholds: { max_expected_loss: 0.9 } }, true],
  [{}, { generated: ['src/**'] }, true],
  [{}, { rules: { 'git.push-force': 'pass' } }, true],
  [{ checks: ['npm test'] }, {}, true],
])('from %j to %j the config loosens: %s', (before, after, loosens) => {
  const texts = (config) => ({ '.gate/config.json': JSON.stringify(config) });
  expect(loosening(texts(before), texts(after)).length > 0).toBe(loosens);
});

test.each([
  ['src', 'src/a.ts', true],
  ['src', 'src2/a.ts', false],
  ['src/**', 'src/.hidden/a', true],
  ['src/**', 'src2/a', false],
  ['**/*.sql', 'a/b.sql', true],
  ['*.sql', 'a/b.sql', false],
  ['pkg/*/gen', 'pkg/a/gen/x.ts', true],
  ['app/[id]', 'app/[id]/page.tsx', true],
  ['app/(shop)/*.tsx', 'app/(shop)/page.tsx', true],
  ['**', 'a', true],
])('the pattern %s covers %s: %s', (pattern, path, covers) => {
  expect(findPattern([pattern], path) !== undefined).toBe(covers);
});

test.each([
  ['export GITHUB_TOKEN=abc123 && make', 'export GITHUB_TOKEN=*** && make'],
  ['curl -H "Authorization: Bearer abc.def" x', 'curl -H "Authorization: Bearer ***" x'],
  ['psql postgres://me:s3cret@db/app', 'psql postgres://me:***@db/app'],
  ['mysql -u root -ps3cret app', 'mysql -u root -p*** app'],
  ['login --password "a b" -v', 'login --password *** -v'],
  ['curl -u me:s3cret x', 'curl -u me:*** x'],
  ['echo ghp_0123456789abcdefghij', 'echo ***'],
  ['TOKEN=$TOKEN git push -u origin main && mkdir -p a', 'TOKEN=$TOKEN git push -u origin main && mkdir -p a'],
])('%s is stored as %s', (command, masked) => {
  expect(maskSecrets(command)).toBe(masked);
});

test("the person's change to the bounds applies at once after they refused a command", () => {
  const app = repo({ 'bounds.json': BOUNDS });
  const who = agent(app);
  const refused = who.call('Bash', { command: 'some-tool' });
  who.pre(refused);
  who.log(refused, { is_error: true, content: 'No' }, { toolDenialKind: 'user-rejected' });
  app.write({ 'bounds.json': {} });
  expect(who.write('infra/x', 'x\n').permission).toBeUndefined();
});

test("an agent's `gate bounds --out` is a write of the bounds like any other", () => {
  expect(agent(repo({ 'bounds.json': BOUNDS })).ask('npx gate bounds --from kiro --out bounds.json').permission).toBe(
    'ask',
  );
});

test("a stash that would take gate's own settings with it needs a person", () => {
  const app = repo();
  app.gate('install');
  const who = agent(app);
  expect(['git stash --all', 'git stash -u'].map((command) => who.ask(command).permission)).toEqual(['ask', undefined]);
});
