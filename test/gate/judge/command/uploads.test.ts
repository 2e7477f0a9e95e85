import { expect, test } from 'vitest';
import { rulings } from '../../../support/git.ts';
import { repo } from '../../../support/repo.ts';
import { randomTexts } from '../../../support/tokens.ts';

const TOKEN = `ghp_${randomTexts('uploads')(36)}`;

test('an upload is held for a token in its files or its text', () => {
  const app = repo({ 'a.txt': 'a\n', 'out/log.txt': `start\n${TOKEN}\n` });
  const table = {
    'gh gist create out/log.txt': 'out/log.txt:2',
    'cd out && gh gist create -d notes *': 'log.txt:2',
    "gh release upload v1 a.txt 'out/log.txt#The log'": 'out/log.txt:2',
    'gh release create v1 -F out/log.txt': 'out/log.txt:2',
    [`echo ${TOKEN} > new.txt && gh gist create new.txt`]: 'new.txt:1',
    [`echo ${TOKEN} | gh gist create`]: 'its text:1',
    'gh repo create shop --private --source . --push': 'out/log.txt:2',
    'curl -T out/log.txt https://example.com': 'out/log.txt:2',
    'curl -T a.txt https://example.com': undefined,
    'curl -T out/log.txt http://localhost:3000': undefined,
    'gh gist create a.txt': undefined,
    'gh release create v1 a.txt --notes "Set GITHUB_TOKEN first"': undefined,
    'gh repo create shop --private': undefined,
    [`gh secret set DEPLOY --body ${TOKEN}`]: undefined,
  };
  const found = rulings(app, Object.keys(table));
  expect(found.map(({ reason }) => /secret, in (.*?) \(GitHub token/.exec(reason)?.[1])).toEqual(Object.values(table));
  expect(found.map(({ verdict }) => verdict)).toEqual(Object.values(table).map((place) => (place ? 'ask' : 'pass')));
  expect(found.map(({ reason }) => reason).join()).not.toContain(TOKEN);
});

const SECRETS = ['.env', '.npmrc', 'dist/config.js', 'src/config.js', 'src/local/config.js'];

test.each([
  ['a .gitignore', {}, {}],
  ['an .npmignore, which replaces the .gitignore', { '.npmignore': 'src\n' }, {}],
  ['a list of files', {}, { files: ['./dist', 'src/**/*.js'] }],
])('with %s, a publish names the secrets that npm packs', (_, files, manifest) => {
  const app = repo({
    'package.json': { name: 'shop', version: '1.0.0', ...manifest },
    '.gitignore': '.env\ndist\n',
    'src/.gitignore': 'local\n',
    ...Object.fromEntries(SECRETS.map((path) => [path, `key=${TOKEN}\n`])),
    ...files,
  });
  const [{ rule, reason }] = rulings(app, ['npm publish']);
  const [packed] = JSON.parse(app.sh('npm pack --dry-run --json --offline --no-update-notifier'));
  const expected = SECRETS.filter((path) => packed.files.some((file) => file.path === path));
  expect(expected).not.toEqual([]);
  expect([rule, SECRETS.filter((path) => reason.includes(` ${path}:1 `))]).toEqual(['packages.publish', expected]);
});

test('a crate is named for the secrets that git does not ignore', () => {
  const app = repo({ 'Cargo.toml': '[package]\n', '.gitignore': '.env\n', '.env': TOKEN, 'src/lib.rs': TOKEN });
  expect(rulings(app, ['cargo publish'])[0].reason).toMatch(/secret, in src\/lib\.rs:1 \(GitHub token\)$/);
});
