import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import { expect, test } from 'vitest';
import { findTokens } from '../../../../gate/base/text/tokens.ts';
import { unlessHung } from '../../../fuzz/support.ts';
import { HEX, privateKey, randomTexts, secretlintTokens } from '../../../support/tokens.ts';

const random = randomTexts('tokens');
const ruleName = (id) => id.replace('@secretlint/secretlint-rule-', '');
const kinds = (text) => findTokens(text).map(({ kind }) => kind);

async function secretlint(content, filePath) {
  const config = { rules: rules.map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })) };
  const source = { content, filePath, ext: '', contentType: 'text' };
  return (await lintSource({ source, options: { config } })).messages;
}

test('every rule of secretlint has a sample, and gate finds each sample where secretlint does', async () => {
  const samples = { ...secretlintTokens(random), privatekey: [privateKey()] };
  // `gcp` looks for a private key in a .json or .p12 file, and `filter-comments` finds nothing.
  expect([...Object.keys(samples), 'gcp', 'filter-comments'].sort()).toEqual(
    rules.map((rule) => ruleName(rule.meta.id)).sort(),
  );
  for (const [rule, tokens] of Object.entries(samples))
    for (const token of tokens) {
      const text = `first line\nconst value = "${token}";\n`;
      const theirs = (await secretlint(text, rule === 'npm' ? '.npmrc' : 'a.txt')).find(
        ({ ruleId }) => ruleName(ruleId) === rule,
      );
      const ours = findTokens(text);
      expect([rule, theirs !== undefined, ours.length]).toEqual([rule, true, 1]);
      expect(ours[0].index, rule).toBeLessThan(theirs.range[1]);
      expect(ours[0].index + ours[0].length, rule).toBeGreaterThan(theirs.range[0]);
    }
});

test('hardly any random token is taken for a placeholder', () => {
  const tokens = Array.from({ length: 200 }, () => Object.values(secretlintTokens(random))).flat(2);
  expect(tokens.filter((token) => findTokens(token).length === 0).length / tokens.length).toBeLessThan(0.002);
});

test('a private key is found in a diff, in JSON and in source', () => {
  for (const key of [privateKey(), privateKey('ed25519', {}), privateKey('rsa', { modulusLength: 1024 })]) {
    const forms = [key.replace(/^/gm, '+    '), JSON.stringify({ private_key: key }), key.replace(/.+/g, '"$&\\n" +')];
    for (const text of forms) expect(kinds(text)).toEqual(['private key']);
  }
});

test('a find gives the place of the token, once', () => {
  const token = `ghp_${random(36)}`;
  for (const before of ['https://me:', '"a\\n', 'key%3D', 'TOKEN_'])
    expect(findTokens(`${before}${token}@github.com`)).toEqual([
      { kind: 'GitHub token', index: before.length, length: token.length },
    ]);
});

test.each([
  ['Stripe key', `sk_live_${random(24)}`],
  ['Google API key', `AIza${random(35)}`],
  ['PyPI token', `pypi-AgE${random(150)}`],
  ['Discord webhook', `https://discord.com/api/webhooks/${random(18, '123456789')}/${random(68)}`],
  ['Telegram bot token', `https://api.telegram.org/bot${random(10, '123456789')}:AA${random(33)}/getMe`],
  ['password in a URL', `redis://:${random(32, HEX)}@10.2.0.7:6379`],
])('%s', (kind, text) => expect(kinds(text)).toEqual([kind]));

test('examples, placeholders and look-alikes are not live', () => {
  const texts = [
    ['AKIA', 'IOSFODNN7EXAMPLE'].join(''),
    ['aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCY', 'EXAMPLEKEY'].join(''),
    ...['x'.repeat(36), '0'.repeat(36), 'ab12'.repeat(9), `abcdefghijkl${random(24)}`].map((rest) => `ghp_${rest}`),
    `ghp_YOUR${random(32)}`,
    `sk_test_${random(24)}`,
    `pk_live_${random(24)}`,
    `task-${random(48)}`,
    'glpat-for-the-nightly-deploy-job',
    'vcr_recordEveryRequestOnce',
    'postgres://user:password@localhost/db',
    `postgres://app:${random(16)}@localhost:5432/db`,
    `postgres://app:${random(16)}@db:5432/db`,
    `https://app:${random(16)}@api.example.com`,
    'postgres://postgres:postgres@db.shop.io/db',
    'https://ci:${DEPLOY_KEY_2}@git.shop.io https://ci:$Key2Deploy@git.shop.io https://ci:<Key2Deploy>@git.shop.io',
    `-----BEGIN ${'PRIVATE'} KEY-----\n...\n-----END PRIVATE KEY-----`,
    `if (text.startsWith('-----BEGIN ${'PRIVATE'} KEY-----')) return;\nconst sum = '${random(64)}';`,
    `"integrity": "sha512-${random(86)}==", "commit": "${random(40, HEX)}"`,
  ];
  expect(texts.filter((text) => findTokens(text).length > 0)).toEqual([]);
});

test('a megabyte of false starts is searched', () => {
  for (const part of ['sk-proj-', 'xoxb-a-', '://a:', '://a:b', `-----BEGIN ${'PRIVATE'} KEY-----`, '1', 'ya29.'])
    expect(unlessHung(() => findTokens(part.repeat(2 ** 20 / part.length)).length)).toBeLessThan(2 ** 10);
});
