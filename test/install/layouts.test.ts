import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FILES, FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { layOut } from '../support/layouts.ts';
import { repo } from '../support/repo.ts';

const hookFiles = (where) =>
  where.sh('cd "$HOME/.." && find . -path "*/.claude/*" -o -path "*/.codex/*" | sort').split('\n').filter(Boolean);
const findings = (where, status) =>
  where
    .json('doctor')
    .checks.filter((found) => found.status === status && /hooks|worktree/.test(found.name))
    .map(({ name, detail }) => `${name}: ${detail}`);

// test/hosts/layouts.test.ts shows that these are the folders which the hosts read.
test.each([
  ['a .bare folder', ['box', 'box/main', 'box/two'], ['box']],
  ['a bare repository', ['one', 'two'], ['one', 'two']],
  ['a bare .git folder', ['box'], ['box']],
  ['a separate git folder', ['one', 'two'], ['one', 'two']],
  ['a submodule', ['one', 'super/mod'], ['one', 'super/mod']],
])('in %s, the hooks go where the hosts read them, and are removed from any worktree', (name, claude, codex) => {
  const [one, two] = layOut(repo(FORBIDS), name);
  expect(one.gate('install').status).toBe(0);
  const wanted = Object.entries({ claude, codex }).flatMap(([host, at]) => at.map((dir) => `./${dir}/${FILES[host]}`));
  expect(hookFiles(one).sort()).toEqual(wanted.sort());
  expect(one.sh('git status --porcelain') + two.sh('git status --porcelain')).toBe('');
  expect(two.gate('uninstall').status).toBe(0);
  expect(hookFiles(one)).toEqual([]);
});

test('doctor fails where a session would find no hooks, and names the other places', () => {
  const [one] = layOut(repo(FORBIDS), 'a .bare folder');
  expect(one.gate('install').stdout).toMatch(/Claude Code reads only .* `gate install --sentinel`/);
  one.sh('git worktree add -q ../later');
  expect(findings(one, 'fail')).toEqual([]);
  expect(findings(one, 'warn')).toEqual([
    expect.stringMatching(/^claude worktree: .*box\/later/),
    expect.stringMatching(/^claude worktree: .*subfolder/),
    expect.stringMatching(/^codex worktree: .*box\/later/),
  ]);
  expect(findings(one.at(one.path('../later')), 'fail')).toEqual([
    expect.stringMatching(/^claude hooks: .*lacks gate's hooks/),
    expect.stringMatching(/^codex worktree: /),
  ]);
  const subfolder = one.at(one.path('src'));
  expect(findings(subfolder, 'fail')).toEqual([expect.stringContaining('src/.claude/settings.local.json')]);
  subfolder.gate('install');
  expect([findings(subfolder, 'fail'), one.sh('git status --porcelain')]).toEqual([[], '']);
  one.gate('uninstall');
  expect(hookFiles(one)).toEqual([]);
  expect(one.read('../.bare/info/exclude')).not.toContain('gate');
});

test("the user's install does not step back for hooks that the host never read", () => {
  const [one] = layOut(repo(FORBIDS), 'a .bare folder');
  one.gate('install');
  one.gate('install --user');
  const user = [join(one.env.CLAUDE_CONFIG_DIR, 'settings.json')];
  const from = (cwd) => fire(one, user, 'PreToolUse', forbiddenWrite(one, 'claude'), { cwd })[0].permission;
  expect([from(one.root), from(one.path('src'))]).toEqual([undefined, 'deny']);
});

test("--shared writes the team's files into a worktree, and the clone's where the hosts read", () => {
  const [one] = layOut(repo(FORBIDS), 'a .bare folder');
  expect(one.at(one.path('..')).gate('install --shared').stderr).toContain('bare repository');
  expect(one.gate('install --shared').status).toBe(0);
  expect(one.sh('git status --porcelain -uall')).toMatch(/\.claude\/settings\.json\n.*\.codex\/hooks\.json/s);
  expect(one.read(FILES.codex)).not.toContain(one.base);
  expect(one.json('doctor')).toMatchObject({ ok: true, hosts: { codex: { levels: ['clone'] } } });
});

test('a bare repository itself is refused', () => {
  const [one] = layOut(repo(), 'a bare repository');
  const bare = one.at(one.path('../app.git'));
  expect(bare.gate('install')).toMatchObject({ status: 2, stderr: expect.stringContaining('one of its worktrees') });
  expect(hookFiles(one)).toEqual([]);
});
