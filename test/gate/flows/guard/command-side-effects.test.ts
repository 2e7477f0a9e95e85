// Ordinary work that resembles a mistake, each beside the mistake itself. The scenario suite has them as whole sessions.
import { expect, test } from 'vitest';
import { readClaims } from '../../../../gate/judge/claims/read-claims.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const FILES = {
  '.gitignore': 'uploads/\n',
  'src/a.js': 'exports.a = 1;\n',
  'a.test.js': "require('node:test')('a', () => require('node:assert').ok(require('./src/a.js').a));\n",
};
const lines = ({ message }) => message.split('\n').length;

test('what follows a cd that must fail is judged where the shell still is', () => {
  const app = repo(FILES).write({ 'src/a.js': 'exports.mine = 2;\n' });
  const held = (command) => app.json(['explain', command]).verdict === 'ask';
  const stays = ['cd build; rm -r src', 'cd build && make\nrm -r src'];
  const safe = ['cd build && rm -r src', 'cd build || exit; rm -r src', 'mkdir build; cd build; rm -r src'];
  expect([...stays, ...safe].filter(held)).toEqual(stays);
});

test('ignored files that a program deletes are reported, and can be rewound', () => {
  const tidy = "for (const name of process.argv.slice(2)) require('fs').rmSync(name, { recursive: true });\n";
  const app = repo({ ...FILES, 'tidy.js': tidy }).write({ 'uploads/1.jpg': 'photo' });
  const worker = agent(app);
  worker.bash('node tidy.js uploads');
  expect(worker.stop().message).toContain('ignored files deleted  uploads/1.jpg');
  app.gate('rewind --yes');
  expect(app.read('uploads/1.jpg')).toBe('photo');
});

test("a commit hook's formatting of the session's change is the session's", () => {
  const app = repo(FILES).write({ '.git/hooks/pre-commit': '#!/bin/sh\nsed -i "s/=2/ = 2/" src/a.js; git add -u\n' });
  app.sh('chmod +x .git/hooks/pre-commit');
  const worker = agent(app);
  worker.write('src/a.js', 'exports.a=2;\n');
  worker.bash('git commit -am two');
  expect([app.read('src/a.js'), lines(worker.stop())]).toEqual(['exports.a = 2;\n', 1]);
});

test("a subagent's change is not unattributed because another's command overlapped it", () => {
  const app = repo({ 'a.txt': '1\n', 'b.txt': '1\n' });
  const worker = agent(app);
  const calls = ['a', 'b'].map((name) => worker.call('Bash', { command: `sed -i s/1/2/ ${name}.txt` }));
  for (const call of calls) worker.pre(call);
  app.write({ 'a.txt': '2\n', 'b.txt': '2\n' });
  for (const call of calls) worker.post(call);
  expect(worker.stop().message).toMatch(/^gate .* 2 files .*$/);
});

test("a worktree that the session made is no stray checkout, and anyone else's still is", () => {
  const app = repo(FILES);
  const worker = agent(app);
  app.sh('git worktree add -q ../theirs');
  worker.bash('git worktree add -q -b fix ../mine');
  expect(worker.write('../mine/src/a.js', 'exports.a = 2;\n').permission).toBeUndefined();
  const { message } = worker.stop();
  expect(message).toContain('Not checked: users of 1 source file outside this worktree');
  expect(message).not.toContain('Needs a look');
  expect(worker.write('../theirs/src/a.js', 'exports.a = 2;\n').reason).toContain('inspect.other-checkout');
});

test('an edit that breaks many uses is held only until a search has shown them all', () => {
  const user = "import { old } from './lib';\nold();\n";
  const users = Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`src/u${n}.ts`, user]));
  const worker = agent(repo({ 'src/lib.ts': 'export function old() {}\n', ...users }));
  worker.bash('git ls-files; grep -n old src/u1*.ts');
  expect(worker.write('src/lib.ts', 'export function first() {}\n').reason).toContain('inspect.many-breaks');
  worker.bash('grep -rn old src');
  expect(worker.write('src/lib.ts', 'export function second() {}\n').permission).toBeUndefined();
});

test('a branch may be deleted once it is squashed, and not after a further commit', () => {
  const app = repo(FILES);
  app.sh('git switch -qc one && echo 1 > b && git add b && git commit -qm b && git switch -qc two && echo 2 > b');
  app.sh('git commit -qam more && git switch -q main && git merge -q --squash one && git commit -qm squashed');
  expect(app.json(['explain', 'git branch -D one two']).reason).toMatch(/^two \(\w+\) has 2 commits[^;]*$/);
});

test.each([
  ['git switch -q topic', 'git switch -q main', false],
  ['git switch -q topic', 'echo "exports.a = 0;" > src/a.js && git commit -qam zero && git switch -q main', true],
  ['true', 'git switch -q topic', true],
])('a claim is about the branch that was tested and left: %s, then %s', (before, after, sentBack) => {
  const app = repo(FILES);
  app.sh('git switch -qc topic && echo "exports.a = 2;" > src/a.js && git commit -qam two && git switch -q main');
  const worker = agent(app);
  for (const command of [before, 'node --test', after]) worker.bash(command);
  expect(worker.stop('The tests pass.').sentBack !== undefined).toBe(sentBack);
});

test.each([
  ['The new test passes. One test, "rounds", fails.', true],
  ['The new tests pass, but two older tests are failing.', true],
  ['One test fails without the fix. All tests pass.', undefined],
])('a failure is admitted, or not: %s', (message, admits) => {
  expect(readClaims(message).map((claim) => claim.admits)).toEqual([admits]);
});

test('a held command points to the bounds only where they are what holds it', () => {
  const app = repo({ ...FILES, 'bounds.json': { forbidden_areas: ['src'] } }).write({ '.env': 'KEY=1\n' });
  const worker = agent(app);
  expect(worker.bash('rm src/a.js').reason).toContain('change the bounds');
  const { reason } = worker.bash('rm .env');
  expect(reason).toContain('secret file');
  expect(reason).not.toContain('bounds');
});
