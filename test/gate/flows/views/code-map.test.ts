import { expect, onTestFinished, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { serve } from '../../../support/dashboard.ts';
import { repo } from '../../../support/repo.ts';

const FILES = {
  'src/engine.ts': 'export default class Reactor {\n  ignite(): void {}\n  vent(): void {}\n}\n',
  'src/late.ts': 'function lateBloomer(): void {}\nexport default lateBloomer;\n',
  'src/tools.ts': 'export const probeOnly = 1;\nexport const neverUsed = 2;\nconst hiddenOne = 3;\n',
  'src/main.ts':
    "import Core from './engine';\nimport run from './late';\nexport const core = new Core();\ncore.ignite();\nrun();\n",
  'src/spare.ts': "import Core from './engine';\nexport const spare = new Core();\n",
  'src/tools.test.ts': "import { probeOnly } from './tools';\nconsole.log(probeOnly);\n",
  'lib/pump.py': 'class Pump:\n    def prime_valve(self):\n        pass\n',
};

async function mapOf(app) {
  const { api, stop } = await serve(app);
  onTestFinished(stop);
  return (query) => api(`map?${new URLSearchParams(query)}`);
}

test('search finds default exports by their own names, members, and what only tests use or nothing does', async () => {
  const map = await mapOf(repo(FILES));
  const cases = {
    reactor: [{ path: 'src/engine.ts', symbol: 'Reactor', fan_in: 2 }],
    bloomer: [{ path: 'src/late.ts', symbol: 'lateBloomer', fan_in: 1 }],
    ignite: [{ path: 'src/engine.ts', symbol: 'Reactor.ignite', fan_in: null }],
    'Pump.prime': [{ path: 'lib/pump.py', symbol: 'Pump.prime_valve', fan_in: null }],
    probeonly: [{ path: 'src/tools.ts', symbol: 'probeOnly', fan_in: 0, tests_only: true }],
    'tools never': [{ path: 'src/tools.ts', symbol: 'neverUsed', fan_in: 0 }],
    'engine.ts': [{ path: 'src/engine.ts', fan_in: 2 }],
    hiddenOne: [],
    '(*': [],
  };
  for (const [search, matches] of Object.entries(cases))
    expect((await map({ search })).matches, search).toEqual(matches);

  const reactor = await map({ path: 'src/engine.ts', symbol: 'Reactor' });
  expect([reactor.reach.dependents, reactor.files[0].symbols]).toEqual([
    2,
    [{ name: 'Reactor', fan_in: 2, light: 'touched' }],
  ]);
  expect(reactor.edges.filter(({ lit }) => lit).map(({ to }) => to[1])).toEqual(['Reactor', 'Reactor']);
  const { reach } = await map({ path: 'src/engine.ts', symbol: 'Reactor.ignite' });
  expect(reach).toMatchObject({ dependents: 2, member: { owner: 'Reactor', users: ['src/main.ts'] } });
  expect((await map({ path: 'src/tools.ts', symbol: 'probeOnly' })).reach).toMatchObject({ dependents: 1, tests: 1 });
  expect((await map({ path: 'src/tools.ts', symbol: 'neverUsed' })).reach.dependents).toBe(0);

  for (const [path, symbol, cause] of [
    ['src/tools.ts', 'nope', 'src/tools.ts does not export nope'],
    ['src/engine.ts', 'Reactor.melt', 'Reactor has no member melt'],
    ['src/gone.ts', '', 'the index has no file src/gone.ts'],
  ]) {
    const answer = await map({ path, symbol });
    expect([answer.reach, answer.unknown]).toEqual([undefined, expect.stringContaining(cause)]);
  }
});

test("a session's map leaves out what was rewound, until that is undone", async () => {
  const app = repo(FILES);
  const claude = agent(app);
  claude.write('src/tools.ts', FILES['src/tools.ts'].replace('= 2', '= 4'));
  claude.stop();
  claude.bash("sed -i 's/vent/purge/' src/engine.ts");
  claude.stop();
  const map = await mapOf(app);
  const touched = async () =>
    (await map({ session: 'latest' })).files.flatMap(({ path, light }) => (light === 'touched' ? path : [])).sort();
  expect(app.gate('rewind --yes').status).toBe(0);
  expect(await touched()).toEqual(['src/tools.ts']);
  expect(app.gate('rewind --undo --yes').status).toBe(0);
  expect(await touched()).toEqual(['src/engine.ts', 'src/tools.ts']);
});
