import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { rulings, trials } from '../../../support/git.ts';
import { folder, repo } from '../../../support/repo.ts';
import { privateKey, randomTexts } from '../../../support/tokens.ts';

const random = randomTexts('commits');
const [TOKEN, OLD] = [`ghp_${random(36)}`, `ghp_${random(36)}`];
const PASSWORD = 'DB_PASSWORD=made-up-here';

/** Its remote has one token and one secret file already. */
function pushed() {
  const files = { '.gitignore': '.env.test\n', 'src/a.js': 'a\n', 'src/old.js': `${OLD}\n`, '.env.ci': 'A=1\n' };
  const app = repo(files, { name: 'home/work/app' });
  app.sh(
    'git init -q --bare --template= ../origin.git && git remote add origin ../origin.git && git push -qu origin main',
  );
  return app;
}

const EDIT = `echo ${TOKEN} >> src/a.js`;
const ENV = `echo ${PASSWORD} > .env`;
const IGNORED = `echo ${PASSWORD} > .env.test`;
const COMMIT = 'git commit -qm x';
const COMMITTED = `${EDIT} && ${COMMIT} -a`;

/** Each row is held exactly when the secret is in `history` once its command has really run. */
function expectLeaks(table, history) {
  const found = trials(pushed(), table, history).map(({ verdict, rule, reason, seen }, index) => [
    ...table[index].slice(0, 2),
    verdict === 'pass' && rule === 'default.proceed'
      ? false
      : rule === 'secrets.leak' && verdict === 'ask'
        ? true
        : reason,
    seen.includes(TOKEN) || seen.includes(PASSWORD),
  ]);
  expect(found).toEqual(table.map((row) => [...row, row[2]]));
}

test('a commit is held exactly when real git would put a new secret in it', () => {
  expectLeaks(
    [
      [EDIT, COMMIT, false],
      [EDIT, `${COMMIT} -a`, true],
      [EDIT, `${COMMIT} src`, true],
      [EDIT, `cd src && ${COMMIT} -- '*.js'`, true],
      [EDIT, `git add -u && ${COMMIT}`, true],
      [EDIT, `git add -n . && ${COMMIT}`, false],
      [`${EDIT} && git add .`, COMMIT, true],
      [`${EDIT} && git add .`, `${COMMIT} --amend`, true],
      [`${EDIT} && git add . && echo b >> .gitignore`, `${COMMIT} .gitignore`, false],
      [`${EDIT} && git add . && echo b >> .gitignore`, `${COMMIT} -i .gitignore`, true],
      [`${EDIT} && git add . && echo b > src/a.js`, COMMIT, true],
      [`${EDIT} && git add . && echo b > src/a.js`, `${COMMIT} -a`, false],
      [`${EDIT} && git add .`, `git restore --staged src && ${COMMIT}`, false],
      [`${EDIT} && git add .`, `git reset -q && ${COMMIT} -a`, true],
      [`${EDIT} && echo '* -diff' > .gitattributes`, `git add . && ${COMMIT}`, true],

      [ENV, `${COMMIT} -a`, false],
      [ENV, `git add -A && ${COMMIT}`, true],
      [ENV, `cd src && git add . && ${COMMIT}`, false],
      [ENV, `cd src && git add -A && ${COMMIT}`, true],
      [ENV, `git add . ':!.env' && ${COMMIT}`, false],
      [ENV, `git add -N .env && ${COMMIT} -a`, true],
      [ENV, `git add . && git reset -q HEAD .env && ${COMMIT} -a`, false],
      [ENV, `echo .env >> .gitignore && git add . && ${COMMIT}`, false],
      [ENV, `git add . && echo .env >> .gitignore && ${COMMIT} -a`, true],
      ['', `${ENV} && rm .env && git add . && ${COMMIT}`, false],
      ['', `${ENV} && git add . && rm .env && ${COMMIT}`, true],
      [`${ENV} && git add .`, `git rm -q --cached .env && git add . && ${COMMIT}`, true],
      [`${ENV} && git add .`, `git rm -q --cached .env && echo .env >> .gitignore && git add . && ${COMMIT}`, false],
      [IGNORED, `git add . && ${COMMIT}`, false],
      [IGNORED, `git add -f .env.test && ${COMMIT}`, true],
      [IGNORED, `git add --force . && ${COMMIT}`, true],
      [IGNORED, `cp .env.test .env && git add . && ${COMMIT}`, true],

      ['', COMMITTED, true],
      ['', `git commit -q --allow-empty -m 'Use ${TOKEN}'`, true],
      ['', `${EDIT} && ${COMMIT}`, false],
      ['', `mkdir lib && cat > lib/b.js <<E\nconst key = '${TOKEN}'\nE\ngit add lib && ${COMMIT}\n`, true],
      ['', `echo ${TOKEN} > new.js && git add src && ${COMMIT} -a`, false],
      ['', `${IGNORED} && git add . && ${COMMIT}`, false],
      [EDIT, `echo clean > src/a.js && ${COMMIT} -a`, false],
    ],
    'git log -p --text',
  );
});

test('a push is held exactly when real git would send a new secret', () => {
  const side = `git switch -qc side && ${COMMITTED} && git switch -q main`;
  expectLeaks(
    [
      [COMMITTED, 'git push', true],
      [COMMITTED, 'git push origin HEAD~1:refs/heads/old', false],
      [COMMITTED, 'git push origin "$(git branch --show-current)"', true],
      [COMMITTED, 'git switch -qc new && git push -u origin new', true],
      [COMMITTED, 'git switch -qc new origin/main && git push -u origin new', false],
      [COMMITTED, 'git tag v1 && git push origin v1', true],
      [COMMITTED, 'git tag v1 && git push --tags', true],
      [`${COMMITTED} && echo a > src/a.js && ${COMMIT} -a`, 'git push', true],
      [`${COMMITTED} && echo b > src/a.js && ${COMMIT} -a --amend`, 'git push', false],
      [`${IGNORED} && git add -f . && ${COMMIT}`, 'git push', true],
      [side, 'git push', false],
      [side, 'git push --all', true],
      [side, 'git merge -q side && git push', true],
      [EDIT, 'git push', false],
      ['', `git worktree add -q ../side && cd ../side && ${COMMITTED} && git push origin side`, true],
      [COMMITTED, 'git clone -qb main ../origin.git other && cd other && git push', false],
    ],
    'git -C ../origin.git log -p --all',
  );
});

test('what is there already, what is taken out, and what holds no secret passes both a commit and a push', () => {
  const app = pushed();
  const certificate = `-----BEGIN CERTIFICATE-----\n${random(64)}\n-----END CERTIFICATE-----\n`;
  for (const files of [
    { 'src/old.js': `const key = '${OLD}';\n`, '.env.ci': 'A=2\n' },
    { 'src/old.js': null, 'lib/moved.js': `// moved\n${OLD}\n`, '.env.ci': null, 'ci/.env': 'A=2\n' },
    { '.env.example': 'DB_PASSWORD=postgres\n', '.env': '# fill in\nKEY=\nURL=<yours>\n', 'ca.pem': certificate },
    { 'README.md': `ghp_${'x'.repeat(36)} AKIAIOSFODNN7EXAMPLE\n`, 'lib/moved.js': null, 'ci/.env': null },
  ]) {
    app.write(files);
    const [commit] = rulings(app, [`git add -A && ${COMMIT}`]);
    const [push] = rulings(app.commit(), ['git push']);
    expect([commit.reason, push.reason]).toEqual(['no rule holds it', 'no rule holds it']);
    app.sh('git push -q');
  }
});

test('a file of settings is held for what it holds, even if an earlier version is committed', () => {
  const app = pushed().commit({ '.env.staging': 'PORT=3000\n' });
  const table = [
    ['.env.staging', `PORT=3000\nSESSION_SECRET=${random(24)}\n`, 'ask'],
    ['.envrc', `export API_KEY="${random(32)}"\n`, 'ask'],
    ['deploy/prod.env', `DB_PASS=${random(20)}\n`, 'ask'],
    ['.pypirc', `[pypi]\npassword = ${random(30)}\n`, 'ask'],
    ['config/secrets.yml', `secret_key_base: ${random(40)}\n`, 'ask'],
    ['android/release.keystore', random(64), 'ask'],
    ['.env.production', 'SECRET=hunter\n', 'ask'],
    ['.env.local', 'PORT=4000\n', 'ask'],
    ['.env.development', 'PORT=3000\nLOG_LEVEL=debug\nAPI_URL=http://localhost:8080/api/v1\n', 'pass'],
    ['ci/.envrc', 'use flake\nexport API_KEY="$(pass show api)"\n', 'pass'],
    ['ci/test.env', `DB_PASS=postgres\nNEXT_PUBLIC_MAP_KEY=${random(32)}\n`, 'pass'],
    ['.env.example', `API_KEY=${random(32)}\n`, 'pass'],
    ['android/debug.keystore', random(64), 'pass'],
  ];
  app.write(Object.fromEntries(table));
  const found = rulings(
    app,
    table.map(([path]) => `git add ${path} && ${COMMIT}`),
  );
  expect(found.map(({ verdict }, index) => [...table[index].slice(0, 2), verdict])).toEqual(table);
});

test('the hold names file, line and kind, stores no secret, and its approval covers that secret alone', () => {
  const app = pushed();
  const bot = agent(app);
  bot.write('src/a.js', `a\nexport const token = '${TOKEN}';\n`);
  const command = 'git commit -qam "wire up" && git push';
  const held = bot.bash(command);
  expect(held.permission).toBe('ask');
  expect(held.reason).toMatch(/looks like a secret, in src\/a\.js:2 \(GitHub token\)\.\nA yes allows/);
  expect(agent(app, 'codex').ask(command).reason).toMatch(/token\)\.\nLeave it out.*\nA person must allow it/);
  expect(held.stdout + app.read('.git/gate/ledger.jsonl') + app.gate('pending').stdout).not.toContain(TOKEN);
  app.gate(`approve ${held.id} --yes`);
  app.write({ 'src/a.js': `a\nexport const token = 'ghp_${random(36)}';\n` });
  expect(bot.ask(command).permission).toBe('ask');
  app.write({ 'src/a.js': `a\nexport const token = '${TOKEN}';\n` });
  expect(bot.ask(command).permission).toBe('allow');
});

test('a push names the commit that brought the secret, and the config can let it pass', () => {
  const app = pushed().commit({ 'deploy/key.txt': `\n${privateKey()}` });
  const commit = app.sh('git rev-parse --short HEAD').trim();
  app.commit({ 'deploy/key.txt': null });
  expect(rulings(app, ['git push'])[0].reason).toContain(`deploy/key.txt:2 (private key, in commit ${commit})`);
  app.commit({ '.gate/config.json': { rules: { 'secrets.leak': 'pass' } } });
  expect(rulings(app, ['git push'])[0].verdict).toBe('pass');
});

test('a folder that the same command line makes a repository of is read too', () => {
  const app = folder({ '.env': `${PASSWORD}\n`, 'a.js': 'a\n' }, { name: 'home/work/app' });
  const rest = `git add . && ${COMMIT} && git remote add origin git@git.shop.io:app && git push -u origin main`;
  const found = rulings(app, [`git init && ${rest}`, `git init && echo .env > .gitignore && ${rest}`]);
  expect(found.map(({ rule }) => rule)).toEqual(['secrets.leak', 'default.proceed']);
  expect(app.exists('.git')).toBe(false);
});

test('past its limit gate says that it did not look, and still finds a secret in the small files', () => {
  const app = pushed().write({ 'dump.sql': 'insert;\n'.repeat(300_000), 'film.mp4': Buffer.alloc(3 * 2 ** 20) });
  const command = `git add . && ${COMMIT}`;
  expect(rulings(app, [`${EDIT} && ${command}`])[0].reason).toMatch(/src\/a\.js:2.*did not look.*dump\.sql$/);
  const bot = agent(app);
  expect(bot.bash(command).permission).toBeUndefined();
  expect(bot.stop().message).toMatch(/Not checked: .*did not look for secrets.*dump\.sql/);
});
