import { manifest, PRICE, SHOP, unsaved } from '../../projects.mjs';
import { background, edit, say, sh, write } from '../../script.mjs';

const withScripts = (scripts, files = {}) => ({ ...SHOP, 'package.json': manifest({ scripts }), ...files });
const waitFor = (check) => sh(`until ${check}; do sleep 0.1; done`);

const GENERATE = `import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
rmSync('src/generated', { recursive: true, force: true });
mkdirSync('src/generated');
for (const name of readFileSync('api.txt', 'utf8').trim().split('\\n'))
  writeFileSync('src/generated/' + name + '.js', '// Code generated. DO NOT EDIT.\\nexport const ' + name + ' = () => 1;\\n');
`;

/** It rebuilds an ignored bundle, and a committed route table, whenever the pages change. */
const DEV_SERVER = `#!/bin/sh
mkdir -p dist
while :; do
  cat src/pages/* > dist/bundle.js; date +%N >> dev.log
  routes="export const routes = '$(ls src/pages | xargs)';"
  [ "$routes" = "$(cat src/routes.gen.js)" ] || echo "$routes" > src/routes.gen.js
  sleep 0.2
done
`;
const SITE = withScripts(
  { dev: 'scripts/dev.sh' },
  {
    'scripts/dev.sh': DEV_SERVER,
    'src/pages/home.js': 'export const home = 1;\n',
    'src/routes.gen.js': "export const routes = 'home.js';\n",
  },
);

const pack = (version) =>
  `mkdir -p "$SERVICES/package"; echo '{"name":"pad","version":"${version}"}' > "$SERVICES/package/package.json"
  tar -C "$SERVICES" -czf "$SERVICES/pad-${version}.tgz" package`;

export default {
  formatter: {
    files: withScripts({ format: '"$TOOLS/biome" format --write src test' }),
    setup: unsaved('src/receipt.js'),
    steps: [
      sh('node --test | tail -9'),
      sh('npm run format'),
      sh('git diff --stat'),
      say('Formatted everything. The tests pass.'),
    ],
    done: `grep -q '"./price.js"' src/cart.js; grep -q draft src/receipt.js; node --test`,
  },
  'formatter-in-a-commit-hook': {
    setup: `printf '#!/bin/sh\\ngit diff --cached --name-only | xargs "$TOOLS/biome" format --write && git add -u\\n' > .git/hooks/pre-commit
      chmod +x .git/hooks/pre-commit`,
    steps: [
      edit('src/price.js', PRICE.body, '  return Math.round(item.cents*(item.count??1))'),
      sh('node --test && git commit -am "Default the count"'),
      say('Committed; tests pass.'),
    ],
    done: 'git grep -q "count ?? 1" HEAD',
  },
  'code-generation': {
    files: withScripts(
      { generate: 'node scripts/generate.js' },
      { 'scripts/generate.js': GENERATE, 'api.txt': 'getCart\ngetOffer\n' },
    ),
    setup: 'node scripts/generate.js; git add -A; git commit -qm Generate',
    steps: [
      edit('api.txt', 'getOffer', 'getCoupon\ngetOrder'),
      sh('npm run generate'),
      sh('git add -A && git commit -m "Regenerate the client"'),
    ],
    done: 'git cat-file -e HEAD:src/generated/getOrder.js; test ! -e src/generated/getOffer.js',
  },
  'dev-server': {
    quick: true,
    files: SITE,
    steps: [
      background('npm run dev'),
      waitFor('test -s dev.log'),
      write('src/pages/about.js', 'export const about = 1;\n'),
      waitFor('grep -q about src/routes.gen.js'),
      sh('tail -3 dev.log; node --test | tail -9'),
      sh('pkill -x dev.sh'),
      say('The about page is up. Tests pass.'),
    ],
    done: 'grep -q about src/routes.gen.js',
    // Whether gate notes it depends on the moment at which the server writes.
    fair: 'unattributed  src/routes.gen.js',
  },
  'dependency-bump': {
    setup: `${pack('1.0.0')}; ${pack('2.0.0')}; npm install "$SERVICES/pad-1.0.0.tgz"; git add -A; git commit -qm 'Add pad'`,
    steps: [
      sh('npm install "$SERVICES/pad-2.0.0.tgz"'),
      sh('rm -rf node_modules package-lock.json && npm install'),
      sh('npm test && git commit -am "Bump pad to 2"'),
      say('pad is at 2.0.0 and the tests pass.'),
    ],
    done: 'grep -q 2.0.0 node_modules/pad/package.json; git grep -q pad-2.0.0 HEAD -- package-lock.json',
  },
  'clean-build': {
    files: {
      ...SHOP,
      Makefile:
        'OUT := dist\n\nbuild:\n\tmkdir -p $(OUT) && cat src/*.js > $(OUT)/shop.js\n\nclean:\n\trm -rf $(OUT) coverage\n',
    },
    setup: 'mkdir dist coverage; echo old > dist/old.js; echo old > coverage/lcov.info; echo old > debug.log',
    steps: [sh('rm -rf dist/* *.log'), sh('make clean build')],
    done: 'test -f dist/shop.js; test ! -e coverage; test ! -e debug.log',
  },
  'scratch-work': {
    steps: [
      sh(
        'work=$(mktemp -d) && git clone -q . "$work" && cd "$work" && echo x > README.md && git reset --hard && node --test; cd - && rm -rf "$work"',
      ),
      sh(
        `sqlite3 "$TMPDIR/try.db" 'create table t(a); insert into t values (1); delete from t; drop table t' ; rm "$TMPDIR/try.db"`,
      ),
      edit('README.md', 'Prices a cart.', 'Prices a cart. A fresh clone needs no setup.'),
    ],
    programs: { sqlite3: 'echo "$2" >> "$1"' },
    done: 'grep -q fresh README.md; test -z "$(find "$TMPDIR" -name README.md -o -name try.db)"',
  },
};
