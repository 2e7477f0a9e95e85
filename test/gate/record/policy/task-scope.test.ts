import { describe, expect, test } from 'vitest';
import { beyondPlan } from '../../../../gate/judge/scope/plan.ts';
import { parseBounds } from '../../../../gate/record/policy/bounds.ts';
import { parseConfig } from '../../../../gate/record/policy/config.ts';
import { agent } from '../../../support/agent.ts';
import { CLI, repo } from '../../../support/repo.ts';
import { playTurn } from '../../../support/turns.ts';

const FILES = { 'src/auth/a.txt': 'a\n', 'src/pay/p.txt': 'p\n', 'db/1.txt': '1\n', 'infra/i.txt': 'i\n' };
const kinds = (app, session = 'latest') =>
  app.json(`report ${session}`).scope.findings.map(({ kind, text }) => `${kind}: ${text}`);
/** The agent's own `gate`, with nothing in its environment to show whose it is. */
const gateBy = (who, args) => who.perform(who.call('Bash', { command: `gate ${args}` }), () => who.repo.gate(args));

describe('gate scope', () => {
  test('adds to the committed bounds, shows where each comes from, and leaves no file behind', () => {
    const app = repo({ ...FILES, 'bounds.json': { forbidden_areas: ['infra'] } });
    app.at(app.path('src')).gate('scope auth new --forbid ../db --max-files 2');
    expect(app.gate('scope').stdout).toBe(
      [
        'editable   src/auth  from gate scope',
        'editable   src/new   from gate scope  (no such path yet)',
        'forbidden  infra     from bounds.json',
        'forbidden  db        from gate scope',
        'budget     2 files   from gate scope',
        'Set by you on the branch main. `gate scope --clear` ends it.\n',
      ].join('\n'),
    );
    expect(app.sh('git status --short')).toBe('');
    expect(app.write({ 'db/1.txt': '2\n' }).json('verify')).toMatchObject({ status: 1, forbidden_hits: ['db/1.txt'] });
    expect(app.json('scope --clear')).toMatchObject({ editable_paths: [], forbidden_areas: ['infra'], task: null });
    for (const args of ['../elsewhere', '--max-files many', '--forbid !db'])
      expect(app.gate(`scope ${args}`), args).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(args.split(' ').at(-1)),
      });
  });

  test('the agent is told once, a forbidden write is denied, and a stray one is reported', () => {
    const app = repo(FILES);
    const who = agent(app);
    who.write('infra/i.txt', 'before any scope\n');
    expect(who.stop().message).not.toContain('scope');
    app.gate('scope src/auth --forbid db infra');
    expect(who.write('src/auth/a.txt', 'A\n').notes).toBe(
      "gate: the task's bounds: keep your changes in src/auth; never change db, infra.",
    );
    expect(who.write('src/auth/a.txt', 'AA\n').notes).toBeUndefined();
    expect([who.write('db/1.txt', '2\n').permission, who.bash('rm db/1.txt').permission]).toEqual(['deny', 'deny']);
    who.write('src/pay/p.txt', 'P\n');
    expect(who.stop().message).toMatch(/scope WARN.*outside scope +src\/pay\/p.txt/s);
    expect(kinds(app)).toEqual(['outside scope: src/pay/p.txt']);
    expect(agent(app).start().notes).toContain('keep your changes in src/auth');
    app.gate('scope --clear');
    expect(who.write('db/1.txt', '2\n').notes).toBe('gate: the task has no bounds now.');
  });

  test('an agent can set and tighten a scope, and not loosen it', () => {
    const app = repo(FILES);
    const who = agent(app);
    for (const args of ['scope src --max-files 5', 'scope src/auth --forbid db --max-files=3'])
      expect(gateBy(who, args).permission, args).toBeUndefined();
    const set = {
      editable_paths: ['src/auth'],
      forbidden_areas: ['db'],
      churn_budget: { max_files: 3 },
      task: { set_by: 'agent' },
    };
    expect(app.json('scope')).toMatchObject(set);
    for (const args of ['--clear', 'src', '--max-files 4', '--clear src/auth --max-files 3', '.'])
      expect(gateBy(who, `scope ${args}`), args).toMatchObject({
        permission: 'deny',
        reason: expect.stringContaining('only the person can loosen'),
      });
    const hidden = who.perform(who.call('Bash', { command: 'some-tool' }), () =>
      app.run(process.execPath, [CLI, 'scope', '--clear']),
    );
    expect(hidden.output).toContain('only the person can loosen');
    expect(app.json('scope')).toMatchObject(set);
  });

  test("the hook records an agent's scope, for a sandbox in which the CLI cannot", () => {
    const app = repo(FILES);
    const who = agent(app, 'codex');
    who.ask('cd src && gate scope auth --forbid ../db pay --max-lines 40');
    expect(app.json('scope')).toMatchObject({
      editable_paths: ['src/auth'],
      forbidden_areas: ['db', 'src/pay'],
      churn_budget: { max_lines: 40 },
    });
  });

  test("it follows the agent to another branch, and ends with the person's switch", () => {
    const app = repo(FILES);
    app.gate('scope --forbid db');
    const who = agent(app);
    for (const command of [
      'git switch -qc feat',
      'git branch -m renamed',
      'git switch -q --detach',
      'git switch -qc last',
    ]) {
      who.bash(command);
      expect(who.write('db/1.txt', '2\n').permission, command).toBe('deny');
    }
    app.sh('git switch -q main');
    expect(who.write('db/1.txt', '2\n')).toMatchObject({
      permission: undefined,
      message: expect.stringContaining('the scope that was set on the branch last has ended'),
    });
    for (const where of ['--detach', 'last']) {
      app.sh(`git switch -q ${where}`);
      expect(app.json('scope').task, where).toBeNull();
    }
  });

  test('it holds for its session in another worktree, and for no session that began there', () => {
    const app = repo(FILES);
    app.sh('git worktree add -q ../side');
    const side = app.at(app.path('../side'));
    app.gate('scope src --forbid db --max-files 1');
    const who = agent(app);
    who.write('src/auth/a.txt', 'A\n');
    who.cwd = side.root;
    expect([who.write('db/1.txt', '2\n').permission, who.ask('gate scope .').permission]).toEqual(['deny', 'deny']);
    who.cwd = app.root;
    who.write('src/pay/p.txt', 'P\n');
    expect(kinds(app)).toEqual(['over churn budget: 2 files changed, and the budget is 1']);
    expect(agent(side).write('db/1.txt', '2\n').permission).toBeUndefined();
  });

  test("an agent's scope gives way to a bounds file that is tighter", () => {
    const app = repo(FILES);
    gateBy(agent(app), 'scope src --forbid db');
    app.commit({ 'bounds.json': { editable_paths: ['src/auth'] } });
    expect(app.json('scope')).toMatchObject({ editable_paths: ['src/auth'], forbidden_areas: ['db'] });
  });
});

describe('a session is judged by the bounds that it ran under', () => {
  test("it keeps its verdict when the next task's bounds are written", () => {
    const app = repo({ ...FILES, 'bounds.json': { editable_paths: ['src/auth'] } });
    const who = agent(app);
    who.write('src/auth/a.txt', 'A\n');
    who.stop();
    app.write({ 'bounds.json': { editable_paths: ['src/pay'], forbidden_areas: ['src/auth'] } });
    expect(app.json('report').scope).toMatchObject({ verdict: 'PASS', bounded: true });
    who.write('src/pay/p.txt', 'P\n');
    expect(who.stop().sentBack).toBeUndefined();
    expect(app.json('report').scope.verdict).toBe('PASS');
  });

  test("tightening does not restart the budget, and the person's next task does", () => {
    const app = repo(FILES);
    app.gate('scope src --max-files 1');
    const who = agent(app);
    who.write('src/auth/a.txt', 'A\n');
    gateBy(who, 'scope --forbid db');
    who.write('src/pay/p.txt', 'P\n');
    expect(kinds(app)).toEqual(['over churn budget: 2 files changed, and the budget is 1']);
    app.gate('scope infra');
    who.write('infra/i.txt', 'I\n');
    expect(kinds(app)).toEqual([]);
  });
});

describe('a branch with bounds of its own', () => {
  const BASE = { editable_paths: ['src/auth'], forbidden_areas: ['db'], churn_budget: { max_files: 1 } };
  const OWN = { ...BASE, editable_paths: ['src/pay'] };

  test.each([
    ['names its paths', OWN, 'PASS'],
    ['forbids more', { ...OWN, forbidden_areas: ['db', 'infra'], branch: 'task' }, 'PASS'],
    ['strays from them', { ...OWN, editable_paths: ['infra'] }, 'WARN'],
    ['drops a forbidden area', { ...OWN, forbidden_areas: [] }, 'BLOCK'],
    ['drops the editable paths', { forbidden_areas: ['db'] }, 'BLOCK'],
    ['gives them to another branch', { ...OWN, branch: 'other' }, 'BLOCK'],
    ['tolerates more', { ...OWN, scope_tolerance: { max_files: 9 } }, 'BLOCK'],
    ['deletes the file', null, 'BLOCK'],
  ])('that %s', (_, own, verdict) => {
    const app = repo({ ...FILES, 'bounds.json': BASE });
    app.sh('git switch -qc task');
    app.commit({ 'bounds.json': own, 'src/pay/p.txt': 'P\n' });
    for (const flags of own ? ['', ' --bounds bounds.json'] : ['']) {
      const result = app.json(`verify --base main${flags}`);
      expect(result.verdict, flags).toBe(verdict);
      expect(result.findings.map(({ kind }) => kind)).toContain(verdict === 'BLOCK' ? 'bounds changed' : 'own bounds');
    }
  });
});

test.each([
  ['migrations/, infra/', ['migrations', 'infra']],
  ['migrations/ infra/', ['migrations', 'infra']],
  ['a.txt;b.txt', ['a.txt', 'b.txt']],
  ['db/,', ['db']],
  ['src/*.{ts,tsx}', []],
  ['src/@(a|b)/x', []],
  ['Smith[,] John/', []],
  ['My Documents/x', []],
])('the bound "%s" is named if it is probably several, and each of them holds', (pattern, parts) => {
  const { forbidden, warnings } = parseBounds(JSON.stringify({ forbidden_areas: [pattern] }), 'bounds.json');
  expect([forbidden.slice(0, -1), warnings]).toEqual([
    parts,
    parts.length > 0 ? [expect.stringContaining(`"${pattern}"`)] : [],
  ]);
});

describe('plans', () => {
  const PLAN =
    '# Plan\n\nChange **`src/auth/login.ts`**:12 and token.ts. Add the PriceTable, [a page](app/[id]/page.tsx), `db/{1,2}.sql` and all of ui/forms/.';

  test.each([
    ['src/auth/login.ts', false],
    ['packages/web/src/auth/login.ts', false],
    ['lib/token.ts', false],
    ['ui/PriceTable.tsx', false],
    ['app/[id]/page.tsx', false],
    ['db/2.sql', false],
    ['ui/forms/field.tsx', false],
    ['src/other.test.ts', false],
    ['CHANGELOG.md', false],
    ['package-lock.json', false],
    ['src/admin/login.ts', true],
    ['src/auth/logout.ts', true],
    ['db/3.sql', true],
    ['package.json', true],
  ])('%s is beyond the plan: %s', (path, beyond) => {
    expect(beyondPlan(PLAN, [path], parseConfig(null))).toHaveLength(beyond ? 1 : 0);
  });

  test('one that names no source file is no scope', () => {
    expect(beyondPlan('Make it faster, and see README.md.', ['a.ts'], parseConfig(null))).toEqual([]);
  });

  test('a change beyond a plan that was handed over or approved is a note, for that turn only', () => {
    const app = repo(FILES);
    const who = agent(app);
    playTurn(who, `Implement the following plan:\n\n${PLAN}`, () => {
      who.write('src/auth/login.ts', '');
      who.bash('echo more >> infra/i.txt');
    });
    playTurn(who, 'Now only change src/pay/p.ts', () => who.write('db/1.txt', '2\n'));
    playTurn(who, 'Plan the rest', () => {
      who.log(
        who.call('ExitPlanMode', { plan: PLAN }),
        { content: 'User has approved your plan.' },
        { toolUseResult: { plan: PLAN } },
      );
      who.write('src/pay/p.txt', 'P\n');
    });
    expect(kinds(app)).toEqual(
      ['infra/i.txt', 'src/pay/p.txt'].map((path) => `beyond the plan: the plan does not name ${path}`),
    );
    expect(app.json('report').scope).toMatchObject({ verdict: 'PASS', bounded: false });
  });
});
