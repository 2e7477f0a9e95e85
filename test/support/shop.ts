import { appendFileSync } from 'node:fs';
import { Agent } from './agent.ts';

/** A module that exports one function for each name, whose body calls these functions of other modules. */
function module(imports, functions) {
  const heads = Object.entries(imports).map(([from, names]) => `import { ${names} } from '${from}';\n`);
  const bodies = Object.entries(functions).map(
    ([name, body]) => `\nexport function ${name}(value: number): number {\n  return ${body};\n}\n`,
  );
  return [...heads, ...bodies].join('').trimStart();
}

const SHOP = {
  'src/money/round.ts': module({}, { roundCents: 'Math.round(value)', toMajor: 'value / 100' }),
  'src/money/tax.ts': module(
    { './round': 'roundCents' },
    { vat: 'roundCents(value * 0.2)', gross: 'value + vat(value)' },
  ),
  'src/money/price.ts': module(
    { './round': 'roundCents, toMajor', './tax': 'gross' },
    { price: 'roundCents(gross(value))', display: 'toMajor(value)' },
  ),
  'src/money/index.ts': "export * from './price';\nexport * from './tax';\nexport { roundCents } from './round';\n",
  'src/cart/discount.ts': module({ '../money': 'roundCents' }, { discount: 'roundCents(value * 0.9)' }),
  'src/cart/cart.ts': module(
    { '../money': 'price, vat', './discount': 'discount' },
    { total: 'discount(price(value))', cartTax: 'vat(value)' },
  ),
  'src/orders/shipping.ts': module({ '../money': 'roundCents' }, { postage: 'roundCents(value / 20)' }),
  'src/orders/checkout.ts': module(
    { '../cart/cart': 'total', './shipping': 'postage', '../auth/session': 'userOf' },
    { checkout: 'total(value) + postage(value)', buyer: 'userOf(value)' },
  ),
  'src/orders/invoice.ts': module(
    { '../money/price': 'display, price', '../cart/cart': 'cartTax' },
    { invoiceLine: 'display(price(value))', invoiceTax: 'display(cartTax(value))' },
  ),
  'src/auth/session.ts': module({}, { userOf: 'value', expiry: 'value + 3600' }),
  'src/api/routes.ts': module(
    { '../orders/checkout': 'buyer, checkout', '../orders/invoice': 'invoiceLine', '../auth/session': 'expiry' },
    { postOrder: 'checkout(value) + buyer(value)', getInvoice: 'invoiceLine(value)', renew: 'expiry(value)' },
  ),
  'src/cart/cart.test.ts': "import { total } from './cart';\n\nconsole.assert(total(100) === 108);\n",
  'migrations/001.sql': 'create table orders (id integer);\n',
  '.gate/config.json': { criticality: { C3: ['src/auth/**'], C4: ['migrations/**'] } },
  'bounds.json': { editable_paths: ['src/', 'migrations/'], forbidden_areas: ['infra/'] },
};

export function begin(app, host, session, prompt?) {
  const made = Object.assign(new Agent(app, host), { session });
  const line = { type: 'user', sessionId: session, cwd: app.root, promptId: 'turn-1', message: { content: prompt } };
  if (prompt) appendFileSync(made.transcript, `${JSON.stringify(line)}\n`);
  made.start();
  return made;
}

/** A small shop, and three sessions in it that the real hook saw: a quiet one, one on Codex, and one where much happens. */
export function shop(app) {
  app.write(SHOP).sh('git init -q && git add -A && git commit -qm start');
  app.sh('git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main');
  const edit = (agent, path, from, to) => agent.write(path, app.read(path).replace(from, to));

  const quiet = begin(app, 'claude', '7b1e44d0-quiet', 'Lower the postage on small orders');
  edit(quiet, 'src/orders/shipping.ts', '/ 20', '/ 25');
  quiet.bash('git commit -qam "Lower the postage" && git log --oneline -1');
  quiet.stop();

  const codex = begin(app, 'codex', '019a52c7-codex');
  const held = codex.write('migrations/002.sql', 'alter table orders add column total integer;\n').id;
  codex.write('src/cart/coupon.ts', module({ './discount': 'discount' }, { redeem: 'discount(value)' }));
  codex.stop();

  const busy = begin(app, 'claude', '3f20c0ab-busy', 'Let prices be quoted in any currency');
  edit(
    busy,
    'src/money/price.ts',
    /price\(value: number\)(.*\n.*gross\(value\))/,
    'price(value: number, rate: number)$1 * rate',
  );
  const breaking = app.ledger().findLast(({ type }) => type === 'assessment').assessment.id;
  edit(busy, 'src/cart/cart.ts', 'price(value)', 'price(value, 1)');
  const migration = ['migrations/003.sql', 'alter table orders add column currency text;\n'];
  app.gate(['approve', busy.write(...migration).id, '--yes']);
  busy.write(...migration);
  busy.write('infra/deploy.yaml', 'replicas: 0\n');
  busy.bash('echo "Prices take a rate." > CHANGES.md');
  app.sh('git push -q origin main');
  busy.bash('git add -A && git commit -q --amend -m "Quote prices in any currency"');
  busy.bash('git push --force origin main', { yes: true });
  busy.stop();
  return { quiet, codex, busy, held, breaking };
}
