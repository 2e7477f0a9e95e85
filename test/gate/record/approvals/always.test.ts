import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const SCRIPT = '#!/bin/sh\ndocker compose down -v --remove-orphans\ndocker compose exec -T backend pytest\n';

/** The hook hears of the whole call, and nothing is run. */
const pretend = (who, command) => who.perform(who.call('Bash', { command }), () => ({ stdout: 'ok' }));
const held = (app) => app.json('pending').pending.at(-1).id;

test('a command is remembered with its effects, on any commit, until its script changes or the answer is withdrawn', () => {
  const app = repo({ 'scripts/test.sh': SCRIPT });
  const who = agent(app, 'codex');
  const run = (command = 'sh scripts/test.sh') => pretend(who, command).permission;
  expect(run()).toBe('deny');
  const id = held(app);
  expect(app.json(`approve ${id} --always --yes`)).toMatchObject({ approved: true, always: true });
  expect(app.json('pending').pending).toEqual([]);
  app.commit({ 'a.txt': 'a\n' });
  expect([run(), run()]).toEqual([undefined, undefined]);
  expect(run('sh scripts/test.sh; true')).toBe('deny');
  app.write({ 'scripts/test.sh': `${SCRIPT}docker volume rm prod\n` });
  expect(run()).toBe('deny');
  app.write({ 'scripts/test.sh': SCRIPT });
  expect(run()).toBeUndefined();

  expect(app.gate('pending --always').stdout).toMatch(new RegExp(`^${id.slice(0, 12)} .*\\$ sh scripts/test.sh`));
  expect(app.gate(`reject ${id.slice(0, 8)}`).stdout).toContain('Withdrew');
  expect([run(), app.json('pending --always').always]).toEqual(['deny', []]);
});

test('such a command no longer raises the tier', () => {
  const app = repo({ 'scripts/test.sh': SCRIPT });
  const first = agent(app);
  first.perform(
    first.call('Bash', { command: 'sh scripts/test.sh' }),
    () => {
      app.gate(`approve ${held(app)} --always --yes`);
    },
    { yes: true },
  );
  expect(first.stop().message).toContain('CRITICAL');
  const second = agent(app);
  expect(pretend(second, 'sh scripts/test.sh').permission).toBe('allow');
  expect(second.stop().message).toMatch(/^gate {2}CONTAINED[^\n]*$/);
  expect(app.json(`report ${second.session}`).actions).toContainEqual(
    expect.objectContaining({ reversibility: 'irreversible', always: true }),
  );
});

test('a rule is remembered for its path alone, and every other rule still holds there', () => {
  const config = { criticality: { C4: ['db'] } };
  const app = repo({
    '.env': 'A=1\n',
    'web/.env': 'A=1\n',
    'db/a.json': '1\n',
    'db/b.json': '1\n',
    '.gate/config.json': config,
  });
  const who = agent(app, 'codex');
  for (const [path, other] of [
    ['.env', 'web/.env'],
    ['db/a.json', 'db/b.json'],
  ]) {
    expect(who.write(path, '2\n').permission).toBe('deny');
    app.gate(`approve ${held(app)} --always --yes`);
    const answers = [who.write(path, '3\n'), who.bash(`sed -i s/3/4/ ${path}`), who.write(other, '3\n')];
    expect(
      answers.map(({ permission }) => permission),
      path,
    ).toEqual([undefined, undefined, 'deny']);
  }
  expect(who.write('db/a.json', '{\n').reason).toContain('would no longer parse');
  expect(app.json('report').scope.findings.map(({ kind }) => kind)).not.toContain('not approved');
  app.gate('scope --forbid .env');
  expect(who.write('.env', '5\n').reason).toContain('forbidden area');
});

test("no yes to a change of gate's rules is remembered, and an agent cannot give one", () => {
  const app = repo({ 'bounds.json': { forbidden_areas: ['db'] } });
  const who = agent(app, 'codex');
  for (const hold of [() => who.write('bounds.json', '{}\n'), () => who.ask('rm bounds.json')]) {
    expect(hold().permission).toBe('deny');
    expect(app.gate(`approve ${held(app)} --always --yes`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('Leave out --always'),
    });
  }
  expect(who.ask(`gate approve ${held(app)} --always --yes`).permission).toBe('deny');
});

test('any edit of what a command runs is asked about, and an edit of the rest of the manifest is not', () => {
  const scripts = { e2e: 'sh scripts/test.sh', reset: 'psql -f reset.sql' };
  const app = repo({ 'scripts/test.sh': SCRIPT, 'reset.sql': 'drop table a;\n', 'package.json': { scripts } });
  const who = agent(app, 'codex');
  const run = () => ['e2e', 'reset'].map((name) => pretend(who, `npm run ${name}`).permission);
  run();
  for (const { id } of app.json('pending').pending) app.gate(`approve ${id} --always --yes`);
  app.write({ 'package.json': { version: '2.0.0', scripts } });
  expect(run()).toEqual([undefined, undefined]);
  app.write({
    'scripts/test.sh': `export COMPOSE_PROJECT_NAME=prod\n${SCRIPT}`,
    'reset.sql': '\\c prod\ndrop table a;\n',
  });
  expect(run()).toEqual(['deny', 'deny']);
});

test('a loss that differs each time is not remembered', () => {
  const app = repo({ 'a.txt': 'a\n' }).write({ 'a.txt': 'mine\n' });
  const who = agent(app, 'codex');
  for (const command of ['git reset --hard', 'rm -rf "$DIR"/x', 'cat list | xargs rm -rf'])
    expect(app.gate(`approve ${who.ask(command).id} --always --yes`).stderr, command).toContain('Leave out --always');
});

test("after a yes at the host's prompt, the next prompt offers always, which works once the call is over", () => {
  const app = repo({ 'scripts/test.sh': SCRIPT, '.env': 'A=0\n' });
  const who = agent(app);
  const tries = [
    () => who.perform(who.call('Bash', { command: 'sh scripts/test.sh' }), () => ({}), { yes: true }),
    () => who.write('.env', `A=${who.calls + 1}\n`, { yes: true }),
  ];
  for (const send of tries) {
    expect(send().reason).not.toContain('--always');
    const [, offered] = /`gate (approve \w+ --always)`/.exec(send().reason);
    expect(app.json('pending').pending).toEqual([]);
    expect(app.gate(`${offered} --yes`).status).toBe(0);
    expect(send().permission).not.toBe('ask');
  }
});

test('withdrawing an answer withdraws the approval of the write that it was given for', () => {
  const app = repo({ '.env': 'A=1\n' });
  const who = agent(app, 'codex');
  const { id } = who.write('.env', 'A=2\n');
  app.gate(`approve ${id} --always --yes`);
  app.gate(`reject ${id}`);
  expect(who.write('.env', 'A=2\n').permission).toBe('deny');
});
