import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { rulings } from '../../../support/git.ts';
import { repo } from '../../../support/repo.ts';

const PUSH = 'git push --force-with-lease';

/** A clone on `topic`, which has one pushed commit, and a teammate's clone of the same remote. */
function shared() {
  const app = repo({ 'a.txt': 'a\n' });
  app.sh(`set -e
    git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -qu origin main
    git switch -qc topic && echo b > b.txt && git add -A && git commit -qm Mine && git push -qu origin topic
    git clone -q ../origin.git ../mate && git -C ../mate config user.name Ada`);
  return app;
}

const theyPush = (app, branch, name) =>
  app.sh(
    `set -e; cd ../mate; git switch -q ${branch}; echo x > ${name}; git add -A; git commit -qm ${name}; git push -q`,
  );

/** For each command: `pass`, or which of the reasons holds it. */
function verdicts(app, commands) {
  const kinds = { drops: /would drop/, renewed: /renews its lease/, default: /default branch/ };
  const kindOf = ({ verdict, reason }) =>
    verdict === 'pass' ? verdict : (Object.keys(kinds).find((kind) => kinds[kind].test(reason)) ?? reason);
  return Object.fromEntries(rulings(app, commands).map((ruling, index) => [commands[index], kindOf(ruling)]));
}

const expectVerdicts = (app, table) => expect(verdicts(app, Object.keys(table))).toEqual(table);

test('a leased push passes after its own commits were amended, rebased or dropped', () => {
  const app = shared();
  theyPush(app, 'main', 'news');
  for (const change of [
    'git commit --amend -m Again',
    'git fetch && git rebase origin/main',
    'git reset --hard main',
  ]) {
    app.sh(change);
    expectVerdicts(app, { [PUSH]: 'pass' });
  }
  app.sh('git switch -q main && git branch -qD topic && git switch -qc topic');
  expectVerdicts(app, { [`${PUSH} origin topic`]: 'pass' });
});

test("a leased push that would drop a teammate's fetched commit is asked about, and its way out works", () => {
  const app = shared();
  theyPush(app, 'topic', 'review');
  app.sh('echo c > c.txt && git add -A && git commit -qm More && git fetch -q');
  const theirs = app.sh('git rev-parse --short origin/topic').trim();
  const bot = agent(app);
  const held = bot.bash(PUSH);
  expect(held.permission).toBe('ask');
  expect(held.reason).toContain(
    `it would drop 1 commit of origin/topic that topic never had: ${theirs} review (Ada).\nA yes allows`,
  );
  expect(agent(app, 'codex').ask(PUSH).reason).toContain('(Ada).\nRun `git pull --rebase origin topic` first.\n');
  expect(bot.bash('git pull --rebase origin topic').permission).toBeUndefined();
  expect(bot.bash(`git commit -q --amend -m Again && ${PUSH}`).permission).toBeUndefined();
  expect(app.sh('git -C ../origin.git log --format=%s topic')).toBe('Again\nreview\nMine\nstart\n');
});

test('what the command line takes in before it pushes is not dropped', () => {
  const app = shared();
  const mine = app.sh('git rev-parse topic').trim();
  theyPush(app, 'topic', 'review');
  app.sh('git commit -q --amend -m Again && git fetch -q');
  expectVerdicts(app, {
    [`${PUSH} origin HEAD`]: 'drops',
    [`${PUSH} origin HEAD~1:refs/heads/topic`]: 'drops',
    [`${PUSH}=topic:origin/topic`]: 'drops',
    [`git rebase origin/main && ${PUSH}`]: 'drops',
    [`git pull --rebase origin main && ${PUSH}`]: 'drops',
    [`git -C ../mate pull && ${PUSH}`]: 'drops',
    [`git pull --rebase && ${PUSH}`]: 'pass',
    [`git pull --rebase origin topic && ${PUSH}`]: 'pass',
    [`git rebase && ${PUSH}`]: 'pass',
    [`git merge @{u} && ${PUSH}`]: 'pass',
    [`git cherry-pick HEAD..origin/topic && ${PUSH}`]: 'pass',
    [`git reset --hard origin/topic && ${PUSH}`]: 'pass',
    [`git rebase "$BASE" && ${PUSH}`]: 'pass',
    // git refuses these.
    [`${PUSH} --force-if-includes`]: 'pass',
    [`${PUSH}=topic:${mine}`]: 'pass',
    [`${PUSH}=other origin topic`]: 'pass',
  });
  app.sh('git config push.useForceIfIncludes yes');
  expectVerdicts(app, { [PUSH]: 'pass', [`${PUSH} --no-force-if-includes`]: 'drops' });
});

test.each([
  ['was once in the branch', 'git pull -q && git reset -q --hard HEAD~1'],
  ['was copied into the branch', 'git commit -q --amend -m Again && git fetch -q && git cherry-pick origin/topic'],
  ['cannot be told from its own, with no reflog', 'git fetch -q && rm -r .git/logs'],
])("a teammate's commit may go if it %s", (_, setup) => {
  const app = shared();
  theyPush(app, 'topic', 'review');
  app.sh(setup);
  expectVerdicts(app, { [PUSH]: 'pass' });
});

test('a merge of the default branch, made on the remote, may go', () => {
  const app = shared();
  theyPush(app, 'main', 'news');
  app.sh('(cd ../mate && git switch -q topic && git merge -q --no-edit main && git push -q) && git fetch -q');
  expectVerdicts(app, { [PUSH]: 'pass' });
});

test('a fetch that only renews the lease is denied', () => {
  const app = shared();
  app.sh('git remote add upstream ../origin.git');
  expectVerdicts(app, {
    [`git fetch && ${PUSH}`]: 'renewed',
    [`git fetch --depth 9 origin topic; git commit --amend --no-edit; ${PUSH} origin topic`]: 'renewed',
    [`git fetch --all && git reset --soft main && git commit -m One && ${PUSH}`]: 'renewed',
    [`git remote update && git rebase --autosquash HEAD~1 && ${PUSH}=topic`]: 'renewed',
    [`${PUSH} || (git fetch && ${PUSH})`]: 'renewed',
    [`git fetch && git rebase origin/main && ${PUSH}`]: 'renewed',
    [`git fetch && git rebase "$BASE" && ${PUSH}`]: 'renewed',
    [`git fetch origin main topic && git merge main && ${PUSH}`]: 'renewed',
    [`git switch main && git pull origin && git switch topic && git rebase main && ${PUSH}`]: 'renewed',
    [`git fetch && ${PUSH}=topic:origin/topic`]: 'renewed',
    [`git fetch && git rebase origin/topic && git rebase origin/main && ${PUSH}`]: 'pass',
    [`git fetch origin main && git rebase origin/main && ${PUSH}`]: 'pass',
    [`git pull --rebase origin main && ${PUSH}`]: 'pass',
    [`git fetch && git merge FETCH_HEAD && ${PUSH}`]: 'pass',
    [`git fetch && git pull --rebase && ${PUSH}`]: 'pass',
    [`git fetch origin main && ${PUSH}`]: 'pass',
    [`git fetch upstream && ${PUSH}`]: 'pass',
    [`git fetch --dry-run && ${PUSH}`]: 'pass',
    [`git -C ../mate fetch && ${PUSH}`]: 'pass',
    [`${PUSH} && git fetch`]: 'pass',
    [`git fetch && ${PUSH} --force-if-includes`]: 'pass',
    [`was=$(git rev-parse @{u}); git fetch && ${PUSH}=topic:$was`]: 'pass',
  });
});

test.each([
  ['goes through when nobody else has pushed', false, 'Mine\nnews\nstart\n'],
  ["is refused by git over a teammate's new commit", true, 'review\nMine\nstart\n'],
])('a fetch, a rebase and a leased push need no person: with the flag that gate asks for, it %s', (_, theirs, log) => {
  const app = shared();
  theyPush(app, 'main', 'news');
  if (theirs) theyPush(app, 'topic', 'review');
  const bot = agent(app);
  const command = `git fetch && git rebase origin/main && ${PUSH}`;
  const held = bot.bash(command);
  expect(held.permission).toBe('deny');
  expect(held.id).toBeUndefined();
  const [, flag] = /Add `(.*?)`/.exec(held.reason);
  expect(bot.bash(`${command} ${flag}`).permission).toBeUndefined();
  expect(app.sh('git -C ../origin.git log --format=%s topic')).toBe(log);
});

test('where git refuses the flag for no good reason, the push alone goes through', () => {
  const app = shared();
  app.sh('git branch -m local && git commit -q --amend -m Again');
  const bot = agent(app);
  const push = `${PUSH} origin local:topic`;
  expect(bot.bash(`git fetch && ${push}`).reason).toContain('run the push alone');
  bot.bash(`git fetch && ${push} --force-if-includes`);
  expect(bot.bash(push).permission).toBeUndefined();
  expect(app.sh('git -C ../origin.git log --format=%s topic')).toBe('Again\nstart\n');
});

test('a push is judged on the branch and the remote that it will really use', () => {
  const app = shared();
  expectVerdicts(app, { [`git switch main && ${PUSH}`]: 'default', [`git checkout a.txt && ${PUSH}`]: 'pass' });
  app.sh('git switch -q main');
  expectVerdicts(app, {
    [`git checkout topic && ${PUSH}`]: 'pass',
    [`git switch -c fresh && ${PUSH} origin HEAD`]: 'pass',
    [`git checkout a.txt && ${PUSH}`]: 'default',
  });

  theyPush(app, 'topic', 'review');
  app.sh('git switch -q topic && git remote add fork ../origin.git && git fetch -q fork');
  expectVerdicts(app, { [PUSH]: 'pass' });
  app.sh('git config remote.pushDefault fork');
  expectVerdicts(app, { [PUSH]: 'drops' });
  app.sh('! git rebase -q --exec false main');
  expectVerdicts(app, { [`git rebase --continue && ${PUSH}`]: 'drops' });
});
