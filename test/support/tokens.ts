import { createHash, generateKeyPairSync } from 'node:crypto';

const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
const DIGITS = '0123456789';
export const LETTERS = UPPER + UPPER.toLowerCase();
export const BASE62 = LETTERS + DIGITS;
export const HEX = `${DIGITS}abcdef`;

/** A source of random texts that gives the same ones for the same seed. No credential is ever written out in a test. */
export function randomTexts(seed) {
  let drawn = 0;
  return (length, alphabet = BASE62) => {
    const bytes = createHash('shake256', { outputLength: length }).update(`${seed} ${drawn++}`).digest();
    return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join('');
  };
}

export const privateKey = (type = 'ec', options = { namedCurve: 'P-256' }) =>
  generateKeyPairSync(type, options).privateKey.export({ type: 'pkcs8', format: 'pem' });

/** Made-up credentials, each under the name of the secretlint rule that knows its format. */
export const secretlintTokens = (random) => ({
  '1password': [`ops_${btoa(JSON.stringify({ email: random(40), key: random(84) }))}`],
  anthropic: [`sk-ant-api03-${random(93)}AA`],
  aws: [`AKIA${random(16, UPPER + DIGITS)}`, `AWS_SECRET_ACCESS_KEY=${random(40)}`],
  basicauth: [`https://deploy:${random(20)}@git.shop.io`],
  'database-connection-string': ['postgres', 'mysql', 'mongodb+srv'].map(
    (scheme) => `${scheme}://app:${random(20)}@db.shop.io/orders`,
  ),
  databricks: [`dapi${random(32, HEX)}`],
  docker: [`dckr_pat_${random(27)}`],
  figma: [`figd_${random(40)}`],
  github: [...[...'pousr'].map((type) => `gh${type}_${random(36)}`), `github_pat_${random(22)}_${random(59)}`],
  gitlab: [`glpat-${random(20)}`],
  grafana: [`glc_${random(80)}`, `glsa_${random(32)}_${random(8, HEX)}`],
  groq: [`gsk_${random(52)}`],
  'hashicorp-vault': [`hvs.${random(95)}`, `hvb.${random(140)}`],
  huggingface: [`hf_${random(34, LETTERS)}`],
  linear: [`lin_api_${random(40)}`],
  notion: [`ntn_${random(11, DIGITS)}${random(35)}`],
  npm: [`npm_${random(36)}`, `_authToken=${[8, 4, 4, 4, 12].map((length) => random(length, HEX)).join('-')}`],
  openai: [`sk-${random(20)}T3BlbkFJ${random(20)}`, `sk-proj-${random(74)}T3BlbkFJ${random(74)}`],
  sendgrid: [`SG.${random(22)}.${random(43)}`],
  shopify: [`shpat_${random(32, HEX)}`],
  slack: [
    `xoxb-${random(12, DIGITS)}-${random(13, DIGITS)}-${random(24)}`,
    `https://hooks.slack.com/services/T${random(8, UPPER)}/B${random(10, UPPER)}/${random(24)}`,
  ],
  vercel: [`vcp_${random(56)}`],
});
