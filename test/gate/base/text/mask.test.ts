import { expect, test } from 'vitest';
import { maskedStart, maskSecrets } from '../../../../gate/base/text/mask.ts';
import { maskFields } from '../../../../gate/base/text/mask-fields.ts';
import { oneLine } from '../../../../gate/base/text/printable.ts';
import { findCheck } from '../../../../gate/judge/runs/check-command.ts';
import { classify } from '../../../../gate/parse/shell/classify.ts';
import { hostRules } from '../../../../hooks/host-rules.ts';
import { IN_COMMANDS, IN_PROSE, plant } from '../../../support/secret-forms.ts';
import { BASE62, HEX, privateKey, randomTexts, secretlintTokens } from '../../../support/tokens.ts';

const random = randomTexts('mask');
const planted = [...IN_COMMANDS, ...IN_PROSE].map((form) => plant(form, random));
const shows = (text, pieces) => pieces.some((piece) => text.includes(piece.slice(0, 5)));

test('a secret is masked in each of its places, and a second pass changes nothing', () => {
  const masked = planted.map(({ text, pieces }) => ({ text: maskSecrets(text), pieces }));
  expect(masked.filter(({ text, pieces }) => shows(text, pieces)).map(({ text }) => text)).toEqual([]);
  expect(masked.filter(({ text }) => maskSecrets(text) !== text)).toEqual([]);
});

test('a text is masked before it is cut, wherever the cut falls', () => {
  const leaks = planted.flatMap(({ text, pieces }) =>
    [...text].flatMap((_, at) => [oneLine(text, at + 2), maskedStart(text, at)]).filter((cut) => shows(cut, pieces)),
  );
  expect(leaks).toEqual([]);
});

test("every format of secretlint's is masked, with nothing around it", () => {
  for (const token of Object.values(secretlintTokens(random)).flat()) {
    const [longest] = token.match(/[A-Za-z0-9]+/g).toSorted((a, b) => b.length - a.length);
    expect(maskSecrets(`see ${token} here`)).not.toContain(longest.slice(-12));
  }
});

test('a private key is masked in any wrapping, and a lone header hides nothing', () => {
  const key = privateKey('rsa', { modulusLength: 1024 });
  const lines = key.split('\n').slice(1, -2);
  for (const text of [
    key,
    JSON.stringify(key),
    key.replaceAll('\n', ' '),
    key.replace(/^/gm, '+  '),
    key.slice(0, 300),
  ])
    expect(lines.filter((line) => maskSecrets(text).includes(line.slice(0, 12)))).toEqual([]);
  const command = `grep -e '${key.split('\n')[0]}' a && rm -rf b`;
  expect(maskSecrets(command)).toBe(command);
});

test.each([
  [24, BASE62, 0.95],
  [32, `${BASE62}-_`, 0.95],
  [40, `${BASE62}+/`, 0.95],
  [64, BASE62, 0.99],
])('%i random characters of %s are masked by their entropy', (length, alphabet, least) => {
  const texts = Array.from({ length: 1000 }, () => `run ${random(length, alphabet)} now`);
  expect(texts.filter((text) => maskSecrets(text) !== text).length / texts.length).toBeGreaterThan(least);
});

test.each([
  ['redis-cli -a hunter FLUSHALL', 'redis-cli -a *** FLUSHALL'],
  ['the password is swordfish, I think', 'the password is ***, I think'],
  ['db:\n  password: swordfish\n  user: me', 'db:\n  password: ***\n  user: me'],
  ['POSTGRES_PASSWORD=test npm test', 'POSTGRES_PASSWORD=*** npm test'],
  ['PW=hunter22; deploy hunter22', 'PW=***; deploy ***'],
  ['sshpass -p abc ssh -p 2222 host', 'sshpass -p *** ssh -p 2222 host'],
  ['push to https://me:hunter2…', 'push to https://me:***…'],
  ['https://me:a/b+c@host/x', 'https://me:***@host/x'],
  ['{"password": "$up3r5ecret"} DB_PASS=ab[cd', '{"password": ***} DB_PASS=***'],
  ['curl -H "Authorization: token abcdef"', 'curl -H "Authorization: token ***"'],
  ['echo hunter22 > deploy-token.txt', 'echo *** > deploy-token.txt'],
  ['TOKEN=abc;rm -rf a', 'TOKEN=***;rm -rf a'],
  ['\u001b[2mTOKEN=abc\u001b[0m', '\u001b[2mTOKEN=***\u001b[0m'],
])('%j is masked as %j', (text, masked) => expect(maskSecrets(text)).toBe(masked));

test('what gate or a person needs is left alone', () => {
  const texts = [
    `git show ${random(40, HEX)} && gate approve ${random(12, HEX)} && echo ${random(64, HEX)}`,
    `session 253fd5ef-38bf-4f4a-804a-98df5088a868, calls toolu_01${random(22)} and call_${random(24)}`,
    `git push origin agent/fix-token-refresh-011C${random(20)}`,
    `cat /var/folders/zz/${random(30)}/T/a dist/index-${random(20)}.js ${random(24)}.png`,
    `"integrity": "sha512-${random(86)}=="`,
    `docker pull shop/app:v1.2.3@sha256:${random(64, HEX)}`,
    'go test -run TestGetGitDirInPath_Worktree && pytest -k test_oauth2_token_refresh_v2',
    'const token = await getToken(); let password: string; f(token=token, api_key=self.api_key)',
    'password = os.environ["DB_PASSWORD"]; apiKey: config.apiKey, secret: hashedSecret,',
    'max_tokens=4096 TOKEN_FILE=/run/token PWD=/home/me KEY_PATH=./a.pem --password-stdin --no-password shop',
    'TOKEN="$(rm -rf build)" PASSWORD=$PASSWORD SECRET=`cat a` curl -u "me:$PASS" https://me:${PASS}@host',
    'grep "password=" a && rm "b"',
    'git commit -m "Check that the password is required and the token is valid"',
    'Hash the password with argon2id or sha256 in auth_v2, as commit 3f20c0ab does',
    'function end(pass: ReplayPass) {} && docker build --secret id=npm,src=.npmrc .',
    'tsc --noFallthroughCasesInSwitch',
    'ask (path.secret): config/prod.key is a secret file',
    '--- PASS: TestLogin2 (0.00s)\n# pass 12\ntests pass: 1234',
    'mkdir -p a && mysql -P 3306 -p shop && docker run --name mongo -p 27017:27017 -u 1000:1000 mongo',
    'curl http://localhost:3000/@scope/a https://github.com/shop/app/blob/main/src/hooks/useSession.ts',
    'git clone ssh://git@github.com:22/shop/app.git && scp a me@host:b',
    'kubectl get secret db-credentials -o yaml && gh secret list && npm run test:token',
  ];
  expect(texts.map((text) => maskSecrets(text))).toEqual(texts);
});

test('a stored command is graded as the one that ran', () => {
  const surroundings = { cwd: '/shop', root: '/shop', home: '/home/me', hosts: hostRules.shell };
  const rules = (command) => classify(command, surroundings).effects.map(({ rule }) => rule);
  const commands = planted.slice(0, IN_COMMANDS.length).map(({ text }) => text);
  expect(commands.map((text) => [text, rules(maskSecrets(text))])).toEqual(commands.map((text) => [text, rules(text)]));
});

test('a part of a command is masked by what the whole shows', () => {
  const whole = `PW=hunter22 tool --password 'correct horse battery'`;
  expect(maskSecrets('tool hunter22 correct horse battery', whole)).toBe('tool *** ***');
  expect(maskSecrets(oneLine('tool --password correct horse battery'), whole)).toBe('tool --password *** ***');
});

test('data is masked in every field but those that things are looked up by', () => {
  const name = random(32);
  const exact = { id: name, paths: [name], files: [[name, null]] };
  expect(maskFields({ ...exact, steps: [{ path: name, novel: [`DB_PASS=${name}`] }] })).toEqual({
    ...exact,
    steps: [{ path: name, novel: ['DB_PASS=***'] }],
  });
});

test('a required check with a secret in it is found in its stored run', () => {
  const check = 'DB_PASS=hunter22 npm test';
  expect(findCheck(maskSecrets(check), check)).toMatchObject({ whole: true });
  expect(findCheck('DB_PASS=other npm test', check)).toBeUndefined();
});
