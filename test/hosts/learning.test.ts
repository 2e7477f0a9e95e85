import { expect, test } from 'vitest';
import { CLI } from '../support/repo.ts';
import { HOSTS, installed } from './hosts.ts';

const FILES = {
  'src/a.js': 'exports.a = 1;\n',
  'a.test.js': "require('node:test')('a', () => require('node:assert').ok(require('./src/a.js').a > 0));\n",
};

test.each(['claude', 'codex'])('%s: test runs label an edit, and its shell is known for an agent', (name) => {
  const [host, app] = [HOSTS[name], installed(FILES)];
  const run = host.shell('node --test 2>&1 | tail -12');
  // The hook does not follow `fork`, so only the environment can tell whose this is.
  app.commit({ 'promote.cjs': `require('child_process').fork(${JSON.stringify(CLI)}, ['promote']);\n` });
  const edit = host.edit(app, 'src/a.js', 'exports.a = 1;', 'exports.a = -1;');
  host.session(app, [run, edit, run, host.shell('node promote.cjs 2> said.txt'), host.say('Done.')]);
  const { id } = app.ledger().find(({ type }) => type === 'assessment').assessment;
  expect(app.json(['outcome', id]).outcomes).toMatchObject([{ source: 'tests', labels: { test_regression: true } }]);
  expect(app.read('said.txt')).toContain('only the person promotes');
});
