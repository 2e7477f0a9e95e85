import { expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { repo } from '../support/repo.ts';

const CONFIG = { criticality: { C3: ['src/**'], C4: ['db/**'] } };
const FILES = {
  '.gate/config.json': CONFIG,
  'bounds.json': { editable_paths: ['src/', 'db/'] },
  'db/1.sql': 'a\n',
  'src/price.ts': 'export const price = (n: number): number => n;\n',
};

test.each([
  ['claude', 'A yes allows this one call. If nobody is here to answer, it waits for `gate approve '],
  ['codex', 'A person must allow it, with `gate approve '],
])('a hold on %s names only the ways out that it has', (host, way) => {
  const who = agent(repo(FILES), host);
  for (const { reason } of [who.write('db/1.sql', 'b\n'), who.ask('npm publish')]) expect(reason).toContain(way);
});

test('a confirmation does not read as a plain proceed', () => {
  const app = repo(FILES);
  const { reason, id } = agent(app).write('src/price.ts', FILES['src/price.ts'].replace('number)', 'number, m = 1)'));
  expect(reason).toMatch(/^gate: src\/price.ts is marked sensitive .* needs your approval\./);
  expect(app.gate('pending').stdout).toContain(`${id}  confirm  src/price.ts`);
  expect(app.gate(`approve ${id}`).stdout).toContain('Held: src/price.ts is marked sensitive');
});

test('a prompt is in plain words, and a denial names its rule for the agent', () => {
  const app = repo({ ...FILES, '.gate/config.json': { ...CONFIG, rules: { 'git.commit': 'ask' } } });
  const holds = (who) => [who.write('db/1.sql', 'b\n'), who.ask('npm publish'), who.ask('git commit -m x')];
  const firstLines = (host) => holds(agent(app, host)).map(({ reason }) => reason.split('\n')[0]);
  expect(firstLines('claude')).toEqual([
    'gate: db/1.sql is marked critical in .gate/config.json, so this change needs your approval.',
    'gate: it publishes a package, which cannot be taken back: this package.',
    'gate: .gate/config.json has a rule for each commit.',
  ]);
  expect(app.gate('pending').stdout).not.toMatch(/ask_human|criticality|C4|git\.commit/);
  expect(firstLines('codex').join()).toMatch(/\(criticality\.c4\).*\(packages\.publish\).*\(git\.commit\)/);
});

test('a hold on the rules says how they are loosened', () => {
  const who = agent(repo(FILES));
  const loose = { mode: 'observe', criticality: { C1: ['lib'], C3: ['src/**'] }, generated: ['gen'] };
  expect(who.write('.gate/config.json', JSON.stringify(loose)).reason).toContain(
    'this change lowers the mode to observe; lowers lib to C1; takes db/** out of C4; marks gen as generated.',
  );
  expect(who.write('bounds.json', '{}').reason).toContain('this change makes every path editable.');
});

test('a candidate that has landed is called that, and not stale', () => {
  const app = repo(FILES);
  const { id } = agent(app).write('db/1.sql', 'b\n', { yes: true });
  for (const command of ['approve', 'assess', 'apply'])
    expect(app.gate(`${command} ${id}`)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('already landed'),
    });
});

test("times are on the person's clock", () => {
  const app = repo(FILES);
  agent(app).write('src/new.ts', 'export {};\n');
  app.env.TZ = 'Etc/GMT-5';
  const hoursAhead = (command) => {
    const [time] = /\d{4}-\d\d-\d\d \d\d:\d\d/.exec(app.gate(command).stdout);
    return Math.round((Date.parse(`${time}Z`) - Date.now()) / 3_600_000);
  };
  expect(['log', 'sessions', 'checkpoints', 'off --for 1h'].map(hoursAhead)).toEqual([5, 5, 5, 6]);
});
