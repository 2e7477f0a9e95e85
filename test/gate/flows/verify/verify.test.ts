import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, folder, repo } from '../../../support/repo.ts';

const BOUNDS = { editable_paths: ['src/auth/'], forbidden_areas: ['migrations/'] };
const TEST = "test('signs in', () => {\n  expect(login()).toBe(1);\n});\n";
const FILES = {
  'src/auth/login.ts': 'export const login = () => 1;\n',
  'src/auth/login.test.ts': TEST,
  'migrations/1.sql': 'create table a;\n',
  'infra/deploy.yaml': 'a: 1\n',
};
const app = (bounds = {}, more = {}) => repo({ ...FILES, 'bounds.json': { ...BOUNDS, ...bounds }, ...more });
const pick = ({ verdict, status, reasons }) => ({ verdict, status, reasons });

/** The same uncommitted change, through every way of giving one. It ends up committed on a branch. */
function everyRoute(made) {
  const results: Record<string, object> = { tree: made.json('verify') };
  made.sh('git add -A && git diff --cached --binary > ../change.diff');
  results.staged = made.json('verify --staged');
  results.applied = made.json('verify --diff ../change.diff');
  made.sh('git switch -qc task && git commit -qm task');
  results.base = made.json('verify --base main');
  made.sh('git switch -q main');
  results.unapplied = made.json('verify --diff ../change.diff');
  const bare = made.at(join(made.base, 'bare')).write({ 'bounds.json': made.read('bounds.json') });
  results.noCheckout = bare.json('verify --diff -', made.read('../change.diff'));
  return results;
}

function expectEverywhere(made, expected) {
  for (const [route, result] of Object.entries(everyRoute(made))) expect(result, route).toMatchObject(expected);
}

describe('every route gives the same result for', () => {
  test('new, changed, deleted, binary and derived files', () => {
    const made = app({ churn_budget: { max_files: 3, max_lines: 4 } }).write({
      'src/auth/new.ts': 'a\nb\n',
      'tests/new.test.ts': 'a\n',
      'infra/deploy.yaml': 'a: 2\n',
      'migrations/1.sql': null,
      'logo.png': Buffer.from([1, 0, 2]),
      'package-lock.json': '{}\n',
    });
    expectEverywhere(made, {
      verdict: 'BLOCK',
      status: 1,
      changed_files: [
        'infra/deploy.yaml',
        'logo.png',
        'migrations/1.sql',
        'package-lock.json',
        'src/auth/new.ts',
        'tests/new.test.ts',
      ],
      out_of_scope: ['infra/deploy.yaml', 'logo.png'],
      forbidden_hits: ['migrations/1.sql'],
      churn: { files: 5, added: 4, removed: 2 },
      reasons: expect.arrayContaining([
        'over churn budget: 5 files changed, and the budget is 3',
        'over churn budget: 6 lines changed, and the budget is 4',
      ]),
    });
  });

  test('a rename out of a forbidden area, a mode change and an empty file', () => {
    const made = app().write({ 'migrations/empty': '' });
    made.sh('git mv migrations/1.sql src/auth/1.sql && chmod +x infra/deploy.yaml');
    expectEverywhere(made, {
      forbidden_hits: ['migrations/1.sql', 'migrations/empty'],
      out_of_scope: ['infra/deploy.yaml'],
      churn: { files: 4, added: 0, removed: 0 },
    });
  });

  test('odd file names', () => {
    const names = [
      'a b.sql',
      'a"q.sql',
      'back\\slash',
      'café.sql',
      'line\nbreak',
      'tab\there',
      '日本語.sql',
      'x b/y',
      ':colon',
      '-dash',
    ];
    const paths = names.map((name) => `migrations/${name}`).sort();
    const made = app().write(Object.fromEntries(paths.map((path, index) => [path, index % 2 ? `${index}\n` : ''])));
    expect(made.gate('verify').stdout.trim().split('\n')).toHaveLength(1 + names.length);
    expectEverywhere(made, { changed_files: paths, forbidden_hits: paths });
  });

  test('a weakened test', () => {
    expectEverywhere(app().write({ 'src/auth/login.test.ts': TEST.replace('test(', 'test.skip(') }), {
      verdict: 'WARN',
      status: 0,
      reasons: [expect.stringMatching(/^tests weakened: src\/auth\/login\.test\.ts:1 /)],
    });
  });

  test.each([
    ['widens', { 'bounds.json': '{}' }, 'bounds.json'],
    ['deletes', { 'bounds.json': null }, 'bounds.json'],
    ['adds to', { '.gate/bounds.json': '{}' }, '.gate/bounds.json'],
  ])("a change that %s the bounds, which the base's still judge", (_, files, path) => {
    expectEverywhere(app().write({ ...files, 'migrations/2.sql': 'x\n' }), {
      reasons: ['forbidden area: migrations/2.sql', `bounds changed: ${path} is itself part of the change`],
    });
  });
});

describe('the bounds', () => {
  test('cannot be shadowed by a new file, but can be set where there were none', () => {
    const shadowed = repo({ '.gate/bounds.json': BOUNDS }).write({ 'bounds.json': {}, 'migrations/2.sql': 'x' });
    expect(shadowed.json('verify')).toMatchObject({
      forbidden_hits: ['migrations/2.sql'],
      bounds: '.gate/bounds.json',
    });
    const fresh = repo(FILES).write({ 'bounds.json': BOUNDS, 'infra/deploy.yaml': '' });
    expect(fresh.json('verify').reasons).toEqual(['outside scope: infra/deploy.yaml']);
  });

  test('named with --bounds are also taken from the base', () => {
    const made = repo({ 'ci/task.json': BOUNDS }).write({ 'ci/task.json': {}, 'migrations/2.sql': 'x' });
    expect(made.json('verify --bounds ci/task.json')).toMatchObject({ forbidden_hits: ['migrations/2.sql'] });
  });

  test('warn outside the editable paths, and block there with --strict', () => {
    const made = app().write({ 'src/authority.ts': 'x' });
    expect(made.json('verify')).toMatchObject({ verdict: 'WARN', status: 0, out_of_scope: ['src/authority.ts'] });
    expect(made.json('verify --strict')).toMatchObject({ verdict: 'BLOCK', status: 1 });
    expect(
      app({ churn_budget: { max_lines: 0 } })
        .write({ 'src/auth/a.ts': 'x' })
        .json('verify --strict'),
    ).toMatchObject({ verdict: 'WARN', status: 1 });
  });

  test.each([
    [{ max_files: 1 }, '', 'PASS'],
    [{ max_fraction: 0.25 }, '', 'PASS'],
    [{ max_fraction: 0.2 }, '', 'WARN'],
    [{ max_fraction: 0.5, max_files: 0 }, '', 'WARN'],
    [{}, '', 'WARN'],
    [{ max_files: 1 }, ' --strict', 'BLOCK'],
  ])('with the tolerance %j%s, one stray file in four is %s', (scope_tolerance, flag, verdict) => {
    const made = app({ scope_tolerance }).write({
      'src/auth/a': 'a',
      'src/auth/b': 'b',
      'src/auth/c': 'c',
      stray: 'd',
    });
    expect(made.json(`verify${flag}`)).toMatchObject({ verdict, out_of_scope: ['stray'] });
  });

  test("of another branch keep only their forbidden areas, and --branch names a detached HEAD's", () => {
    const made = app({ branch: 'task' }).write({ stray: 'x', 'migrations/2.sql': 'x' });
    expect(made.json('verify').reasons).toEqual(['forbidden area: migrations/2.sql']);
    made.sh('git switch -q --detach');
    expect(made.json('verify --branch task').out_of_scope).toEqual(['stray']);
    expect(made.json('verify --branch other').out_of_scope).toEqual([]);
  });
});

describe('--base', () => {
  test('leaves out what the base gained since, and with --staged what is not committed or staged', () => {
    const made = app();
    made.sh('git branch task');
    made.commit({ 'migrations/2.sql': 'x' }).sh('git switch -q task');
    made.commit({ 'src/auth/a.ts': 'x' }).write({ artefact: 'x' });
    expect(made.json('verify --base main').changed_files).toEqual(['artefact', 'src/auth/a.ts']);
    expect(made.json('verify --base main --staged')).toMatchObject({
      verdict: 'PASS',
      changed_files: ['src/auth/a.ts'],
    });
  });

  test('does not let a commit call its own files generated', () => {
    const made = app().commit({ '.gate/config.json': { generated: ['infra/**'] }, 'infra/deploy.yaml': '' });
    expect(made.json('verify --base HEAD~').reasons).toEqual([
      expect.stringMatching(/^config changed: .*marks infra\/\*\* as generated/),
      'outside scope: infra/deploy.yaml',
    ]);
  });
});

test('--staged in a git hook sees what `git commit -a` and `git commit FILE` are about to commit', () => {
  const made = app().write({
    '.git/hooks/pre-commit': `#!/bin/sh\nexec node '${CLI}' verify --staged\n`,
    'migrations/1.sql': '',
    'src/auth/login.ts': '',
  });
  chmodSync(made.path('.git/hooks/pre-commit'), 0o755);
  expect(made.json('verify --staged').changed_files).toEqual([]);
  for (const what of ['-a', 'migrations'])
    expect(made.run('git', ['commit', '-m', 'x', what])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('forbidden area'),
    });
  expect(made.run('git', ['commit', '-m', 'x', 'src']).status).toBe(0);
});

test('a candidate is checked alone, and against what became of it', () => {
  const made = app().write({ 'migrations/unrelated.sql': 'x' });
  const files = ['src/auth/a.txt', 'notes.txt'].map((path) => ({ path, content: 'x\n' }));
  const id = made.json('assess -', JSON.stringify({ task: 'notes', files })).id.slice(0, 8);
  const kinds = () => made.json(['verify', id]).findings.map(({ kind }) => kind);
  expect(made.json(['verify', id])).toMatchObject({
    changed_files: ['notes.txt', 'src/auth/a.txt'],
    reasons: ['outside scope: notes.txt'],
  });
  made.commit();
  expect(kinds()).toEqual(['HEAD moved', 'outside scope']);
  made.write({ 'notes.txt': 'x\n' });
  expect(kinds()).toContain('half landed');
  made.write({ 'src/auth/a.txt': 'y\n' });
  expect(kinds()).toEqual(['landed differently', 'outside scope']);
});

test('before the first commit, everything is new', () => {
  const made = folder({ 'bounds.json': BOUNDS, 'migrations/1.sql': 'x' });
  made.sh('git init -q');
  expect(made.json('verify').forbidden_hits).toEqual(['migrations/1.sql']);
});

test('annotations name the file and the line, and file names stay text', () => {
  const made = app().write({
    'migrations/a,b:100%\n::stop-commands::x': 'x',
    'src/auth/login.test.ts': TEST.replace('test(', 'test.skip('),
  });
  expect(made.gate('verify --format github').stdout.trim().split('\n')).toEqual([
    'scope BLOCK  2 files +2 -1',
    '::error file=migrations/a%2Cb%3A100%25%0A%3A%3Astop-commands%3A%3Ax,title=gate%3A forbidden area::forbidden area: migrations/a,b:100%25\\n::stop-commands::x',
    expect.stringMatching(/^::warning file=src\/auth\/login\.test\.ts,line=1,title=gate%3A tests weakened::/),
  ]);
});

describe('it is never a PASS', () => {
  const HUNK = '--- a/src/auth/a\n+++ b/src/auth/a\n@@ -1 +1 @@\n-a\n+b\n';

  test.each([
    ['an unknown base', 'true', 'verify --base nowhere', /"nowhere" is not a commit/],
    ['a base that looks like an option', 'true', 'verify --base=--output=x', /is not a commit/],
    [
      'an unrelated base',
      'git checkout -q --orphan other && git commit -qm other',
      'verify --base main',
      /no commit in common/,
    ],
    ['a range as the base', 'true', 'verify --base main...HEAD', /is a range/],
    ['a damaged index', 'echo x > .git/index', 'verify', /git diff failed/],
    ['broken bounds', 'echo { > bounds.json', 'verify', /bounds\.json is not valid JSON/],
    ['bounds that are a folder', 'rm bounds.json && mkdir bounds.json', 'verify', /bounds\.json/],
    ['missing bounds', 'true', 'verify --bounds none.json', /none\.json does not exist/],
    ['a missing report', 'true', 'verify --report none.json', /none\.json does not exist/],
    ['an unknown id', 'true', 'verify abc123', /no candidate has the id/],
    ['no repository', 'rm -r .git', 'verify', /not in a git repository/],
  ])('with %s', (_, setup, command, message) => {
    const made = app();
    made.sh(setup);
    expect(made.gate(command)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  test.each([
    ['prose', 'fatal: bad revision\n'],
    ['cut short', HUNK.replace('@@ -1 +1 @@', '@@ -1,9 +1,9 @@')],
    ['of a merge', `${HUNK}diff --cc migrations/1.sql\n`],
    ['of folders, with a file on one side only', `${HUNK}Only in b/migrations: 2.sql\n`],
  ])('with a diff that is %s', (_, diff) => {
    expect(folder({ 'bounds.json': BOUNDS }).gate('verify --diff -', diff)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('stdin'),
    });
  });

  test('with a diff of two folders', () => {
    const made = folder({
      'bounds.json': BOUNDS,
      'old/migrations/a': 'a\n',
      'new/migrations/a': 'b\n',
      'new/migrations/b': 'b\n',
    });
    expect(made.json('verify --diff -', made.run('diff', ['-ruN', 'old', 'new']).stdout).forbidden_hits).toEqual([
      'migrations/a',
      'migrations/b',
    ]);
  });

  test('with an empty diff, a path that climbs, or colours', () => {
    const made = app().write({ 'migrations/1.sql': '' });
    expect(pick(made.json('verify --diff -', ''))).toEqual({
      verdict: 'WARN',
      status: 0,
      reasons: ['empty diff: stdin is empty, so nothing was checked'],
    });
    expect(made.json('verify --diff -', HUNK.replaceAll('auth/a', 'auth/../../migrations/a')).forbidden_hits).toEqual([
      'migrations/a',
    ]);
    expect(made.json('verify --diff -', made.sh('git diff --color=always')).forbidden_hits).toEqual([
      'migrations/1.sql',
    ]);
  });
});
