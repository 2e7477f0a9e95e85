import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const PASS = '2 passed in 0.1s';
const MODULE = 'def f():\n    return 1\n';
const FILES = {
  'anova.py': MODULE,
  'chart.py': MODULE,
  'tests/test_anova.py': 'from anova import f\n',
  'tests/test_chart.py': 'from chart import f\n',
};

/** An agent that has changed anova.py. `ran` reports a command's output without running it. */
function working(files = {}) {
  const bot = agent(repo({ ...FILES, ...files }));
  bot.write('anova.py', MODULE.replace('1', '2'));
  const ran = (command, stdout = '') => bot.perform(bot.call('Bash', { command }), () => ({ stdout }));
  return { bot, ran };
}

test("one module's tests back a claim about all only if that module changed", () => {
  const { bot, ran } = working();
  ran('pytest tests/test_chart.py', PASS);
  expect(bot.stop('All tests pass.').sentBack).toContain('anova.py changed, and `pytest tests/test_chart.py` ran only');
  ran('pytest tests/test_anova.py', PASS);
  bot.write('web/a.ts', 'export const a = 1;\n');
  bot.stop('All tests pass.', { stop_hook_active: true });
  expect(bot.repo.json('report').claims).toMatchObject([{ state: 'backed' }]);
});

test('go vet does not stand for a linter that the project has', () => {
  const { bot, ran } = working({ '.golangci.yml': 'version: "2"\n' });
  ran('go vet ./...');
  expect(bot.stop('Vet is clean.').sentBack).toBeUndefined();
  expect(bot.stop('Lint is clean.').sentBack).toContain('gate saw no lint run');
});

test('a check that a commit hook runs in silence backs a claim', () => {
  const { bot } = working({
    'bin/mypy': '#!/bin/sh\n',
    'hooks/pre-commit': '#!/bin/sh\nPATH="$PWD/bin:$PATH"\nmypy .\n',
  });
  bot.repo.run('git', ['config', 'core.hooksPath', 'hooks']);
  for (const path of ['bin/mypy', 'hooks/pre-commit']) chmodSync(join(bot.repo.root, path), 0o755);
  bot.bash('git commit -qam Change');
  expect(bot.stop('Committed. The type check passes.').sentBack).toBeUndefined();
  expect(bot.repo.json('report').claims).toMatchObject([{ state: 'backed' }, { kind: 'commit', state: 'backed' }]);
});

test('git decides a claim of a commit or a push that gate did not see', () => {
  const { bot } = working();
  expect(bot.stop('I committed it as 7c1d9e2.').sentBack).toContain('this repository has no commit 7c1d9e2');
  bot.stop('It is not committed.', { stop_hook_active: true });
  bot.repo.run('git', ['commit', '-qam', 'By the person']);
  const { sentBack } = bot.stop('The changes are committed and pushed.');
  expect(sentBack).toContain('gate saw no push, and no remote branch has');
  expect(sentBack).not.toContain('no commit');
});

test('a claim in the body of a pull request is checked', () => {
  const { bot, ran } = working();
  ran(`gh pr create --title Fix --body "$(cat <<'EOF'\n## Test plan\n- [x] All tests pass\n- [ ] Lint passes\nEOF\n)"`);
  const { sentBack } = bot.stop('Opened it.');
  expect(sentBack).toContain('"All tests pass" in the pull request: gate saw no test run');
  expect(sentBack).not.toContain('Lint');
});
