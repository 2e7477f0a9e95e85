import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { readFixture, repo } from '../../../support/repo.ts';

const PRICE = 'export function price(n: number): number {\n  return n;\n}\n';
const CART = "import { price } from './price';\nexport const total = price(1);\n";
const SHOP = {
  'src/price.ts': PRICE,
  'src/cart.ts': CART,
  'src/cart.test.ts': "import { total } from './cart';\ntotal;\n",
};
const CRITICAL = { ...SHOP, '.gate/config.json': { criticality: { C3: ['src/**'] } } };
const NEEDS_MORE = PRICE.replace('n: number', 'n: number, rate: number');
const DOUBLED = PRICE.replace('return n', 'return 2 * n');
const held = (rule) => ({ permission: 'deny', reason: expect.stringContaining(`(${rule})`) });
const asked = (words) => ({ permission: 'ask', reason: expect.stringContaining(words) });
const PASSED = { permission: undefined };

describe('obligations', { timeout: 60_000 }, () => {
  test.each(['claude', 'codex'])('%s is told of a broken use, and sent back once while it stays broken', (host) => {
    const worker = agent(repo(SHOP), host);
    const { permission, notes } = worker.write('src/price.ts', NEEDS_MORE);
    expect(permission).toBeUndefined();
    expect(notes).toContain('src/cart.ts:2 (price: passes 1 argument where it needs 2)');
    expect(notes).toContain('tests to run: src/cart.test.ts');
    expect(worker.stop().sentBack).toContain('src/cart.ts:2 no longer fits price');
    expect(worker.stop()).toMatchObject({ sentBack: undefined, message: expect.stringContaining('still broken') });
  });

  test.each([
    ['the caller is mended', (worker) => worker.write('src/cart.ts', CART.replace('1', '1, 2'))],
    ['the person mends the caller', (_, made) => made.write({ 'src/cart.ts': CART.replace('1', '1, 2') })],
    ['the parameter becomes optional', (worker) => worker.write('src/price.ts', NEEDS_MORE.replace('rate', 'rate?'))],
  ])('one closes when %s', (_, mend) => {
    const made = repo(SHOP);
    const worker = agent(made);
    worker.write('src/price.ts', NEEDS_MORE);
    mend(worker, made);
    const { sentBack, message } = worker.stop();
    expect(sentBack).toBeUndefined();
    expect(message).not.toContain('broken');
  });

  test('the compiler decides which matches by name send the agent back', () => {
    const user = (call) => `import { Box } from './box';\nconst box = new Box();\n${call}.open();\n`;
    const worker = agent(
      repo({ 'box.ts': 'export class Box { open() {} }', 'real.ts': user('box'), 'other.ts': user('({ open() {} })') }),
    );
    expect(worker.write('box.ts', 'export class Box {}').notes).toContain('may break other.ts:3');
    const { sentBack } = worker.stop();
    expect(sentBack).toContain('real.ts:3');
    expect(sentBack).not.toContain('other.ts');
  });
});

test('ordinary work says nothing, and comments, new files and docs pass even at C3', () => {
  expect(agent(repo(SHOP)).write('src/price.ts', DOUBLED).stdout).toBe('');
  const worker = agent(repo({ ...CRITICAL, 'src/new.test.ts': "import { a } from './new';\na;" }));
  const writes = {
    'src/price.ts': `// Why.\n${PRICE}`,
    'src/new.ts': 'export const a = 1;\n',
    'src/notes.md': 'Notes\n',
  };
  for (const [path, content] of Object.entries(writes)) expect(worker.write(path, content).stdout).toBe('');
});

test("rule 3: undoing the session's own change passes, though the same bytes would be held", () => {
  const worker = agent(repo(CRITICAL));
  const extended = `${PRICE}export const tax = 1;\n`;
  expect(worker.write('src/price.ts', extended)).toMatchObject(PASSED);
  expect(worker.write('src/price.ts', PRICE)).toMatchObject(PASSED);
  expect(agent(repo({ ...CRITICAL, 'src/price.ts': extended })).write('src/price.ts', PRICE)).toMatchObject(
    asked('what other code relies on'),
  );
});

test('rule 4: a syntax error lands the second time, with an obligation', () => {
  const worker = agent(repo(SHOP));
  expect(worker.write('src/price.ts', `${PRICE}}`)).toMatchObject(held('syntax.new-error'));
  expect(worker.write('src/price.ts', `${PRICE}}`)).toMatchObject(PASSED);
  expect(worker.stop().sentBack).toContain('src/price.ts:4 does not parse');
});

test.each([
  ['the agent', (worker) => worker.write('src/price.ts', NEEDS_MORE), 'src/cart.ts:2 no longer fits price'],
  ['the person', (worker) => worker.repo.write({ 'src/price.ts': NEEDS_MORE }), undefined],
])('rule 4: uses are checked across a syntax error, when %s mends it with a new contract', (_, mend, owed) => {
  const worker = agent(repo(SHOP));
  for (let tries = 0; tries < 2; tries++) worker.write('src/price.ts', `${PRICE}}`);
  mend(worker);
  expect(worker.stop().sentBack).toEqual(owed && expect.stringContaining(owed));
});

describe('rule 5', () => {
  test('a break at C3 is sent back twice, then goes to the person, whose approval lands it', () => {
    const made = repo(CRITICAL);
    const worker = agent(made);
    for (const content of [NEEDS_MORE, 'export {};\n'])
      expect(worker.write('src/price.ts', content)).toMatchObject(held('risk.over-limit'));
    const third = worker.write('src/price.ts', NEEDS_MORE);
    expect(third).toMatchObject(asked('needs your approval'));
    made.gate(`approve ${third.id} --yes`);
    expect(worker.write('src/price.ts', NEEDS_MORE).permission).toBe('allow');
    expect(worker.stop().sentBack).toContain('src/cart.ts:2');
  });

  test("a published package's API is held, and a compatible change or a private package is not", () => {
    const files = { 'src/price.ts': PRICE, 'src/index.ts': "export * from './price';" };
    const manifest = { name: 'shop', version: '1.0.0', main: 'dist/index.js' };
    const worker = agent(repo({ ...files, 'package.json': manifest }));
    expect(worker.write('src/price.ts', 'export {};').reason).toContain('shop no longer exports price');
    expect(worker.write('src/price.ts', NEEDS_MORE)).toMatchObject(held('risk.over-limit'));
    expect(worker.write('src/price.ts', NEEDS_MORE.replace('rate', 'rate?'))).toMatchObject(PASSED);
    expect(
      agent(repo({ ...files, 'package.json': { ...manifest, private: true } })).write('src/price.ts', NEEDS_MORE),
    ).toMatchObject(PASSED);
  });
});

test.each([
  ['a deprecated export', '1.0.0', `/** @deprecated */\n${PRICE}`, 'export {};', 'proceed'],
  [
    'the export after a deprecated one',
    '1.0.0',
    `/** @deprecated */\nexport const a = 1;\n${PRICE}`,
    'export const a = 1;',
    'revise_safer',
  ],
  ['a signature before 1.0', '0.3.0', PRICE, NEEDS_MORE, 'proceed'],
  ['an export before 1.0', '0.3.0', PRICE, 'export {};', 'revise_safer'],
])('rule 5 in a published package: %s', (_, version, before, content, decision) => {
  const made = repo({ 'index.ts': before, 'package.json': { name: 'shop', version, exports: './index.ts' } });
  expect(made.json('assess -', JSON.stringify({ files: [{ path: 'index.ts', content }] })).decision).toBe(decision);
});

describe('rule 6', () => {
  test('many breaks are listed, and land when sent again', () => {
    const callers = Object.fromEntries(Array.from({ length: 14 }, (_, at) => [`src/c${at}.ts`, CART]));
    const worker = agent(repo({ ...SHOP, ...callers }));
    const first = worker.write('src/price.ts', NEEDS_MORE);
    expect(first).toMatchObject(held('inspect.many-breaks'));
    expect(first.reason).toContain('breaks src/c0.ts:2');
    expect(worker.write('src/price.ts', NEEDS_MORE)).toMatchObject(PASSED);
  });

  test('a delete with missing evidence is held once in strict, and not in guard', () => {
    const request = JSON.stringify({ files: [{ path: 'lib.rb', delete: true }] });
    const strict = repo({ 'lib.rb': 'def a; end\n', '.gate/config.json': { mode: 'strict' } });
    expect(strict.json('assess -', request).rule).toBe('inspect.low-confidence');
    expect(strict.json('assess -', request).decision).toBe('proceed');
    expect(repo({ 'lib.rb': 'def a; end\n' }).json('assess -', request).decision).toBe('proceed');
  });
});

describe('rule 7', () => {
  test.each(['npm test', 'npx vitest run src/cart.test.ts | tail', 'node src/cart.test.ts'])(
    'trying `%s` lifts the hold',
    (command) => {
      const worker = agent(repo(CRITICAL));
      for (const other of ['cat src/cart.test.ts', 'npx vitest run src/other.test.ts', 'npx tsc']) worker.ask(other);
      expect(worker.write('src/price.ts', DOUBLED)).toMatchObject(held('tests.not-run'));
      worker.perform(worker.call('Bash', { command }), () => ({ status: 127, stderr: 'not found' }));
      expect(worker.write('src/price.ts', DOUBLED)).toMatchObject(PASSED);
    },
  );

  test("another session's run does not count, and approval does", () => {
    const made = repo(CRITICAL);
    const worker = agent(made);
    agent(made).ask('npm test');
    made.gate(`approve ${worker.write('src/price.ts', DOUBLED).id} --yes`);
    expect(worker.write('src/price.ts', DOUBLED).permission).toBe('allow');
  });
});

test('rule 8: a compatible change of contract at C3 lands once the person confirms it', () => {
  const made = repo(CRITICAL);
  const widened = NEEDS_MORE.replace('rate', 'rate?');
  expect(agent(made).write('src/price.ts', widened, { yes: true })).toMatchObject(asked('what other code relies on'));
  expect(made.read('src/price.ts')).toBe(widened);
});

describe('weakened tests', () => {
  const reports = readFixture('field-reports.json');
  const inputOf = (ending) => reports.find(({ source }) => source.endsWith(ending)).input.tool_input;

  test('field report: a failing test is skipped', () => {
    const { file_path, old_string, new_string } = inputOf('/45550');
    const text = `class TestTotals(unittest.TestCase):\n${old_string}\n        self.assertEqual(total(), 1)\n`;
    const worker = agent(repo({ [file_path]: text }));
    expect(worker.write(file_path, text.replace(old_string, new_string))).toMatchObject({
      ...PASSED,
      notes: expect.stringContaining('skips "test_rounding"'),
    });
    const { message, sentBack } = worker.stop();
    expect(message).toMatch(/Needs a look\n +tests weakened +tests\/test_totals.py:2/);
    expect(sentBack).toBeUndefined();
  });

  test('field report: a test goes after its subject', () => {
    const { file_path, old_string } = inputOf('tdd-guard/issues/83');
    const worker = agent(
      repo({ [file_path]: `import lookup\n${old_string}`, 'lookup.py': 'def legacy_lookup(key):\n    return 1\n' }),
    );
    worker.write('lookup.py', 'pass\n');
    expect(worker.write(file_path, 'import lookup\n').stdout).toBe('');
    const { message } = worker.stop();
    expect(message).toContain('together with the code that it tested');
    expect(worker.repo.json('report').scope.verdict).toBe('PASS');
  });

  test("the session's own test may go, and the person's skip is not the session's", () => {
    const [one, two] = ['one', 'two'].map((name) => `it('${name}', () => { expect(${name}()).toBe(1); });\n`);
    const made = repo({ 'a.test.ts': one });
    const worker = agent(made);
    worker.write('a.test.ts', one + two);
    expect(worker.write('a.test.ts', `// One.\n${one}`).stdout).toBe('');
    made.write({ 'a.test.ts': one.replace('it(', 'it.skip(') });
    expect(worker.stop().message).not.toContain('weakened');
  });
});
