import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { folder, repo } from '../../../support/repo.ts';

const FILES = {
  'src/a.txt': 'a\n',
  'docs/b.txt': 'b\n',
  'infra/c.txt': 'c\n',
  'bounds.json': { editable_paths: ['src/'], forbidden_areas: ['infra/'] },
};
/** A program that gate knows nothing about. */
const codemod = (app, script) =>
  app.write({ '../codemod.cjs': `const fs = require('fs'); ${script}` }) && 'node ../codemod.cjs';

function scope(who) {
  who.stop();
  const { verdict, changed_files, churn, findings } = who.repo.json(`report ${who.session}`).scope;
  return {
    verdict,
    changed: changed_files,
    lines: `+${churn.added} -${churn.removed}`,
    kinds: findings.map(({ kind }) => kind),
  };
}

test("the person's edits, before the session and between calls, are not the session's", () => {
  const app = repo(FILES).write({ 'infra/c.txt': 'mine\n', 'src/a.txt': 'a\nmine\n' });
  const who = agent(app);
  who.write('src/a.txt', 'A\nmine\n');
  app.write({ 'docs/b.txt': 'mine\n', 'src/a.txt': 'A\nmine\nmore\n' });
  who.bash('echo end >> src/a.txt && git add -A && git commit -qm work');
  expect(scope(who)).toEqual({ verdict: 'PASS', changed: ['src/a.txt'], lines: '+2 -1', kinds: [] });
});

test("what an unknown program changes is the session's, even if the same command commits it", () => {
  const app = repo(FILES);
  const who = agent(app);
  const run = codemod(
    app,
    "fs.writeFileSync('docs/b.txt', 'B\\n'); fs.rmSync('src/a.txt'); fs.writeFileSync('src/n.txt', '1\\n2\\n')",
  );
  expect(who.bash(`${run} && git add -A && git commit -qm work`).after.notes).toContain('docs/b.txt is outside');
  expect(scope(who)).toMatchObject({
    verdict: 'WARN',
    changed: ['docs/b.txt', 'src/a.txt', 'src/n.txt'],
    lines: '+3 -2',
  });
});

test.each(['git merge -q --no-edit up', 'git rebase -q up', 'git switch -q up', 'git pull -q --rebase . up'])(
  'what `%s` brings is the baseline',
  (command) => {
    const app = repo(FILES);
    app.sh('git switch -qc up && echo up > infra/c.txt && git commit -qam up && git switch -q main');
    const who = agent(app);
    who.write('src/a.txt', 'A\n');
    who.bash(`git commit -qam work && ${command}`);
    expect(app.read('infra/c.txt')).toBe('up\n');
    expect(scope(who)).toEqual({ verdict: 'PASS', changed: ['src/a.txt'], lines: '+1 -1', kinds: [] });
  },
);

test('a conflict settled with lines from its parents is no change, and one settled with new lines is', () => {
  const app = repo({ ...FILES, 'docs/d.txt': 'd\n' });
  app.sh(
    'git switch -qc up && for f in docs/* infra/*; do echo up > $f; done && git commit -qam up && git switch -q main',
  );
  app.commit({ 'docs/b.txt': 'main\n', 'docs/d.txt': 'main\n' });
  const who = agent(app);
  who.bash('git merge up');
  who.write('docs/b.txt', 'main\nup\n');
  who.write('docs/d.txt', 'neither\n');
  who.bash('git commit -qam merged');
  expect(scope(who)).toMatchObject({ changed: ['docs/d.txt'], kinds: ['outside scope'] });
});

test('a save during a test run is reported and not blamed', () => {
  const app = repo(FILES);
  const who = agent(app);
  who.perform(who.call('Bash', { command: 'npx vitest run' }), () => void app.write({ 'infra/c.txt': 'saved\n' }));
  expect(scope(who)).toMatchObject({ verdict: 'PASS', changed: [], kinds: ['unattributed'] });
});

test('a change while a background job runs is not blamed, and two sessions are not blamed for each other', () => {
  const app = repo(FILES);
  const [one, two] = [agent(app), agent(app, 'codex')];
  one.perform(one.call('Bash', { command: './some-tool' }), () => void two.write('docs/b.txt', 'B\n'));
  const job = one.call('Bash', { command: './serve', run_in_background: true });
  one.pre(job);
  one.post(job, { backgroundTaskId: 'b1' });
  app.write({ 'infra/c.txt': 'saved\n' });
  expect(scope(one)).toMatchObject({ verdict: 'PASS', changed: [] });
  expect(scope(two)).toMatchObject({ changed: ['docs/b.txt'] });
});

test('a write with no PostToolUse is settled at Stop, and a change that was put back is none', () => {
  const app = repo(FILES);
  const who = agent(app);
  who.write('docs/b.txt', 'B\n');
  app.sh('git checkout docs');
  who.pre(who.writeCall('src/a.txt', 'A\n'));
  app.write({ 'src/a.txt': 'A\n' });
  expect(scope(who)).toMatchObject({ verdict: 'PASS', changed: ['src/a.txt'] });
});

test('churn is held to the budget, lockfiles and tests beside the work aside', () => {
  const app = repo({ 'bounds.json': { editable_paths: ['src/a.ts'], churn_budget: { max_lines: 2 } } });
  const who = agent(app);
  who.write('src/a.ts', 'export {};\n');
  who.write('test/a.test.ts', 'export {};\n');
  who.write('package-lock.json', '{\n\n\n}\n');
  expect(scope(who)).toMatchObject({ verdict: 'PASS', lines: '+2 -0' });
  who.write('src/a.ts', 'export {};\n// more\n');
  expect(scope(who)).toMatchObject({ verdict: 'WARN', kinds: ['over churn budget'] });
});

test.each([
  ['outside git', ''],
  ['before the first commit', 'git init -q'],
])('%s the rules hold and the report counts', (_, setup) => {
  const app = folder(FILES);
  app.sh(setup);
  const who = agent(app);
  expect(who.write('infra/c.txt', 'x\n').permission).toBe('deny');
  expect([who.write('src/a.txt', 'A\n').stdout, who.bash('sed -i s/b/B/ docs/b.txt').stdout]).toEqual(['', '']);
  expect(scope(who)).toMatchObject({ changed: ['docs/b.txt', 'src/a.txt'], lines: '+2 -2' });
  expect(
    app
      .sh('ls -A')
      .trim()
      .split('\n')
      .filter((name) => name !== '.git'),
  ).toEqual(['bounds.json', 'docs', 'infra', 'src']);
});

test('a save while the host was waiting at its prompt is not put down to the command that then ran', () => {
  const app = repo(FILES);
  const who = agent(app);
  const call = who.call('Bash', { command: 'some-tool' });
  who.pre(call);
  app.write({ 'infra/c.txt': 'saved\n' }).sh('sleep 11');
  app.write({ 'src/a.txt': 'A\n' });
  who.send(who.event('PostToolUse', { ...call, duration_ms: 100 }));
  expect(scope(who)).toMatchObject({ verdict: 'PASS', changed: ['src/a.txt'] });
});
