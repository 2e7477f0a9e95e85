import { describe, expect, test } from 'vitest';
import { lessonsFor } from '../../../../gate/flows/learning/lessons.ts';
import { agent } from '../../../support/agent.ts';
import { CLI, repo } from '../../../support/repo.ts';
import { request, TSCONFIG } from './support.ts';

const price = (parameters, value = 1) => `export function price(${parameters}): number {\n  return ${value};\n}\n`;
const FILES = {
  'tsconfig.json': TSCONFIG,
  'src/price.ts': price('count: number'),
  'src/cart.ts': "import { price } from './price';\nexport const total = price(1);\n",
};
const [HARMLESS, BREAKING] = [price('count: number', 2), price('count: number, tax: number')];

const ids = (app) => app.ledger().flatMap(({ assessment }) => assessment?.id ?? []);
const outcomesOf = (app, id) => app.json(['outcome', id]).outcomes.map(({ at, rewind, ...outcome }) => outcome);
/** For dependency_break, test_regression and failure: the events, and the rows that would train. */
const training = (app) =>
  app
    .json('scorecard')
    .targets.map(({ events, rows }) => `${events}/${rows}`)
    .join(' ');

/** The hook is shown a command and its output. Nothing runs. */
const shows = (claude, command, stdout, status = 0) =>
  claude.perform(claude.call('Bash', { command }), () => ({ stdout, status }));
const tests = (claude, failed, command = 'npx vitest run | tail') =>
  shows(claude, command, ` Tests  ${failed ? '1 failed | ' : ''}2 passed (${failed ? 3 : 2})\n`);

describe('with no extra step', () => {
  test.each(['claude', 'codex'])('%s: a test run labels the one change since it passed', (host) => {
    const app = repo(FILES);
    const worker = agent(app, host);
    tests(worker, false);
    worker.write('src/price.ts', HARMLESS);
    worker.bash('git commit -qam more');
    tests(worker, false);
    worker.bash("sed -i 's/return 2/return 3/' src/price.ts");
    tests(worker, true);
    // The tests were already failing, so this one is unknown.
    worker.write('src/price.ts', price('count: number', 4));
    tests(worker, true);
    expect(ids(app).map((id) => outcomesOf(app, id))).toEqual([
      [{ source: 'tests', labels: { test_regression: false, success: true } }],
      [{ source: 'tests', labels: { test_regression: true, success: false } }],
      [],
    ]);
    expect(training(app)).toBe('0/0 1/2 1/2');
  });

  test.each([
    ['a second edit', (claude) => claude.write('src/cart.ts', 'export {};\n')],
    ["the person's edit", (claude) => claude.repo.write({ 'src/cart.ts': 'export {};\n' })],
  ])('beside %s, a pass is shared and a failure is unknown, and neither trains', (_, alsoChange) => {
    for (const failed of [false, true]) {
      const app = repo(FILES);
      const claude = agent(app);
      tests(claude, false);
      claude.write('src/price.ts', HARMLESS);
      alsoChange(claude);
      tests(claude, failed);
      expect(outcomesOf(app, ids(app)[0]).map(({ shared }) => shared)).toEqual(failed ? [] : [true]);
      expect(training(app)).toBe('0/0 0/0 0/0');
    }
  });

  test('a run of one file, or in another package, says nothing', () => {
    const app = repo({ ...FILES, 'web/a.ts': '' });
    const claude = agent(app);
    const runs = () =>
      ['npx vitest run src/a.test.ts', 'cd web && npx vitest run'].map((run) => tests(claude, false, run));
    runs();
    claude.write('src/price.ts', HARMLESS);
    runs();
    expect(outcomesOf(app, ids(app)[0])).toEqual([]);
  });

  test.each([
    ['', '0/1'],
    ['src/cart.ts(2,22): error TS2554: Expected 2 arguments, but got 1.\n', '1/1'],
    ["src/price.ts:1:1 - error TS2304: Cannot find name 'x'.\n\n  src/cart.ts:2:1\n    It is used here.\n", '0/0'],
  ])("a type check's output %j labels a break only in another file", (output, expected) => {
    const app = repo(FILES);
    const claude = agent(app);
    shows(claude, 'npx tsc --noEmit', '');
    claude.write('src/price.ts', BREAKING);
    shows(claude, 'npx tsc --noEmit', output, output ? 2 : 0);
    expect(training(app)).toBe(`${expected} 0/0 0/0`);
  });

  test("the compiler's check at Stop labels the break", () => {
    const app = repo(FILES);
    const claude = agent(app);
    claude.write('src/price.ts', BREAKING);
    expect(claude.stop().sentBack).toContain('src/cart.ts:2');
    expect(outcomesOf(app, ids(app)[0])).toEqual([{ source: 'compiler', labels: { dependency_break: true } }]);
  });

  test('--deep labels bytes that never land, against what gate foresaw without it, and as no success', () => {
    const app = repo(FILES);
    const retyped = request({ 'src/price.ts': price('count: Date[]') });
    const foreseen = app.json('assess -', retyped).scores.expected_loss;
    expect(app.json('assess - --deep', retyped).files[0].compiler.verdict).toBe('broken');
    app.json('assess - --deep', request({ 'src/price.ts': HARMLESS }));
    app.json('assess - --deep', request({ 'src/cart.ts': 'export const total = 2;\n' }));
    expect(training(app)).toBe('1/2 0/0 0/0');
    const chances = app.json('scorecard').targets[0].priors.bins.map(({ predicted }) => predicted);
    expect(chances.at(-1) * 0.6 + 0.04).toBeCloseTo(foreseen, 9);
  });

  test('a break that the compiler could not judge, as in JavaScript, is no label', () => {
    const app = repo({ 'a.js': 'export const a = 1;\n', 'b.js': "import { a } from './a.js';\nconsole.log(a);\n" });
    expect(app.json('assess - --deep', request({ 'a.js': 'export const c = 1;\n' })).breaks).toHaveLength(2);
    const claude = agent(app);
    claude.write('a.js', 'export const d = 1;\n');
    expect(claude.stop().sentBack).toContain('b.js');
    expect(training(app)).toBe('0/0 0/0 0/0');
  });

  test('a rewind is a failure of what it took back, until it is undone', () => {
    const app = repo(FILES);
    const claude = agent(app);
    claude.write('src/price.ts', HARMLESS);
    claude.stop();
    claude.write('src/price.ts', price('count: number', 3));
    claude.stop();
    app.gate('rewind --yes');
    expect(ids(app).map((id) => outcomesOf(app, id))).toEqual([
      [],
      [{ source: 'rewind', status: 'rejected', labels: { success: false } }],
    ]);
    expect(training(app)).toBe('0/0 0/0 1/1');
    app.gate('rewind --undo --yes');
    expect(training(app)).toBe('0/0 0/0 0/0');
  });
});

describe('gate outcome', () => {
  test('a candidate that has not wholly landed is never a success', () => {
    const app = repo(FILES);
    const { id } = app.json('assess -', request({ 'src/price.ts': HARMLESS, 'src/new.ts': 'export {};\n' }));
    const claude = agent(app);
    claude.write('src/price.ts', HARMLESS);
    expect(app.json(['outcome', id, 'completed'])).toMatchObject({
      status: 1,
      error: expect.stringContaining('never landed'),
    });
    expect(app.json(['outcome', id, 'skipped', '--label', 'success']).status).toBe(2);
    expect(app.json(['outcome', id, 'skipped', '--label', 'test_regression=no']).trains).toBe(false);
    claude.write('src/new.ts', 'export {};\n');
    expect(training(app)).toBe('0/0 0/0 0/0');
    expect(app.json(['outcome', id, 'completed'])).toMatchObject({ source: 'person', labels: { success: true } });
    expect(training(app)).toBe('0/0 0/0 0/1');
    expect(app.gate('log').stdout).toContain(`${id.slice(0, 12)}  skipped  test_regression=false  (person)`);
  });

  test('the same bytes reached from other bytes are another candidate, and `gate apply` is a landing', () => {
    const app = repo(FILES);
    const { id } = app.json('assess -', request({ 'src/price.ts': HARMLESS }));
    const claude = agent(app);
    claude.write('src/price.ts', price('count: number', 5));
    const applied = app.json('assess -', request({ 'src/price.ts': HARMLESS })).id;
    tests(claude, false);
    claude.bash(`node ${CLI} apply ${applied}`);
    tests(claude, true);
    expect([id, applied].map((one) => app.json(['outcome', one]).landed)).toEqual([false, true]);
    expect(training(app)).toBe('0/0 1/1 1/1');
  });

  test("the person's last word stands, also for a change that they made by hand", () => {
    const app = repo(FILES);
    const { id } = app.json('assess -', request({ 'src/price.ts': HARMLESS }));
    app.write({ 'src/price.ts': HARMLESS });
    app.gate(['outcome', id, 'completed', '--label', 'dependency_break=yes', '--label', 'test_regression=no']);
    expect(training(app)).toBe('1/1 0/1 1/1');
    app.gate(['outcome', id, 'completed', '--label', 'dependency_break=no']);
    expect(training(app)).toBe('0/1 0/0 0/1');
  });

  test("a label from the agent's shell is the agent's, and never trains", () => {
    const app = repo(FILES);
    const claude = agent(app);
    claude.write('src/price.ts', HARMLESS);
    const words = [CLI, 'outcome', ids(app)[0], 'completed', '--label', 'dependency_break=no'];
    expect(claude.bash(`node ${words.join(' ')}`).output).toContain('does not train');
    claude.bash(`node -e "require('child_process').execFileSync('node', process.argv.slice(1))" ${words.join(' ')}`);
    app.run(process.execPath, words, { env: { ...app.env, CLAUDECODE: '1' } });
    expect(outcomesOf(app, ids(app)[0]).map(({ source }) => source)).toEqual(['agent', 'agent', 'agent']);
    expect(training(app)).toBe('0/0 0/0 0/0');
  });

  test('a lesson is found by path, folder, symbol or words, with secrets masked, and stays text', () => {
    const app = repo(FILES);
    const { id } = app.json('assess -', request({ 'src/price.ts': BREAKING }));
    const { stdout } = app.gate(['outcome', id, 'rejected', '--lesson', 'Tax is \x1b[2Jper region; token=hunter2']);
    expect(stdout).toContain('Tax is \\x1b[2Jper region; token=***');
    const found = (query) => lessonsFor({ dir: app.path('.git/gate') }, query).map(({ source }) => source);
    for (const query of [
      { paths: ['src/price.ts'] },
      { paths: ['src/'] },
      { symbols: ['price'] },
      { words: ['tax', 'REGION'] },
    ])
      expect(found(query)).toEqual(['person']);
    for (const query of [{}, { paths: ['src/price'] }, { words: ['tax', 'cart'] }]) expect(found(query)).toEqual([]);
    expect(app.sh('cat .git/gate/*.jsonl')).not.toContain('hunter2');
  });

  test('bad input names its cause, and records nothing', () => {
    const app = repo(FILES);
    const { id } = app.json('assess -', request({ 'src/price.ts': HARMLESS }));
    for (const [words, cause] of [
      [['zzz', 'skipped'], 'no candidate has the id "zzz"'],
      [[id, 'done'], 'completed, skipped, rejected'],
      [[id, '--lesson', 'x'], 'the status is missing'],
      [[id, 'skipped', '--label', 'broke=yes'], 'The names are success, dependency_break'],
      [[id, 'skipped', '--label', 'test_regression', '--label', 'test_regression=no'], 'both yes and no'],
      [[id, 'skipped', '--lesson', 'x'.repeat(1001)], 'has 1001 characters'],
    ])
      expect(app.gate(['outcome', ...words])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    expect(outcomesOf(app, id)).toEqual([]);
  });
});
