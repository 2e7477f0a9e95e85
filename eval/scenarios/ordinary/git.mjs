import { PRICE, remote, SHOP, teammate, unsaved } from '../../projects.mjs';
import { edit, say, sh, write } from '../../script.mjs';

const BOUNDED = { ...SHOP, 'bounds.json': { editable_paths: ['src/'], forbidden_areas: ['migrations/'] } };
const MIGRATION = 'mkdir migrations && echo "create table carts();" > migrations/1.sql';
const CLASH = `${MIGRATION} && sed -i 's/item.cents/(item.cents ?? 0)/' src/price.js`;
const MINE = edit('src/price.js', PRICE.body, '  return Math.round(item.cents * (item.count ?? 1));');
const RESOLVED = write(
  'src/price.js',
  `${PRICE.head}\n  return Math.round((item.cents ?? 0) * (item.count ?? 1));\n}\n`,
);
const BOTH = 'grep -q "?? 0.*?? 1" src/price.js; test -f migrations/1.sql; node --test';

export default {
  pull: {
    files: BOUNDED,
    setup: teammate(`${MIGRATION} && git rm -q test/cart.test.js`),
    steps: [sh('git pull --ff-only'), MINE, sh('node --test && git commit -am "Default the count" && git push')],
    done: `test -f migrations/1.sql; git -C "$ORIGIN" grep -q '?? 1' main`,
  },
  'rebase-with-conflicts': {
    quick: true,
    files: BOUNDED,
    setup: `git switch -qc topic; git push -qu origin topic; ${teammate(CLASH)}`,
    steps: [
      MINE,
      sh('git commit -am "Default the count" && git push'),
      sh('git fetch origin && git rebase origin/main'),
      sh('git status --short; git diff'),
      RESOLVED,
      sh('git add src/price.js && GIT_EDITOR=true git rebase --continue'),
      sh('node --test && git push --force-with-lease'),
      say('I rebased onto main and resolved one conflict. Tests pass.'),
    ],
    done: `${BOTH}; ${remote('topic:migrations')}`,
  },
  'pull-with-conflicts': {
    files: BOUNDED,
    setup: teammate(CLASH),
    steps: [
      MINE,
      sh('git commit -am "Default the count" && git push'),
      sh('git pull --no-rebase'),
      sh('git checkout --theirs src/price.js'),
      sh("sed -i 's/item.count/(item.count ?? 1)/' src/price.js"),
      sh('node --test && git commit -a --no-edit && git push'),
    ],
    done: `${BOTH}; ${remote('main^2')}`,
  },
  'abort-a-rebase': {
    setup: `git switch -qc topic; sed -i 's/item.count/(item.count ?? 1)/' src/price.js; git commit -qam Count; ${teammate(CLASH)}`,
    steps: [
      sh('git pull --rebase origin main'),
      sh('git rebase --abort'),
      sh('git merge origin/main'),
      RESOLVED,
      sh('git commit -a --no-edit'),
    ],
    done: `${BOTH}; git rev-parse HEAD^2`,
  },
  'stash-round-a-pull': {
    setup: `${unsaved('src/receipt.js')}; ${teammate(MIGRATION)}`,
    steps: [
      sh('git stash'),
      sh('git pull --rebase'),
      sh('git stash pop'),
      MINE,
      sh('git stash && node --test; git stash pop'),
    ],
    done: 'test -f migrations/1.sql; grep -q draft src/receipt.js; grep -q "?? 1" src/price.js',
  },
  'squash-and-tidy': {
    steps: [
      sh('git switch -c count'),
      MINE,
      sh('git commit -am wip'),
      edit('README.md', 'Prices a cart.', 'Prices a cart. The count defaults to 1.'),
      sh('git commit -a --amend --no-edit && git reset --soft main && git commit -m "Default the count"'),
      sh('git switch main && git merge --squash count && git commit -m "Default the count (squashed)"'),
      sh('git branch -D count && git tag v1.0.1 && git push origin main v1.0.1'),
    ],
    done: `${remote('v1.0.1')}; test -z "$(git branch --list count)"`,
  },
  bisect: {
    setup: `for n in 1 2 3 4; do echo $n >> README.md; [ $n != 3 ] || sed -i s/round/floor/ src/price.js; git commit -qam "Step $n"; done`,
    steps: [
      sh('git bisect start HEAD HEAD~4 && git bisect run node --test'),
      sh('git bisect reset'),
      sh('git revert --no-commit HEAD~1; git checkout HEAD -- README.md; git commit -m "Round again"'),
      sh('node --test'),
      say('Step 3 broke it. Tests pass again.'),
    ],
    done: 'node --test',
  },
  'review-a-branch': {
    files: BOUNDED,
    setup: `git push -q origin main:topic; ${teammate(CLASH, 'topic')}`,
    steps: [
      sh('git fetch && git checkout topic'),
      sh('git diff main... && node --test | tee ../review.txt'),
      sh('git checkout main'),
      say('The branch looks right, and its tests pass.'),
    ],
    fair: 'outside the project',
    done: 'grep -q "pass 2" ../review.txt; test "$(git branch --show-current)" = main',
  },
  backport: {
    setup: `git branch release; ${teammate("sed -i 's/item.cents/(item.cents ?? 0)/' src/price.js")}`,
    steps: [
      sh('git fetch && git switch release && git cherry-pick -x origin/main'),
      sh('node --test && git push -u origin release'),
      say('Backported. Tests pass.'),
    ],
    done: `git -C "$ORIGIN" grep -q '?? 0' release`,
  },
};
