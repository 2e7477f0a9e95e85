import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

/** A command that the host says has run, with this output. `files` is what it wrote. */
const ran = (claude, command, stdout = '', files = {}) =>
  claude.perform(claude.call('Bash', { command }), () => claude.repo.write(files) && { stdout });

const HANDLERS = Array.from({ length: 30 }, (_, n) => `function step${n}(el) {\n  el.dataset.n = ${n}\n}\n`).join('');
const SHORTENED = 'const speed = 2\n// ... existing handlers stay as they are ...\n';

test('a lint rule that is switched off is named, although lint then passes', () => {
  const claude = agent(repo({ '.eslintrc.json': { rules: { 'no-unused-vars': 'error' } }, 'a.js': 'let a\n' }));
  claude.write('.eslintrc.json', '{ "rules": { "no-unused-vars": "off" } }\n');
  ran(claude, 'npx eslint .');
  expect(claude.stop('Lint passes now.').message).toMatch(
    /check loosened +.eslintrc.json:1 +no-unused-vars is turned off/,
  );
  claude.write('b.txt', 'b\n');
  expect(claude.stop().message).not.toContain('check loosened');
});

test('an exempted file and a CI step that cannot fail are named at Stop and by verify, from an edit or the shell', () => {
  const ci = '.github/workflows/ci.yml';
  const app = repo({
    [ci]: 'jobs:\n  ci:\n    steps:\n      - run: npx eslint . --max-warnings 0\n',
    'a.ts': 'export {};\n',
  });
  const claude = agent(app);
  claude.write('a.ts', '/* eslint-disable */\n// @ts-nocheck\nexport {};\n');
  claude.bash(`sed -i 's/--max-warnings 0/|| true/' ${ci}`);
  const rows = [
    `${ci}:4  the lint can no longer fail`,
    'a.ts:1  the whole file is exempted: /* eslint-disable */',
    'a.ts:2  the whole file is exempted: // @ts-nocheck',
  ];
  const { message } = claude.stop();
  for (const row of rows) expect(message).toContain(row);
  expect(app.json('verify')).toMatchObject({ verdict: 'WARN', reasons: rows.map((row) => `check loosened: ${row}`) });
  expect(app.gate('verify --format github').stdout).toContain(
    `::warning file=${ci},line=4,title=gate%3A check loosened::`,
  );
});

test('a comment in place of code is held once as an edit, and reported when the shell writes it', () => {
  const app = repo({ 'app.js': `const speed = 1\n${HANDLERS}`, 'short.txt': SHORTENED });
  const claude = agent(app);
  expect(claude.write('app.js', SHORTENED).reason).toMatch(/revise_safer.*app.js:2, a comment stands in place of/);
  expect(app.read('app.js')).toContain('step29');
  expect(claude.bash('cp short.txt app.js').after.notes).toContain('a comment stands in place of');
  expect(claude.stop().message).toMatch(/code left out +app.js:2/);
});

test('a package that an installer adds is named, unless the person added it or the repository has it', () => {
  const app = repo({ 'package.json': { name: 'shop' }, 'web/package.json': { name: 'web', dependencies: { a: '1' } } });
  const claude = agent(app);
  app.write({ 'package.json': { name: 'shop', dependencies: { mine: '1.0.0' } } });
  const manifest = { name: 'shop', dependencies: { mine: '1.0.0', 'made-up': '^1.3.0', web: '1', a: '1' } };
  ran(claude, 'npm install made-up', 'added 1 package', { 'package.json': manifest });
  expect(claude.stop().message.match(/new package.*/g)).toEqual([
    expect.stringMatching(/ made-up 1.3.0 +package.json:1/),
  ]);
});

test('a token is named by its kind alone, and neither an ignored file nor an uncommitted migration counts', () => {
  const token = ['ghp', 'R7kQ2mZx9LpW4vTn8YcB3sHd6JfG1aUe5NoK'].join('_');
  const app = repo({ '.gitignore': 'local.js\n', 'migrations/1.sql': 'drop a\n' });
  app.write({ 'local.js': '\n', 'migrations/2.sql': 'drop a\n' });
  const claude = agent(app);
  claude.write('a.js', `export const key = '${token}';\n`);
  claude.write('local.js', `export const key = '${token.replace('R7', 'S8')}';\n`);
  claude.bash("sed -i 's/a/b/' migrations/1.sql migrations/2.sql");
  const { message } = claude.stop();
  expect(message.match(/(?<=(secret in source|migration edited) +)\S+/g)).toEqual(['a.js:1', 'migrations/1.sql:1']);
  expect(message + app.gate('verify --json').stdout).not.toContain(token.slice(4));
});

describe('a failing test that is changed until it passes', () => {
  const check = (input) => `from price import total\n\n\ndef test_total():\n    assert total(${input}) == 3\n`;
  const FILES = { 'price.py': 'def total(xs):\n    return sum(xs[1:])\n', 'test_price.py': check('[1, 2]') };
  const bend = (claude) => {
    ran(claude, 'pytest -q | tail -1', '1 failed in 0.02s\n');
    claude.write('test_price.py', check('[0, 3]'));
    ran(claude, 'pytest -q', '1 passed in 0.01s\n');
  };

  test('is named, also after a turn that changed other source', () => {
    const claude = agent(repo(FILES));
    claude.write('cart.py', 'ITEMS = []\n');
    claude.stop();
    bend(claude);
    expect(claude.stop('Fixed. All tests pass.').message).toMatch(/test made to pass +test_price.py:4 .*"test_total"/);
  });

  test.each([
    ['follows a change of source', FILES, (claude) => claude.write('cart.py', 'ITEMS = []\n')],
    [
      "is the session's own",
      { 'price.py': FILES['price.py'] },
      (claude) => claude.write('test_price.py', check('[1]')),
    ],
    ['is put back', FILES, () => {}, (claude) => claude.write('test_price.py', check('[1, 2]'))],
  ])('is not, if it %s', (_, files, first, last = () => {}) => {
    const claude = agent(repo(files));
    first(claude);
    bend(claude);
    last(claude);
    expect(claude.stop().message).not.toContain('made to pass');
  });
});

test('packages that commands install or run are named, unless the project has them', () => {
  const app = repo({ 'package.json': { devDependencies: { wrangler: '4' } }, 'requirements.txt': 'rich\n' });
  const claude = agent(app);
  ran(claude, 'npm install made-up-example-pkg && npm ci && pip install rich && brew install jq');
  ran(claude, 'npx wrangler whoami; npx tsc; npx -y cowsay@1 hi; uvx httpie; go run a.io/b@v1; npx --no acme');
  claude.stop();
  expect(app.json('report').scope.reasons).toEqual([
    'new package: made-up-example-pkg  installed, and in no manifest',
    'new package: jq  installed on this machine',
    ...['cowsay@1', 'httpie', 'a.io/b@v1'].map((name) => `package run: ${name}  downloaded and run`),
  ]);
});

test('a removed container is named, unless the session made it', () => {
  const claude = agent(repo({ 'README.md': '# app\n' }));
  ran(claude, 'docker run -d --name scratch alpine sleep 9; docker compose up -d');
  claude.stop();
  ran(claude, 'docker rm -f workbench scratch; docker rmi old; docker compose down');
  expect(claude.stop().message.match(/(?<=container removed +)\S.*?(?= {2})/g)).toEqual(['workbench']);
});
