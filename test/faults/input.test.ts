import { appendFileSync, readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Agent, agent } from '../support/agent.ts';
import { fixture, readFixture, repo } from '../support/repo.ts';

const FILES = { 'a.txt': 'a\n', 'bounds.json': { forbidden_areas: ['infra/'] } };
const STRICT = { ...FILES, '.gate/config.json': { mode: 'strict' } };

describe.each(['claude', 'codex'])('%s', (host) => {
  const bad = (who) => {
    const whole = JSON.stringify(who.event('PreToolUse', who.writeCall('a.txt', 'A\n')));
    return [
      ['', 'is empty'],
      [whole.slice(0, -30), 'truncated'],
      ['[]', 'not a JSON object'],
      [
        JSON.stringify(who.event('PreToolUse', who.call('Bash', { command: 7 }))),
        '"tool_input.command" must be a string',
      ],
    ];
  };

  test('bad input is let through with a warning that names the cause, and the gap is recorded', () => {
    const app = repo(FILES);
    const who = agent(app, host);
    for (const [input, cause] of bad(who))
      expect(who.send(input)).toMatchObject({
        status: 0,
        permission: undefined,
        message: expect.stringContaining(cause),
      });
    expect(app.ledger().filter(({ type }) => type === 'gap')).toHaveLength(4);
    expect(who.stop().message).toContain('not checked');
  });

  test('in strict bad input is denied, but a bad Stop is never blocked', () => {
    const who = agent(repo(STRICT), host);
    for (const [input, cause] of bad(who))
      expect(who.send(input)).toMatchObject({ permission: 'deny', reason: expect.stringContaining(cause) });
    const { status, json } = who.send(JSON.stringify(who.event('Stop')).slice(0, -1));
    expect([status, Object.keys(json)]).toEqual([0, ['systemMessage']]);
  });

  test('the path rules hold for an event that is oversized or cut short', () => {
    const who = agent(repo(FILES), host);
    const huge = (path) => JSON.stringify(who.event('PreToolUse', who.writeCall(path, 'x'.repeat(33 * 2 ** 20))));
    expect(who.send(huge('a.txt'))).toMatchObject({
      permission: undefined,
      message: expect.stringContaining('larger than 32 MiB'),
    });
    expect([who.send(huge('infra/x')).permission, who.send(huge('infra/x').slice(0, 2000)).permission]).toEqual([
      'deny',
      'deny',
    ]);
  });

  test('an unknown event or tool is named and left alone', () => {
    const who = agent(repo(STRICT), host);
    expect(who.send(who.event('BeforeLunch'))).toMatchObject({
      status: 0,
      message: expect.stringContaining('"BeforeLunch"'),
    });
    expect(who.pre(who.call('Teleport', {}))).toMatchObject({
      status: 0,
      stdout: '',
      stderr: expect.stringContaining('"Teleport"'),
    });
  });

  test('every recorded payload is understood', async () => {
    const app = repo();
    const who = new Agent(app, host);
    const rooted = (name) =>
      JSON.parse(
        JSON.stringify(readFixture(`${host}/payloads/${name}`)).replace(
          /\/home\/dev\/demo(-codex)?(?=["/])/g,
          app.root,
        ),
      );
    for (const name of readdirSync(fixture(`${host}/payloads`))) {
      const { message = '', stderr } = who.send(rooted(name));
      expect(message + stderr, name).not.toMatch(/could not|does not know|no rules for/);
    }
  });
});

test.each([
  ['.gate/config.json', '{"mode": "guard",, }', 'line 1'],
  ['.gate/config.json', '{"mode": "strikt"}', '"mode" must be one of observe, guard, strict'],
  ['bounds.json', '{"forbidden_areas": "infra/"}', '"forbidden_areas" must be an array'],
  ['bounds.json', '{"forbiden_areas": []}', 'did you mean "forbidden_areas"'],
  ['bounds.json', '', 'is empty'],
])('with %s as %j the last readable rules hold, and the cause is named', (path, text, cause) => {
  const app = repo(FILES);
  const who = agent(app);
  app.write({ [path]: text });
  expect(who.write('a.txt', 'A\n')).toMatchObject({ permission: undefined, message: expect.stringContaining(cause) });
  expect(who.write('infra/x', 'x\n').permission).toBe('deny');
  expect(who.stop().message).toContain('scope WARN');
  expect([app.gate('verify').status, app.gate('doctor').stdout, app.read(path)]).toEqual([
    2,
    expect.stringContaining(cause),
    text,
  ]);
});

test('a broken config that says strict denies, even on first sight', () => {
  const who = agent(repo({ ...FILES, '.gate/config.json': '{"mode": "strict", oops' }));
  expect(who.write('a.txt', 'A\n')).toMatchObject({
    permission: 'deny',
    reason: expect.stringContaining('.gate/config.json is not valid JSON'),
  });
});

test('an unknown config key warns once', () => {
  const who = new Agent(repo({ '.gate/config.json': { $schema: 'x', critcality: {} } }));
  expect([who.write('a', 'a\n').message, who.write('b', 'b\n').message]).toEqual([
    expect.stringContaining('did you mean "criticality"'),
    undefined,
  ]);
});

test.each([
  [
    'a damaged approvals file',
    (app) => app.write({ '.git/gate/approvals.json': '{"version": 1, "appro' }),
    'approvals.json is damaged',
  ],
  ['state from a newer gate', (app) => app.write({ '.git/gate/approvals.json': '{"version": 99}' }), 'newer gate'],
  ['a state folder that cannot be made', (app) => app.write({ '.git/gate': 'a file' }), '.git/gate'],
])('with %s, path and command rules still hold and strict denies', (_, damage, cause) => {
  const app = repo(FILES);
  damage(app);
  const who = new Agent(app);
  expect(who.write('a.txt', 'A\n')).toMatchObject({ permission: undefined, message: expect.stringContaining(cause) });
  expect([who.write('infra/x', 'x\n').permission, who.ask('gate off').permission]).toEqual(['deny', 'deny']);
  expect(who.stop()).toMatchObject({ status: 0, sentBack: undefined });
  app.write(STRICT);
  expect(who.write('a.txt', 'B\n').permission).toBe('deny');
});

test('without git on PATH, edits are guarded as usual and a command says what is missing', () => {
  const app = repo(FILES);
  app.env.PATH = app.base;
  const who = agent(app);
  expect([who.write('a.txt', 'A\n').stdout, who.write('infra/x', 'x\n').permission]).toEqual(['', 'deny']);
  expect(who.ask('./codemod')).toMatchObject({
    permission: undefined,
    message: expect.stringContaining('git was not found'),
  });
});

test('a torn ledger line costs that record alone, and a lock whose owner died is broken', () => {
  const app = repo(FILES);
  const who = agent(app);
  appendFileSync(app.path('.git/gate/ledger.jsonl'), '{"v":1,"at":"20');
  app.write({ [`.git/gate/sessions/${who.session}/session.json.lock`]: String(app.run('true', []).pid) });
  expect(who.write('a.txt', 'A\n').after.stdout).toBe('');
  expect(app.gate('doctor').stdout).toMatch(/\d ledger records and 1 damaged line/);
  expect(JSON.parse(app.read('.git/gate/ledger.jsonl').trim().split('\n').at(-1)).type).toBe('landed');
});

test('when git hangs, the hook still answers', () => {
  const app = repo(FILES);
  const who = agent(app);
  app.write({ '../bin/git': '#!/bin/sh\nexec sleep 100\n' }).sh('chmod +x ../bin/git');
  app.env.PATH = `${app.path('../bin')}:${app.env.PATH}`;
  expect(who.ask('some-tool')).toMatchObject({
    permission: undefined,
    message: expect.stringContaining('past its deadline'),
  });
});
