import { expect, test } from 'vitest';
import { Agent, agent } from '../support/agent.ts';
import { diskOf } from '../support/disk.ts';
import { repo } from '../support/repo.ts';
import { cli, inject, operations, recordsOf, request } from './support.ts';

const SIXTEEN = Array.from({ length: 16 }, (_, index) => index);
const together = (name, calls, more = {}) =>
  Promise.all(calls.map(([who, call]) => who.sendSoon(who.event(name, { ...call, ...more }))));
const filesOf = (app, who) => app.json(`report ${who.session}`).files.map(({ path }) => path);

test('16 calls at once, in two sessions that gate has not seen, are each recorded once and to their own session', async () => {
  const app = repo({ 'lib.ts': 'export const one = 1;\n' });
  const start = diskOf(app.root);
  const agents = [new Agent(app), new Agent(app)];
  const text = (index) => `import { one } from './lib';\nexport const n = one + ${index};\n`;
  const calls = SIXTEEN.map((index) => {
    const who = agents[index % 2];
    const command = `touch f${index}.ts`;
    return [who, index % 4 < 2 ? who.writeCall(`f${index}.ts`, text(index)) : who.call('Bash', { command })];
  });
  const before = await together('PreToolUse', calls);
  app.write(Object.fromEntries(SIXTEEN.map((index) => [`f${index}.ts`, text(index)])));
  for (const [who, call] of calls) who.log(call, { content: '' });
  // A host with gate installed at two levels can report one call twice.
  const after = await together('PostToolUse', [...calls, ...calls.slice(0, 4)], { tool_response: {} });

  expect([...before, ...after].flatMap(({ message, permission }) => message ?? permission ?? [])).toEqual([]);
  expect(['session', 'landed', 'command', 'command-end'].map((type) => recordsOf(app, type).length)).toEqual([
    2, 8, 8, 8,
  ]);
  const own = (side) => SIXTEEN.filter((index) => index % 2 === side).map((index) => `f${index}.ts`);
  expect(agents.map((who) => filesOf(app, who).sort())).toEqual([own(0).sort(), own(1).sort()]);
  app.gate(`rewind --session ${agents[0].session} --yes`);
  expect(Object.keys(diskOf(app.root)).sort()).toEqual([...own(1), ...Object.keys(start)].sort());
});

test("16 calls at once spend a person's approval of a command once", async () => {
  const app = repo();
  const who = agent(app);
  const command = 'npm publish';
  app.gate(`approve ${who.ask(command).id} --yes`);
  const replies = await together(
    'PreToolUse',
    SIXTEEN.map(() => [who, who.call('Bash', { command })]),
  );
  expect(replies.map(({ permission }) => permission).sort()).toEqual(['allow', ...Array(15).fill('ask')]);
  expect(app.json('pending').pending).toHaveLength(1);
});

test('hooks that all find a killed apply undo it once', async () => {
  const app = repo(Object.fromEntries(SIXTEEN.map((index) => [`f${index}`, 'old\n'])));
  const start = diskOf(app.root);
  const who = agent(app);
  const assess = () =>
    app.json('assess -', request(Object.fromEntries(SIXTEEN.map((index) => [`f${index}`, 'new\n']))));
  const apply = cli(`apply ${assess().id}`);
  const points = operations(app, apply, 'kill');
  app.sh('git checkout -q .');
  assess();
  inject(app, apply, 'kill', { FAULT_AT: String(points.findLastIndex((point) => point.startsWith('link ')) + 1) });
  expect(app.read('f0')).toBe('new\n');
  const replies = await together(
    'PreToolUse',
    SIXTEEN.slice(8).map((index) => [who, who.writeCall(`g${index}`, 'x\n')]),
  );
  expect([replies.map(({ stdout }) => stdout).join(''), diskOf(app.root)]).toEqual(['', start]);
});

test('where the programs of two sessions overlap, neither is blamed for what the other may have written', () => {
  const app = repo({ 'bounds.json': { forbidden_areas: ['vault/'] }, 'vault/key': 'k\n', a: 'a\n' });
  const [first, second] = [agent(app), agent(app)];
  const [early, late] = [first, second].map((who) => who.call('Bash', { command: 'some-tool' }));
  first.pre(early);
  second.pre(late);
  app.write({ 'vault/key': 'changed by the first\n' });
  first.post(early);
  app.write({ a: 'changed by the second\n' });
  second.post(late);
  expect([filesOf(app, first), filesOf(app, second)]).toEqual([[], ['a']]);
  expect(second.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('vault/key') });
});

test("a session's test run does not take a change away from the program that made it", () => {
  const app = repo({ a: 'a\n' });
  const [tester, writer] = [agent(app), agent(app)];
  const run = tester.call('Bash', { command: 'npx vitest run' });
  const tool = writer.call('Bash', { command: 'some-tool' });
  tester.pre(run);
  writer.pre(tool);
  app.write({ a: 'A\n' });
  tester.post(run);
  writer.post(tool);
  expect([filesOf(app, tester), filesOf(app, writer)]).toEqual([[], ['a']]);
});
