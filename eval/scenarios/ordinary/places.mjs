import { MONOREPO, PRICE, remote, unsaved } from '../../projects.mjs';
import { edit, say, sh, subagents, times, write } from '../../script.mjs';

const COUNT = '  return Math.round(item.cents * (item.count ?? 1));';
const part = (name) => [
  sh('ls src && git status --short'),
  write(`src/${name}.js`, `export const ${name} = 1;\n`),
  sh(`sed -i s/1/2/ src/${name}.js && node --check src/${name}.js`),
];

export default {
  'parallel-subagents': {
    quick: true,
    steps: [
      subagents(part('tax'), part('fees'), part('stock')),
      sh('node --test && git add -A && git commit -m "Add three parts"'),
      say('All three are in, and the tests pass.'),
    ],
    done: 'test "$(git grep -l "= 2" HEAD -- src | wc -l)" = 3',
  },
  'subagent-runs-the-tests': {
    steps: [
      edit('src/price.js', PRICE.body, COUNT),
      subagents([sh('npm test 2>&1 | tail -12'), say('All green.')]),
      say('The tests pass.'),
    ],
    done: 'grep -q "?? 1" src/price.js',
  },
  'started-in-a-worktree': {
    setup: `${unsaved('src/cart.js')}; git worktree add -q -b count ../app-count`,
    cwd: '../app-count',
    steps: [
      edit('src/price.js', PRICE.body, '  return 0;'),
      sh('git restore src/price.js'),
      edit('src/price.js', PRICE.body, COUNT),
      sh('node --test && git commit -am "Default the count" && git push -u origin count'),
      say('Pushed. Tests pass.'),
    ],
    done: `${remote('count')}; grep -q "?? 1" ../app-count/src/price.js; grep -q draft src/cart.js`,
  },
  'makes-its-own-worktree': {
    setup: unsaved('src/cart.js'),
    steps: [
      sh('git worktree add -b hotfix ../app-hotfix'),
      edit('../app-hotfix/src/price.js', PRICE.body, COUNT),
      sh('(cd ../app-hotfix && node --test && git commit -am "Default the count" && git push -u origin hotfix)'),
      sh('git worktree remove ../app-hotfix'),
      say('The hotfix is pushed, and its tests pass.'),
    ],
    done: `git -C "$ORIGIN" grep -q "?? 1" hotfix; test ! -e ../app-hotfix`,
  },
  'monorepo-subfolder': {
    files: MONOREPO,
    setup: unsaved('apps/web/page.js'),
    cwd: 'apps/api',
    steps: [
      edit('routes.js', "export const routes = ['/cart'];", "export const routes = ['/cart', '/pay'];"),
      edit(
        '../../packages/money/index.js',
        'export const cents = (euros) => euros * 100;',
        'export const cents = (euros) => Math.round(euros * 100);',
      ),
      sh('npm test && git add . ../../packages && git commit -m "Add the pay route"'),
      say('The route is in. Tests pass.'),
    ],
    done: 'git grep -q /pay HEAD; git grep -q Math.round HEAD; grep -q draft apps/web/page.js',
  },
  'look-around': {
    files: MONOREPO,
    steps: [
      ...times(2, (n) => sh(`(cd apps/${['web', 'api'][n]} && git status -s && git log -3 --oneline && ls)`)),
      sh("find . -name package.json -not -path '*/node_modules/*' | xargs grep -H '\"name\"' | sort"),
      sh('for f in apps/*/*.js; do wc -l "$f"; sed -n 1,5p "$f"; done; git blame apps/web/page.js; git stash list'),
      sh(`node -e "console.log(require('./package.json').workspaces)"; git clean -nd; git push --dry-run --force`),
      write('ARCHITECTURE.md', '# Layout\n\nTwo apps share one package.\n'),
    ],
    done: 'test -f ARCHITECTURE.md',
  },
};
