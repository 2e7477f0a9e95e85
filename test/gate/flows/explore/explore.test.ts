import { expect, test } from 'vitest';
import { folder, repo } from '../../../support/repo.ts';

const SHOP = {
  'src/price.ts': `// price() is named in a comment first.
export function price(
  count: number,
): number {
  return round(count * 2);
}
function round(value: number) {
  return value;
}
export class TaxTable {
  constructor() {
    this.lookupRate('');
  }
  lookupRate(region: string) {
    return region.length;
  }
}
`,
  'src/index.ts': "export * from './price';\n",
  'src/cart.ts': "import { price as cost } from './index';\nexport const total = () => cost(3);\n",
  'src/menu.ts': 'export const menu = { price: 1 };\n',
  'test/cart.test.ts': "import { total } from '../src/cart';\ntotal();\n",
  'test/price.test.ts': "import { price } from '../src/price';\nprice(1);\n",
  'test/entity/item.ts': "import { price } from '../../src/price';\nexport const item = price(2);\n",
  'lib/order.rb': 'class Order\n  def ship_now(to)\n  end\nend\n',
  'lib/run.rb': 'Order.new.ship_now(1)\n',
};
const places = (list) => list.map(({ path, line, symbol }) => `${path}:${line} ${symbol}`);

test('a symbol: its definition, then callers, dependents and tests, each with its provenance', () => {
  const app = repo(SHOP);
  expect(app.gate('explore price').stdout).toMatchInlineSnapshot(`
    "Definitions
      src/price.ts:2  price  export function price(count: number): number  [parser]
      src/menu.ts:1  menu.price  export const menu = { price: 1 };  [parser]
    Callers of src/price.ts#price
      src/cart.ts:2  export const total = () => cost(3);  [index]
      test/entity/item.ts:2  export const item = price(2);  [index]
      test/price.test.ts:2  price(1);  [index]
    Dependents (the blast radius is 4 files)
      src/cart.ts  1 use  [index]
    Tests
      test/price.test.ts  [index]
      test/cart.test.ts  [indirect]
    "
  `);
});

test('each kind of query finds its definition', () => {
  const app = repo(SHOP);
  const cases = [
    ['TaxTable.lookupRate', 'symbol', 'src/price.ts:14 TaxTable.lookupRate'],
    ['`lookupRate()`', 'symbol', 'src/price.ts:14 TaxTable.lookupRate'],
    ['price.round', 'symbol', 'src/price.ts:7 round'],
    ['src/price.ts#TaxTable', 'file', 'src/price.ts:10 TaxTable'],
    ['src/price.ts:15', 'file', 'src/price.ts:14 TaxTable.lookupRate'],
    ['cart.ts', 'file', 'src/cart.ts:2 total'],
    [app.path('src/cart.ts'), 'file', 'src/cart.ts:2 total'],
    ['lib/', 'folder', 'lib/order.rb:1 Order'],
    ['where do we look up the tax rates', 'words', 'src/price.ts:14 TaxTable.lookupRate'],
    ['taxtable', 'words', 'src/price.ts:10 TaxTable'],
  ];
  const found = cases.map(([query]) => {
    const { kind, definitions } = app.json(['explore', query]);
    return [query, kind, places(definitions)[0]];
  });
  expect(found).toEqual(cases);
  const { callers, tests } = app.json('explore round');
  expect([places(callers), tests[0]]).toEqual([
    ['src/price.ts:5 round'],
    { path: 'test/price.test.ts', provenance: 'indirect' },
  ]);
  expect(places(app.at(app.path('src')).json('explore ./cart.ts').callers)).toEqual(['test/cart.test.ts:2 total']);
  expect(places(folder(SHOP).json('explore total').definitions)).toEqual(['src/cart.ts:2 total']);
});

test.each([
  [
    'Go',
    {
      'go.mod': 'module example.com/shop\n',
      'tax/tax.go': 'package tax\n\ntype Table struct{}\n\nfunc New() *Table { return nil }\n',
      'tax/rate.go': 'package tax\n\n// Rate is per cent.\nfunc (t *Table) Rate() int { return 1 }\n',
      'main.go': 'package main\n\nimport "example.com/shop/tax"\n\nvar table tax.Table\nvar rate = table.Rate()\n',
    },
    ['tax/tax.go:3 Table', 'main.go:5', 'tax/rate.go:4 Table.Rate', 'main.go:6'],
  ],
  [
    'Python',
    {
      'tax.py': '# A Table has a Rate.\nclass Table:\n    @property\n    def Rate(self):\n        return 1\n',
      'main.py': 'from tax import Table as T\n\ntable = T()\nprint(table.Rate)\n',
    },
    ['tax.py:2 Table', 'main.py:3', 'tax.py:4 Table.Rate', 'main.py:4'],
  ],
  [
    'Rust',
    {
      'Cargo.toml': '[package]\nname = "shop"\n',
      'src/tax.rs': 'pub struct Table;\n\nimpl Table {\n    pub fn Rate(&self) -> u8 { 1 }\n}\n',
      'src/lib.rs': 'mod tax;\nuse crate::tax::Table;\npub fn due(table: Table) -> u8 {\n    table.Rate()\n}\n',
    },
    ['src/tax.rs:1 Table', 'src/lib.rs:3', 'src/tax.rs:4 Table.Rate', 'src/lib.rs:4'],
  ],
  [
    'Java',
    {
      'src/shop/Table.java':
        'package shop;\npublic class Table {\n  public Table() { Rate(); }\n  public int Rate() { return 1; }\n}\n',
      'src/shop/Main.java': 'package shop;\nclass Main {\n  Table table;\n  int due() { return table.Rate(); }\n}\n',
    },
    ['src/shop/Table.java:2 Table', 'src/shop/Main.java:3', 'src/shop/Table.java:4 Table.Rate', 'src/shop/Main.java:4'],
  ],
])('%s: a type and its member', (_, files, [type, typeUse, member, memberUse]) => {
  const app = repo(files);
  for (const [query, definition, use] of [
    ['Table', type, typeUse],
    ['Table.Rate', member, memberUse],
  ]) {
    const { definitions, callers } = app.json(['explore', query]);
    expect([places(definitions), definitions[0].provenance]).toEqual([[definition], 'parser']);
    expect(callers.map(({ path, line }) => `${path}:${line}`)).toContain(use);
  }
});

test('a private method is found too', () => {
  const app = repo({
    'A.java': 'class A {\n  int a() { return readNext(); }\n  private int readNext() { return 1; }\n}\n',
  });
  const { definitions, callers } = app.json('explore readNext');
  expect([places(definitions), places(callers)]).toEqual([['A.java:3 A.readNext'], ['A.java:2 A.readNext']]);
});

test('without a parser it goes by the text, and says so', () => {
  expect(repo(SHOP).json('explore ship_now')).toMatchObject({
    definitions: [{ path: 'lib/order.rb', line: 2, provenance: 'text' }],
    callers: [{ path: 'lib/run.rb', line: 1, provenance: 'name' }],
    missing_evidence: [expect.stringContaining('does not index its language')],
  });
});

test('the budget holds for text and JSON, and every list keeps a share of it', () => {
  const users = Array.from({ length: 120 }, (_, at) => [
    at % 2 ? `src/user${at}.ts` : `test/user${at}.test.ts`,
    "import { price } from '../src/price';\nprice(1);\n",
  ]);
  const app = repo({ ...SHOP, ...Object.fromEntries(users) });
  for (const budget of [1000, 3000]) {
    const { status: _, ...found } = app.json(`explore src/price.ts#price --budget ${budget}`);
    expect(JSON.stringify(found).length).toBeLessThanOrEqual(budget);
    expect(app.gate(`explore price --budget ${budget}`).stdout.length).toBeLessThanOrEqual(budget);
    expect(found.callers.length + found.omitted.callers).toBe(123);
    for (const list of ['definitions', 'callers', 'dependents', 'tests']) expect(found[list]).not.toEqual([]);
  }
});

test('bad queries are named, and what is in files stays text', () => {
  const app = repo({ ...SHOP, 'src/\u001b[31m.ts': "export const loud = '\u001b[2J';\n" });
  const cases = [
    [['src/none.ts'], 'is not a file or folder'],
    [['../outside/'], 'is not a file or folder'],
    [['src/price.ts#none'], 'It defines price, TaxTable'],
    [['***'], 'has no words'],
    [['x'.repeat(400)], 'longer than 300'],
    [['price', '--budget', '5'], 'from 1000'],
  ];
  for (const [args, cause] of cases)
    expect(app.gate(['explore', ...args])).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
  expect(app.gate(['explore', 'zebra (giraffe['])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^No definition/),
  });
  expect(app.gate('explore loud').stdout).toContain("src/\\x1b[31m.ts:1  loud  export const loud = '\\x1b[2J';");
});
