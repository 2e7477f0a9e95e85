import { expect, test } from 'vitest';
import { seal } from '../../../../gate/base/state/seal.ts';
import { agent } from '../../../support/agent.ts';
import { diskOf } from '../../../support/disk.ts';
import { CLI, repo } from '../../../support/repo.ts';
import { request, rows, shuffled, trialOf, withHistory } from './support.ts';

const price = (parameters) => `export function price(${parameters}): number {\n  return 1;\n}\n`;
const area = (name) => ({
  [`src/${name}/a.ts`]: price('count: number'),
  [`src/${name}/b.ts`]: "import { price } from './a';\nprice(1);\n",
});
const FILES = { ...area('hot'), ...area('calm') };
const BREAKING = price('count: number, tax: number');
const assess = (app, name, more?) => app.json('assess -', request({ [`src/${name}/a.ts`]: BREAKING }, more));

function promoted(files = {}) {
  const app = withHistory(repo({ ...FILES, ...files }), rows(400));
  app.gate('learn');
  expect(app.gate('promote')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('dependency_break: promoted'),
  });
  return app;
}

test.each([
  ['too few rows', rows(60), 'it has 60 rows, and needs 100'],
  ['shuffled labels', shuffled(rows(400), 1), 'shuffled labels could give'],
])('promotion is refused on %s, with the reason', (_, given, reason) => {
  const app = withHistory(repo(), given);
  expect(app.gate('learn').stdout).toContain(reason);
  expect(app.gate('promote')).toMatchObject({ status: 1, stdout: expect.stringContaining(reason) });
  expect(app.exists('.git/gate/promoted.json')).toBe(false);
});

test('facts change nothing in shadow, count once promoted, and roll back one promotion at a time', () => {
  const app = withHistory(repo(FILES), rows(150));
  const byPriors = assess(app, 'hot').scores;
  expect(trialOf(app.json('promote')).refusal).toContain('`gate learn`');
  app.gate('learn');
  expect(assess(app, 'hot').scores).toEqual(byPriors);

  const first = app.json('promote').promoted.id;
  const once = assess(app, 'hot');
  expect(once.learned.promotion).toBe(first);
  expect(once.scores.expected_loss).toBeGreaterThan(byPriors.expected_loss);
  expect(assess(app, 'calm').scores.expected_loss).toBeLessThan(once.scores.expected_loss);
  expect(trialOf(app.json('promote')).refusal).toBe('the shadow is already promoted');

  withHistory(app, rows(900)).gate('learn');
  const second = app.json('promote').promoted.id;
  expect(assess(app, 'hot').learned.promotion).toBe(second);
  expect(app.json('promote --rollback')).toMatchObject({ rolled_back: second, in_force: first });
  expect(assess(app, 'hot').scores).toEqual(once.scores);
  expect(app.json('promote --rollback')).toMatchObject({ rolled_back: first, in_force: null });
  expect(assess(app, 'hot').scores).toEqual(byPriors);
  expect(app.json('promote --rollback')).toMatchObject({ status: 1, error: expect.stringContaining('no facts') });
});

test("the hook's assessment names its facts, and is recomputed from its record alone", () => {
  const app = promoted();
  agent(app).write('src/hot/a.ts', BREAKING);
  const { sum, ...entry } = app.ledger().find(({ type }) => type === 'assessment');
  const { id, scores, learned } = entry.assessment;
  expect(learned.adjustments[0].facts.map(({ scope }) => scope).sort()).toEqual([
    'area:src/hot',
    'kind:contract',
    'repository',
  ]);

  const elsewhere = repo().write({ '.git/gate/ledger.jsonl': `${seal(entry)}\n` });
  const { status, assessments } = elsewhere.json(['recompute', id.slice(0, 8)]);
  expect([status, assessments[0].scores]).toEqual([0, scores]);
  expect(assessments[0].by_priors).toEqual(assess(repo(FILES), 'hot').scores);
  expect(elsewhere.gate(['recompute', id]).stdout).toMatch(/area:src\/hot x\d.*It matches the record/s);

  learned.adjustments[0].facts.pop();
  elsewhere.write({ '.git/gate/ledger.jsonl': `${seal(entry)}\n` });
  expect(elsewhere.gate(['recompute', id])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('differs from the record in expected_loss'),
  });
});

test('no fact loosens a path rule or a declared risk', () => {
  const app = repo({
    ...FILES,
    ...area('vital'),
    ...area('vault'),
    '.gate/config.json': { criticality: { C3: ['src/hot/**'], C4: ['src/vital/**'] } },
    'bounds.json': { forbidden_areas: ['src/vault/'] },
  });
  const fitted = { through: 0, facts: [{ scope: 'repository', shift: -9, rows: 1, events: 0, expected: 1 }] };
  const rates = { dependency_break: fitted, test_regression: fitted, failure: fitted };
  const byPriors = assess(app, 'hot').scores;
  app.write({ '.git/gate/promoted.json': { version: 1, id: 'lax', at: '', rates } });
  expect(assess(app, 'calm').scores.expected_loss).toBeLessThan(0.01);
  const critical = assess(app, 'hot');
  expect([critical.rule, critical.scores.rau]).toEqual(['risk.over-limit', expect.closeTo(byPriors.rau, 9)]);
  expect(['vital', 'vault'].map((name) => assess(app, name).rule)).toEqual(['criticality.c4', 'scope.forbidden']);
  const risks = [{ event: 'dependency_break', p_event: 0.5 }];
  expect(assess(app, 'calm', { risks }).scores.expected_loss).toBeCloseTo(0.3, 3);
});

test('damaged facts leave the priors in force, say so, and go with a rollback', () => {
  const app = promoted().write({ '.git/gate/promoted.json': '{"version":1,"rates":' });
  const { learned, missing_evidence, decision } = assess(app, 'hot');
  expect([learned, decision, missing_evidence]).toEqual([
    undefined,
    'proceed',
    [expect.stringContaining('is damaged')],
  ]);
  expect(app.json('promote --rollback')).toMatchObject({ status: 0, in_force: null });
  expect(assess(app, 'hot').missing_evidence).toEqual([]);
});

test('an agent cannot promote or roll back', () => {
  const app = promoted();
  const claude = agent(app);
  for (const command of ['gate promote', 'npx gate promote --rollback', `node ${CLI} promote`])
    expect(claude.ask(command).permission).toBe('deny');
  expect(claude.write('.git/gate/promoted.json', '{}').permission).toMatch(/ask|deny/);
  const unseen = app.run(process.execPath, [CLI, 'promote', '--rollback'], { env: { ...app.env, CLAUDECODE: '1' } });
  expect([unseen.status, app.exists('.git/gate/promoted.json')]).toEqual([1, true]);
});

test('the scorecard sets the three side by side, counts holds and asks, and writes nothing', () => {
  const app = promoted({ '.gate/config.json': { criticality: { C3: ['src/hot/**'], C4: ['vital/**'] } } });
  const claude = agent(app);
  for (const path of ['src/hot/a.ts', 'vital/a.ts', 'one.ts', 'two.ts']) claude.write(path, BREAKING);
  const state = diskOf(app.path('.git/gate'));
  const card = app.json('scorecard');
  expect(card).toMatchObject({ assessments: 4, hold_rate: 0.25, ask_rate: 0.25, landed: 2, unknown: 4 });
  const { held_out, priors, shadow, promoted: inForce } = trialOf(card);
  expect([held_out, inForce, shadow.brier < priors.brier]).toEqual([120, shadow, true]);
  expect(app.gate('scorecard').stdout).toMatch(/25.0% held the agent.*priors +0\.\d+.*shadow.*promoted.*observed/s);
  expect(diskOf(app.path('.git/gate'))).toEqual(state);
});
