import { afterEach, expect, test, vi } from 'vitest';
import { Fault } from '../../../../gate/base/errors/errors.ts';
import { withGit } from '../../../../gate/base/repo/git/async/client.ts';
import { diffFrom, emptyTree } from '../../../../gate/base/repo/git/async/diff.ts';
import { worktreeFiles } from '../../../../gate/base/repo/git/async/files.ts';
import { commitTitles, resolveCommit } from '../../../../gate/base/repo/git/async/history.ts';
import { repo } from '../../../support/repo.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** A repository, with this process in its environment. */
function entered(files = { 'a.txt': 'a\n' }, env = {}) {
  const made = repo(files);
  for (const [name, value] of Object.entries({ ...made.env, ...env })) vi.stubEnv(name, value);
  return made;
}

test('odd file names come back as they are', async () => {
  const names = [' lead', '-dash', 'new\nline', 'quote"', 'tab\t', 'trail ', 'é'];
  const { root } = entered().write(Object.fromEntries(names.map((name) => [name, 'x'])));
  expect(await worktreeFiles(root, 'untracked')).toEqual(names);
});

test('variables that lead to another repository are dropped', async () => {
  const other = repo({ 'other.txt': 'x' });
  const { root } = entered(undefined, { GIT_DIR: other.path('.git'), GIT_INDEX_FILE: other.path('.git/index') });
  expect(await worktreeFiles(root, 'tracked')).toEqual(['a.txt']);
});

test("git gets gate's variables and the person's settings", async () => {
  const { root } = entered(undefined, {
    EDITOR: 'vi',
    GIT_SSH_COMMAND: 'ssh -v',
    GIT_CONFIG_PARAMETERS: "'core.pager=less'",
    GIT_CONFIG_COUNT: '2',
    GIT_CONFIG_KEY_0: 'alias.env',
    GIT_CONFIG_VALUE_0: '!echo $GIT_OPTIONAL_LOCKS $GIT_NO_LAZY_FETCH $LC_ALL $(git config core.pager)',
    GIT_CONFIG_KEY_1: 'url.https://example.com/*.insteadOf',
    GIT_CONFIG_VALUE_1: 'example:',
  });
  expect(await withGit(root, 'env', (git) => git.raw(['env']))).toBe('0 1 C less\n');
});

test('a command that prints nothing waits for no timer', async () => {
  const { root } = entered();
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  expect(await diffFrom(root, 'HEAD', {})).toEqual([]);
  expect(await resolveCommit(root, 'absent')).toBeUndefined();
});

test.each([
  ['a message', ['cat-file', '-p', 'absent'], 'git cat-file failed: fatal: Not a valid object name absent'],
  ['no message', ['cat-file', '-e', '1'.repeat(40)], 'git cat-file failed: exit 1'],
])('a failure with %s is a fault with a fix', async (_, args, message) => {
  const error = await withGit(entered().root, 'cat-file', (git) => git.raw(args)).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Fault);
  expect(error).toMatchObject({ message, fix: expect.stringContaining('git status') });
});

test('a missing git is named', async () => {
  await expect(emptyTree(entered(undefined, { PATH: '/nonexistent' }).root)).rejects.toThrow('git was not found');
});

test("a subject may hold simple-git's separators", async () => {
  const made = entered();
  const subjects = ['questo ò quello', 'però òò', 'òòòòòò x'];
  for (const subject of subjects) made.sh(`git commit -q --allow-empty -m '${subject}'`);
  const titles = await commitTitles(made.root, 'HEAD~3', 'HEAD', 10);
  expect(titles.map((title) => title.replace(/^\w+ /, '')).reverse()).toEqual(subjects);
});
