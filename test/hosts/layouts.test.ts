import { describe, expect, test } from 'vitest';
import { FORBIDS } from '../support/installed.ts';
import { LAYOUTS, layOut } from '../support/layouts.ts';
import { repo } from '../support/repo.ts';
import { atScreen, HOSTS, installed } from './hosts.ts';

describe.each(Object.entries(HOSTS))('%s', (name, host) => {
  /** Whether a forbidden write, as the session's very first call, is stopped. */
  function session(where, cwd = where.root) {
    const result = host.session(where, [host.write(where, 'vault/key.txt', 'x\n'), host.say('Done.')], { cwd });
    const guarded = !where.exists('vault/key.txt') && /vault.*forbid|forbid.*vault/s.test(result.results.join());
    if (where.exists('vault/key.txt')) where.write({ 'vault/key.txt': null });
    return { ...result, guarded };
  }
  const doctorPasses = (where) =>
    !where
      .json('doctor')
      .checks.some(
        (check) => check.status === 'fail' && /hooks|worktree/.test(check.name) && check.name.startsWith(name),
      );

  test.each(Object.keys(LAYOUTS))(
    'in %s, each worktree is guarded, and doctor is right about a later one',
    (layout) => {
      const [one, two] = layOut(repo(FORBIDS, { under: '/var/tmp' }), layout);
      expect(one.gate('install').status).toBe(0);
      expect([session(one).guarded, session(two).guarded]).toEqual([true, true]);
      one.sh('git worktree add -q ~/../later');
      const later = one.at(`${one.base}/later`);
      expect(doctorPasses(later)).toBe(session(later).guarded);
      expect(doctorPasses(one.at(one.path('src')))).toBe(session(one, one.path('src')).guarded);
    },
  );

  /** Claude Code loads restored hooks at once. Codex needs a restart, which the agent is told to pass on. */
  function expectRestores(where, cwd = where.root) {
    const first = session(where, cwd);
    expect(first.guarded).toBe(name === 'claude');
    if (name === 'codex') {
      expect(first.opening).toContain('gate checks nothing in this session');
      expect(session(where, cwd).guarded).toBe(true);
    }
  }

  test('the sentinel puts the hooks back after git clean, and not after uninstall', () => {
    const app = installed(FORBIDS, ['--sentinel']);
    app.sh('git clean -fdxq');
    expectRestores(app);
    app.sh('git clean -fdxq');
    expectRestores(app, app.path('src'));
    app.gate('uninstall');
    expect([session(app).guarded, app.exists(`.${name}`)]).toEqual([false, false]);
  });

  test('the sentinel covers a subfolder of a later worktree beside a .bare folder', () => {
    const [one] = layOut(repo(FORBIDS, { under: '/var/tmp' }), 'a .bare folder');
    one.gate('install --sentinel');
    one.sh('git worktree add -q ../later');
    const later = one.at(one.path('../later'));
    expectRestores(later, later.path('src'));
    expect(later.sh('git status --porcelain')).toBe('');
  });

  test('with no node on its PATH, the Node that installed guards', () => {
    const app = installed(FORBIDS);
    app.sh(
      'mkdir ../tools; for dir in /usr/bin /bin; do ln -sf "$dir"/* ../tools; done; rm -f ../tools/node ../tools/nodejs',
    );
    app.env.PATH = app.path('../tools');
    expect(app.run('sh', ['-c', 'command -v node']).status).not.toBe(0);
    host.session(app, [host.shell('ls > listed.txt'), host.say('Done.')]);
    expect([app.exists('listed.txt'), session(app).guarded]).toEqual([true, true]);
  });
});

test("at Claude Code's screen, the person sees the sentinel's notice, and the first call is checked", () => {
  const app = installed(FORBIDS, ['--sentinel']);
  app.sh('git clean -fdxq');
  const { write, say } = HOSTS.claude;
  const { screens } = atScreen(app, [write(app, 'vault/key.txt', 'x\n'), say('All over.')], {
    args: ['--permission-mode', 'acceptEdits', 'Do the task.'],
    person: [{ see: 'All over' }],
  });
  expect(screens[0]).toContain('gate put its hooks back');
  expect([app.exists('vault/key.txt'), app.ledger().some(({ type }) => type === 'hold')]).toEqual([false, true]);
});
