import { join } from 'node:path';
import { findCheckout } from '../../../base/repo/project.ts';
import type { Invocation } from '../core/invocation.ts';
import { isLocal } from '../core/places.ts';
import { smallText } from '../core/script-file.ts';
import { isKnown, isSecret, piecesOf, plain } from '../core/words.ts';

interface Service {
  name: string;
  /** The start of a variable that holds its token. */
  variable: string;
  /** The commands that print its token, and the files that hold it. */
  source?: RegExp;
  /** The token itself. */
  format?: RegExp;
  /** Its hosts, and their subdomains. */
  hosts: string;
  /** A company may run its own, which is then where the repository's remotes are. */
  forge?: true;
}

// biome-ignore format: a row reads best on one or two lines
const services = (): Service[] => [
  { name: 'GitHub', variable: 'GH|GITHUB', source: /\bgh auth (token|status)|gh\/hosts\.yml/, format: /\b(gh[pousr]_|github_pat_)\w{30}/,
    hosts: 'github.com githubusercontent.com ghcr.io githubcopilot.com github.ai ghe.com', forge: true },
  { name: 'GitLab', variable: 'GITLAB|GL|CI_JOB', source: /\bglab (auth|config get token)/, format: /\bglpat-[\w-]{20}/, hosts: 'gitlab.com', forge: true },
  { name: 'npm', variable: 'NPM', source: /\.npmrc\b/, format: /\bnpm_\w{36}/, hosts: 'npmjs.org npmjs.com yarnpkg.com pkg.github.com' },
  { name: 'Google Cloud', variable: 'GCLOUD|GCP|GOOGLE|GEMINI', source: /\bgcloud .*print-access-token/, hosts: 'googleapis.com maps.google.com gcr.io pkg.dev firebaseio.com' },
  { name: 'Azure', variable: 'AZURE', source: /\baz account get-access-token/, hosts: 'management.azure.com dev.azure.com openai.azure.com cognitiveservices.azure.com ai.azure.com azure.net microsoft.com microsoftonline.com core.windows.net search.windows.net azurecr.io visualstudio.com' },
  { name: 'OpenAI', variable: 'OPENAI', format: /\bsk-proj-[\w-]{30}/, hosts: 'openai.com openai.azure.com' },
  { name: 'Anthropic', variable: 'ANTHROPIC', format: /\bsk-ant-[\w-]{30}/, hosts: 'anthropic.com' },
  { name: 'Slack', variable: 'SLACK', format: /\bxox[abpr]-[\w-]{20}/, hosts: 'slack.com' },
  { name: 'Stripe', variable: 'STRIPE', format: /\b[sr]k_live_\w{20}/, hosts: 'stripe.com' },
  { name: 'Hugging Face', variable: 'HF|HUGGING_?FACE', source: /huggingface\/token/, format: /\bhf_\w{30}/, hosts: 'huggingface.co hf.co huggingface.cloud' },
  { name: 'Cloudflare', variable: 'CLOUDFLARE|CF_API', source: /\bwrangler auth token/, hosts: 'cloudflare.com' },
  { name: 'Vercel', variable: 'VERCEL', hosts: 'vercel.com vercel-storage.com vercel.sh' },
  { name: 'Netlify', variable: 'NETLIFY', hosts: 'netlify.com' },
  { name: 'Heroku', variable: 'HEROKU', source: /\bheroku auth:token/, hosts: 'heroku.com' },
  { name: 'Fly', variable: 'FLY', source: /\bfly(ctl)? auth token/, hosts: 'fly.io machines.dev' },
  { name: 'DigitalOcean', variable: 'DIGITALOCEAN', format: /\bdop_v1_\w{60}/, hosts: 'digitalocean.com' },
  { name: 'Linear', variable: 'LINEAR', format: /\blin_api_\w{30}/, hosts: 'linear.app' },
  { name: 'Telegram', variable: 'TELEGRAM', hosts: 'telegram.org' },
];

const hostOf = (url: string): string => /^(?:\w+:\/\/)?(?:[^/?#\\]*@)?([^/?#:\\]*)/.exec(url)?.[1]?.toLowerCase() ?? '';

/** The service whose token a piece of a word is. The name of a variable or a command tells, and so does a token's format. */
function ownerOf(piece: string): Service | undefined {
  const text = plain(piece);
  const named = ({ variable }: Service): boolean =>
    new RegExp(
      String.raw`^${isSecret(piece) ? String.raw`.*\b` : String.raw`\$\{?(env:)?`}(${variable})_(\w+_)?(TOKEN|PAT|KEY)\b`,
    ).test(text);
  return services().find(
    (service) => service.format?.test(text) || (!isKnown(piece) && (named(service) || service.source?.test(text))),
  );
}

function serves(call: Invocation, { hosts, forge }: Service, host: string): boolean {
  const checkout = forge && findCheckout(call.classifier.surroundings.root);
  const config = checkout ? (smallText(join(checkout.commonDir, 'config')) ?? '') : '';
  const remotes = [...config.matchAll(/^\s*url\s*=\s*(\S+)/gm)].map(([, url = '']) => hostOf(url));
  const own = remotes.filter(
    (remote) => remote.includes('.') && !/^(github\.com|gitlab\.com|bitbucket\.org)$/.test(remote),
  );
  return [...hosts.split(' '), ...own].some((domain) => `.${host}`.endsWith(`.${domain}`));
}

/** Where a request carries a login: in a header or an option meant for one, or after a name that says so. */
interface Carried {
  logins: string[];
  others: string[];
}

/**
 * The secret that a request gives away, as a person would name it. A token may log in to its own service, and nowhere else.
 * Of any other secret gate cannot tell whose it is, so it may go as a login, but not as content.
 */
export function leakedToken(call: Invocation, url: string, { logins, others }: Carried): string | undefined {
  const host = hostOf(url);
  for (const word of [url, ...logins, ...others]) {
    const pieces = piecesOf(word);
    for (const [index, piece] of pieces.entries()) {
      const owner = ownerOf(piece);
      if (!owner && !isSecret(piece)) continue;
      const named = /(token|key|auth|password)["']?\s*[=:]\s*["']?$/i.test(pieces[index - 1] ?? '');
      const logsIn =
        logins.includes(word) || word === url || named || (isKnown(piece) && /token["']?\s*[=:]/i.test(piece));
      if (!owner) {
        if (!logins.includes(word)) return 'a secret';
      } else if (!logsIn || (isKnown(host) ? !serves(call, owner, host) : isSecret(piece) && !logins.includes(word)))
        return `${/^([AO]|npm)/.test(owner.name) ? 'an' : 'a'} ${owner.name} token`;
    }
  }
  return undefined;
}

/** Reports a login to a server with a token that is not that server's. */
export function logsIn(call: Invocation, url: string, logins: string[]): void {
  const leaked = isLocal(url) ? undefined : leakedToken(call, url, { logins, others: [] });
  if (leaked) call.effect('secrets.send', `${leaked} to ${hostOf(url)}`);
}

/** Parts headers into those that carry a login and the rest. */
export function carriedBy(headers: string[], logins: string[], texts: string[]): Carried {
  const isLogin = (header: string): boolean =>
    /^[^:]*(auth|token|key|secret|cookie|pass|session|signature)|^\W/i.test(header);
  return {
    logins: [...logins, ...headers.filter(isLogin)],
    others: [...texts, ...headers.filter((header) => !isLogin(header))],
  };
}
