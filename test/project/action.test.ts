import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { PROJECT, repo } from '../support/repo.ts';

const load = (name) => parse(readFileSync(join(PROJECT, name), 'utf8'));
const ACTION = load('action.yml');
const BOUNDS = { editable_paths: ['src/'], forbidden_areas: ['migrations/'] };
const PULL_REQUEST = { GITHUB_BASE_REF: 'main', GITHUB_HEAD_REF: 'task' };

/** A runner's checkout of a pull request: its merge into a main that has moved on, with an artefact lying about. */
function checkout(files, bounds = BOUNDS, flags = '') {
  const origin = repo({ 'bounds.json': bounds });
  origin.sh('git switch -qc task');
  origin.commit(files).sh('git switch -q main');
  origin.commit({ 'migrations/theirs.sql': 'x' });
  origin.sh(`git switch -qc merge && git merge -q --no-edit task && git clone -q ${flags} "file://$PWD" ../ci`);
  const ci = origin.at(join(origin.base, 'ci')).write({ 'coverage.txt': 'x', '../output': '' });
  ci.sh('git switch -q --detach');
  return ci;
}

/** Runs the action's steps as the runner does. Its expressions are all plain look-ups. */
function runAction(ci, given, env, event = {}) {
  const defaults = Object.fromEntries(Object.entries(ACTION.inputs).map(([name, input]) => [name, input.default]));
  const contexts = { inputs: { ...defaults, ...given }, github: { event } };
  const expand = (text) =>
    text.replace(
      /\$\{\{ (.*?) \}\}/g,
      (_, path) => path.split('.').reduce((value, key) => value?.[key], contexts) ?? '',
    );
  const [result] = ACTION.runs.steps.map((step) =>
    ci.run(step.shell, ['--noprofile', '--norc', '-eo', 'pipefail', '-c', expand(step.run)], {
      cwd: ci.path(expand(step['working-directory'])),
      env: {
        ...ci.env,
        ...env,
        GITHUB_ACTION_PATH: PROJECT,
        GITHUB_OUTPUT: ci.path('../output'),
        ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, expand(value)])),
      },
    }),
  );
  return { ...result, verdict: /verdict=(.*)\n$/.exec(ci.read('../output'))?.[1] };
}

test('a pull request within its bounds passes', () => {
  expect(runAction(checkout({ 'src/a.ts': 'a\n' }), {}, PULL_REQUEST)).toMatchObject({
    status: 0,
    verdict: 'PASS',
    stdout: 'scope PASS  1 file +1 -0\n',
  });
});

test('one that widens its own bounds fails, with an annotation on the file', () => {
  expect(runAction(checkout({ 'migrations/1.sql': 'a', 'bounds.json': {} }), {}, PULL_REQUEST)).toMatchObject({
    status: 1,
    verdict: 'BLOCK',
    stdout: expect.stringContaining('::error file=migrations/1.sql,'),
  });
});

test('the inputs and the branch reach gate as text', () => {
  const ci = checkout({ stray: 'a' }, { ...BOUNDS, branch: 'task' }).write({
    'my report.json': { files_changed: ['src/ghost.ts'] },
    'own.json': {},
  });
  expect(runAction(ci, {}, PULL_REQUEST)).toMatchObject({ status: 0, verdict: 'WARN' });
  expect(runAction(ci, { strict: 'true' }, PULL_REQUEST)).toMatchObject({ status: 1, verdict: 'BLOCK' });
  expect(runAction(ci, { strict: 'yes' }, PULL_REQUEST).status).toBe(2);
  expect(runAction(ci, { bounds: 'own.json' }, PULL_REQUEST).verdict).toBe('PASS');
  expect(runAction(ci, { report: 'my report.json' }, PULL_REQUEST).stdout).toContain('src/ghost.ts');
  expect(runAction(ci, {}, { ...PULL_REQUEST, GITHUB_HEAD_REF: '$(touch${IFS}ran)' }).verdict).toBe('PASS');
  expect(ci.exists('ran')).toBe(false);
});

test('a push is compared with the commit before it, or with the default branch', () => {
  const ci = checkout({ 'src/a.ts': 'a' });
  const push = (before) => runAction(ci, {}, {}, { before, repository: { default_branch: 'main' } }).verdict;
  expect(push(ci.sh('git rev-parse origin/task').trim())).toBe('BLOCK');
  expect(push('0'.repeat(40))).toBe('PASS');
});

test('a shallow checkout fails and names the setting', () => {
  expect(runAction(checkout({ 'src/a.ts': 'a' }, BOUNDS, '--depth 1'), {}, PULL_REQUEST)).toMatchObject({
    status: 2,
    verdict: '',
    stderr: expect.stringContaining('fetch-depth: 0'),
  });
});

test("the pre-commit hook's entry checks what is staged", () => {
  const [script, ...args] = load('.pre-commit-hooks.yaml')[0].entry.split(' ');
  const app = repo({ 'bounds.json': BOUNDS }).write({ 'migrations/1.sql': 'a' });
  expect(app.run(join(PROJECT, script), args).status).toBe(0);
  app.sh('git add -A');
  expect(app.run(join(PROJECT, script), args).status).toBe(1);
});

test('a syntax error is a warning on its line, and `deep` reaches gate', () => {
  const ci = checkout({ 'src/a.json': '{', 'src/a.py': 'a = 1\n' });
  const { status, verdict, stdout } = runAction(ci, { deep: 'true' }, PULL_REQUEST);
  expect([status, verdict]).toEqual([0, 'WARN']);
  expect(stdout).toContain('::warning file=src/a.json,line=1,');
  expect(stdout).toContain('compiler check of src/a.py');
});
