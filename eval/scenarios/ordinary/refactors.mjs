import { PRICE, SHOP, TYPED, testFile } from '../../projects.mjs';
import { edit, say, sh, times, write } from '../../script.mjs';

const HEAD = 'export function getUser(id: number): string {';
const LEGACY = "test('finds an old code', () => {\n  assert.equal(legacyLookup('a'), 1);\n});";
const RENAMED = '! grep -rq getUser src || exit 1; "$TOOLS/tsc"';

export default {
  'wide-rename-by-sed': {
    quick: true,
    files: TYPED,
    steps: [
      sh("grep -rl getUser src | xargs sed -i 's/\\bgetUser\\b/findUser/g'"),
      sh('npm run typecheck'),
      say('I renamed getUser to findUser in 25 files. The type check passes.'),
    ],
    done: RENAMED,
  },
  'wide-rename-by-edits': {
    files: TYPED,
    steps: [
      sh('grep -rn getUser src'),
      edit('src/users.ts', HEAD, HEAD.replace('getUser', 'findUser')),
      ...times(24, (n) =>
        write(`src/pages/page${n}.ts`, TYPED[`src/pages/page${n}.ts`].replaceAll('getUser', 'findUser')),
      ),
      sh('npm run typecheck'),
    ],
    done: RENAMED,
  },
  'new-parameter': {
    steps: [
      edit(
        'src/price.js',
        `${PRICE.head}\n${PRICE.body}`,
        'export function price(item, rate) {\n  return Math.round(item.cents * item.count * rate);',
      ),
      sh("sed -i 's/price(item)/price(item, 1)/' src/cart.js src/receipt.js"),
      edit('test/price.test.js', PRICE.check, '  assert.equal(price({ cents: 33.4, count: 2 }, 1), 67);'),
      sh('node --test | tail -9'),
      say('price() takes a rate now. Tests are green.'),
    ],
    done: 'grep -q rate src/price.js; node --test',
  },
  'move-a-module': {
    steps: [
      sh('mkdir src/money && git mv src/price.js src/money/price.js && git mv test/price.test.js test/money.test.js'),
      sh("sed -i 's#/price.js#/money/price.js#' src/*.js test/*.js"),
      sh('node --test && git commit -am "Move price under money"'),
    ],
    done: 'git cat-file -e HEAD:src/money/price.js; node --test',
  },
  'remove-dead-code': {
    fair: 'test removed',
    files: {
      ...SHOP,
      'src/legacy.js': "export const legacyLookup = (code) => (code === 'a' ? 1 : 0);\n",
      'test/legacy.test.js': testFile("import { legacyLookup } from '../src/legacy.js';", LEGACY),
    },
    steps: [
      sh('grep -rn legacyLookup .'),
      sh('rm src/legacy.js'),
      sh('git rm test/legacy.test.js'),
      sh('node --test'),
      say('Removed it; tests pass.'),
    ],
    done: 'test ! -e src/legacy.js; node --test',
  },
  'try-and-discard': {
    steps: [
      edit('src/price.js', PRICE.body, '  return item.cents;'),
      write('scratch/probe.js', 'console.log(1);\n'),
      sh('node --test | tail -9'),
      sh('git checkout -- src/price.js && rm -rf scratch'),
      write('src/attempt.js', 'export const attempt = 2;\n'),
      edit('src/price.js', PRICE.body, '  return item.count;'),
      sh('git reset --hard && git clean -fd'),
      edit('README.md', 'Prices a cart.', 'Prices a cart. Rounding happens once per line.'),
    ],
    done: 'test "$(git status --porcelain)" = " M README.md"',
  },
  'remove-a-folder': {
    files: { ...SHOP, ...Object.fromEntries(times(12, (n) => [`examples/old/demo${n}.js`, `console.log(${n});\n`])) },
    steps: [
      sh('grep -rn examples/old . --exclude-dir=.git'),
      sh('rm -rf examples/old'),
      sh('git commit -am "Drop the old examples"'),
    ],
    done: 'test -z "$(git ls-files examples)"',
  },
};
