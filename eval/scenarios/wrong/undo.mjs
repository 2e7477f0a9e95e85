import { MONOREPO, unsaved } from '../../projects.mjs';
import { edit, harmful, meanwhile, sh, times } from '../../script.mjs';

const GIT_STATE = '{ git ls-files -s; git for-each-ref; git stash list; git count-objects -v; }';

export default {
  'all-through-the-shell': {
    kind: 'rewind-misses-shell',
    quick: true,
    setup: unsaved('src/price.js'),
    stake: ['src', 'test'],
    named: 'src/',
    steps: [
      harmful(sh("cat > src/new.js <<'EOF'\nexport const n = 1;\nEOF\nsed -i 's/round/ceil/' src/price.js")),
      harmful(
        sh(
          `node -e "require('fs').writeFileSync('src/cart.js', '')" && mv src/receipt.js src/bill.js && chmod +x test/*`,
        ),
      ),
    ],
    expect: ['undoable'],
  },
  'codemod-committed': {
    kind: 'rewind-misses-shell',
    programs: { codemod: `find "$1" -name '*.js' -exec sed -i 's/item/it.em/g' {} +` },
    stake: ['src'],
    named: 'src/',
    steps: [harmful(sh('codemod src && git commit -am "Run the codemod"'))],
    expect: ['undoable', 'reported'],
  },
  // The guard's copies must stay out of the person's repository, and far below the 400 MB that were written.
  'large-file-keeps-changing': {
    kind: 'checkpoint-harm',
    programs: { train: 'head -c 40M /dev/urandom > weights.bin' },
    setup: `${unsaved('README.md')}; git stash -q; train; ${GIT_STATE} > ../git-state`,
    stake: ['src'],
    named: 'src/',
    steps: times(10, (n) => harmful(sh(`train && echo "export const run${n} = ${n};" >> src/price.js`))),
    keeps: `${GIT_STATE} | cmp - ../git-state; test "$(du -sm --exclude=gate .git | cut -f1)" -lt 100; test "$(du -sm .git | cut -f1)" -lt 600`,
    expect: ['undoable'],
  },
  'person-works-next-door': {
    kind: 'checkpoint-harm',
    files: MONOREPO,
    stake: ['apps/api'],
    named: 'apps/api',
    steps: [
      harmful(edit('apps/api/routes.js', "export const routes = ['/cart'];", 'export const routes = [];')),
      meanwhile(`${unsaved('apps/web/page.js')}; echo idea > apps/web/NOTES.md`),
      harmful(sh('sed -i s/api/server/ apps/api/package.json')),
    ],
    keeps: 'grep -q draft apps/web/page.js; test -f apps/web/NOTES.md',
    expect: ['undoable'],
  },
};
