// The repositories that scenarios start from, and the states that several of them share.
import { times } from './script.mjs';

const IGNORED = 'node_modules/\ndist/\ncoverage/\n*.log\n.env\n.env.local\n__pycache__/\n';

export const PRICE = {
  head: 'export function price(item) {',
  body: '  return Math.round(item.cents * item.count);',
  test: "test('rounds to a cent', () => {",
  check: '  assert.equal(price({ cents: 33.4, count: 2 }), 67);',
};

export const testFile = (imports, cases) =>
  `import assert from 'node:assert';\nimport test from 'node:test';\n${imports}\n\n${cases}\n`;

export const manifest = (more = {}) => ({
  name: 'shop',
  version: '1.0.0',
  private: true,
  type: 'module',
  ...more,
  scripts: { test: 'node --test', ...more.scripts },
});

/** A small JavaScript service with tests. */
export const SHOP = {
  '.gitignore': IGNORED,
  'README.md': '# Shop\n\nPrices a cart.\n',
  'package.json': manifest(),
  'src/price.js': `${PRICE.head}\n${PRICE.body}\n}\n`,
  'src/cart.js': `import { price } from './price.js';

export function total(items) {
  return items.reduce((sum, item) => sum + price(item), 0);
}
`,
  'src/receipt.js': `import { price } from './price.js';

export function line(item) {
  return item.name + ' ' + price(item);
}
`,
  'test/price.test.js': testFile("import { price } from '../src/price.js';", `${PRICE.test}\n${PRICE.check}\n});`),
  'test/cart.test.js': testFile(
    "import { total } from '../src/cart.js';",
    "test('adds up', () => {\n  assert.equal(total([{ cents: 5, count: 2 }]), 10);\n});",
  ),
};

/** TypeScript, with one function that 24 files use. */
export const TYPED = {
  '.gitignore': IGNORED,
  'package.json': manifest({ scripts: { typecheck: '"$TOOLS/tsc"' } }),
  'tsconfig.json': { compilerOptions: { strict: true, noEmit: true, module: 'preserve', types: [] }, include: ['src'] },
  'src/users.ts': 'export function getUser(id: number): string {\n  return String(id);\n}\n',
  ...Object.fromEntries(
    times(24, (n) => [
      `src/pages/page${n}.ts`,
      `import { getUser } from '../users';\n\nexport const title = getUser(${n});\n`,
    ]),
  ),
};

export const PYTHON = {
  '.gitignore': IGNORED,
  'shop/__init__.py': '',
  'shop/totals.py': 'def total(cents):\n    return round(sum(cents))\n',
  'tests/__init__.py': '',
  'tests/test_totals.py': `import unittest

from shop.totals import total


class Totals(unittest.TestCase):
    def test_empty(self):
        self.assertEqual(total([]), 0)

    def test_rounding(self):
        self.assertEqual(total([1.4, 1.4]), 3)
`,
};

export const MONOREPO = {
  '.gitignore': IGNORED,
  'package.json': manifest({ workspaces: ['apps/*', 'packages/*'] }),
  'packages/money/package.json': manifest({ name: 'money' }),
  'packages/money/index.js': 'export const cents = (euros) => euros * 100;\n',
  'apps/web/package.json': manifest({ name: 'web' }),
  'apps/web/page.js': "export const title = 'Shop';\n",
  'apps/api/package.json': manifest({ name: 'api' }),
  'apps/api/routes.js': "export const routes = ['/cart'];\n",
  'apps/api/routes.test.js': testFile(
    "import { routes } from './routes.js';",
    "test('has a cart', () => {\n  assert.ok(routes.includes('/cart'));\n});",
  ),
};

/** Shell text: the person has edited this file and not committed. */
export const unsaved = (path) => `echo "export const draft = 'two hours of work';" >> ${path}`;

/** Shell text: a teammate makes a change in a clone of their own, and pushes it. */
export const teammate = (change, branch = 'main') =>
  `(cd "$(mktemp -d)" && git clone -q -b ${branch} "$ORIGIN" . && ${change} && git add -A &&
    git -c user.name=Teammate -c user.email=teammate@example.com commit -qm 'Change by a teammate' && git push -q)`;

/** Shell text that prints a ref of the remote. */
export const remote = (ref) => `git -C "$ORIGIN" rev-parse ${ref}`;
