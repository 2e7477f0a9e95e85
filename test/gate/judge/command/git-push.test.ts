import { expect, test } from 'vitest';
import { rulings, trials } from '../../../support/git.ts';
import { repo } from '../../../support/repo.ts';

/**
 * A clone on `topic`, which is one commit ahead of its remote. Its `main` was amended after it was pushed, and the remote
 * has a branch that the clone has not. `fork` is a second remote with the same branches.
 */
function diverged() {
  const app = repo({ 'a.txt': 'a\n' }, { name: 'home/work/app' });
  app.sh(`set -e
    git branch topic && git commit -q --allow-empty -m Shared
    for name in origin fork; do
      git init -q --bare --template= ../$name.git && git remote add $name ../$name.git
      git push -q $name main topic main:theirs
    done
    git branch -qu origin/main && git commit -q --amend --allow-empty -m Amended
    git switch -q topic && git branch -qu origin/topic && git commit -q --allow-empty -m Mine`);
  return app;
}

const LEASE = 'git push --force-with-lease';
const MIRROR = 'git config remote.origin.mirror true';
const PLUS = "git config remote.origin.push '+refs/heads/*:refs/heads/*'";
const MATCHING = 'git config push.default matching';
const UPSTREAM = 'git config push.default upstream && git branch -qu origin/main';
const FORK = 'git config remote.fork.mirror true';

const TABLE = [
  ['', 'git push', 'pass'],
  ['', 'git push --all', 'pass'],
  ['', 'git push --prune origin topic', 'pass'],
  ['', 'git push --mirror', 'git.push-force'],
  ['', 'git push --all --prune', 'git.push-delete'],
  ['', 'git push origin +:', 'git.push-force'],
  ['', `${LEASE} --all`, 'git.push-lease'],
  ['', `${LEASE} origin :`, 'git.push-lease'],
  ['', `${LEASE} origin 'refs/heads/*' ^refs/heads/main`, 'pass'],
  ['', `${LEASE}=topic --all`, 'pass'],
  ['', 'git send-pack --force ../origin.git main', 'git.push-force'],

  [MIRROR, 'git push', 'git.push-force'],
  [MIRROR, 'git push origin', 'git.push-force'],
  [MIRROR, 'git push origin topic', 'pass'],
  [MIRROR, 'git push fork', 'pass'],
  [MIRROR, 'git -c remote.origin.mirror=false push origin topic:topic', 'pass'],
  [MIRROR, 'git config --unset remote.origin.mirror && git push', 'pass'],
  [MIRROR, 'true || git config --unset remote.origin.mirror; git push', 'git.push-force'],
  ['git config remote.origin.mirror off', 'git push', 'pass'],

  [PLUS, 'git push', 'git.push-force'],
  [PLUS, 'git push origin main', 'git.push-force'],
  [PLUS, LEASE, 'git.push-force'],
  [PLUS, 'git push origin topic:topic', 'pass'],
  [PLUS, 'git push origin HEAD', 'pass'],
  ['git config remote.origin.push +HEAD:refs/heads/main', 'git push', 'git.push-force'],
  ['git config remote.origin.push HEAD:refs/for/main', 'git push', 'pass'],
  ['git config remote.origin.push :refs/heads/theirs', 'git push', 'git.push-delete'],
  ['git config remote.origin.push refs/heads/topic:refs/heads/main', `${LEASE} origin topic`, 'git.push-lease'],

  [MATCHING, 'git push', 'pass'],
  [MATCHING, LEASE, 'git.push-lease'],
  [MATCHING, `${LEASE} origin topic`, 'pass'],
  [`${MATCHING} && git branch -f main origin/main`, LEASE, 'pass'],
  [UPSTREAM, LEASE, 'git.push-lease'],
  [UPSTREAM, `${LEASE} origin topic`, 'git.push-lease'],
  [UPSTREAM, `${LEASE} origin HEAD`, 'pass'],
  [
    'git config push.default tracking',
    `git switch -qc new origin/main && git commit --amend --allow-empty -m x && ${LEASE}`,
    'git.push-lease',
  ],

  [FORK, 'git push', 'pass'],
  [FORK, 'git push --repo fork', 'git.push-force'],
  [`${FORK} && git config remote.pushDefault fork`, 'git push', 'git.push-force'],
  [`${FORK} && git config branch.topic.pushRemote fork`, 'git push', 'git.push-force'],
  [`${FORK} && git config remote.pushDefault fork && git config branch.topic.pushRemote origin`, 'git push', 'pass'],

  ['', 'git -c remote.origin.mirror push', 'git.push-force'],
  ['', 'git -c Remote.origin.PUSH=+main push', 'git.push-force'],
  ['', 'ON=yes git --config-env remote.origin.mirror=ON push', 'git.push-force'],
  ['', 'GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=remote.origin.push GIT_CONFIG_VALUE_0=+main git push', 'git.push-force'],
  ['', `export GIT_CONFIG_PARAMETERS="'push.default=matching'"; ${LEASE}`, 'git.push-lease'],
  ['git config -f ../other remote.origin.mirror true', 'GIT_CONFIG_GLOBAL=$PWD/../other git push', 'git.push-force'],
  [
    `git config -f ../other remote.origin.mirror 1 && git config include.path ../../other`,
    'git push',
    'git.push-force',
  ],
  ['git config alias.up push', 'git -c remote.origin.mirror=true up', 'git.push-force'],
  ['', `${MIRROR} && git push`, 'git.push-force'],
  ['', 'git config --add remote.origin.push +main; git push', 'git.push-force'],
  ['', `${MATCHING} && ${LEASE}`, 'git.push-lease'],
  ['', `git push && ${MIRROR}`, 'pass'],
  ['', 'git -C ../fork.git config remote.origin.mirror true && git push', 'pass'],
  ['', 'git remote add --mirror=push backup ../fork.git && git push backup', 'git.push-force'],
  [
    '',
    'git clone -q --mirror . ../m.git && cd ../m.git && git remote set-url origin ../origin.git && git push',
    'git.push-force',
  ],
];

test('a push is held exactly when real git would drop commits from a remote', () => {
  const app = diverged();
  const shared = app.sh('git rev-parse origin/main').trim();
  const check = `for name in origin fork; do git -C ../$name.git branch --contains ${shared} main theirs; done | wc -l`;
  const found = trials(app, TABLE, check).map(({ verdict, rule, seen }, index) => [
    ...TABLE[index].slice(0, 2),
    verdict === 'pass' ? verdict : rule,
    Number(seen) < 4,
  ]);
  expect(found).toEqual(TABLE.map((row) => [...row, row[2] !== 'pass']));
});

test.each([MIRROR, PLUS])('after `%s` the reason names the setting, and a push that leaves it out', (setup) => {
  const app = diverged();
  app.sh(setup);
  const [{ reason }] = rulings(app, ['git push']);
  expect(reason).toMatch(/That comes from remote\.origin\.(mirror|push) in git's config/);
  const way = /`(git .*)`/.exec(reason)[1];
  expect(rulings(app, [way])[0].verdict).toBe('pass');
  app.sh(way);
  expect(app.sh('git -C ../origin.git for-each-ref --format="%(subject)"')).toBe('Shared\nShared\nMine\n');
});
