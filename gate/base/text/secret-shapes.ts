import { looksSecret, type SecretSpan, wordShare } from './secret-value.ts';
import { issuedTokens } from './tokens.ts';

/** The spans of the last group of each match, which must end the match. */
function tails(text: string, pattern: RegExp, isSecret: (tail: string) => boolean): SecretSpan[] {
  return [...text.matchAll(pattern)].flatMap((match): SecretSpan[] => {
    const [tail, end] = [match.at(-1) ?? '', match.index + match[0].length];
    return tail !== '' && isSecret(tail) ? [[end - tail.length, end]] : [];
  });
}

const isLiteral = (text: string): boolean => !/^\\?[$*{<]|^%s$|\$[({]|`/.test(text);
const isOpaque = (text: string): boolean => looksSecret(text) && wordShare(text) < 0.6;

export const headerSecrets = (text: string): SecretSpan[] => [
  ...tails(
    text,
    /(?:authorization|cookie)\\?["']?: {0,9}\\?["']?(?:(?:bearer|basic|token|bot|apikey|digest) +)?(?!(?:bearer|basic|token)\b|,|(?<=: *)[a-z]+(?:[\s,;]|$))([^\s"'`\\]+(?:(?<=;) [^\s"'=]+=[^\s"'\\]*){0,50})/gi,
    (value) => isLiteral(value) && !/^[\w.]{1,99}\(/.test(value),
  ),
  ...tails(text, /\bbearer +([\w.~+/=-]+)/gi, looksSecret),
];

/** A webhook's address is its password, and some services take a key as a part of the path. */
function addressSecrets(text: string): SecretSpan[] {
  return [...text.matchAll(/:\/\/[^\s"'`<>?]+/g)].flatMap(({ 0: url, index }) => {
    const hook = /(?:hook[sb]?2?|hc-ping|ifttt)(?=[./])[^/]{0,200}/i.exec(url);
    const from = hook ? hook.index + hook[0].length : 0;
    const isService = /^:\/\/hooks\.|\/webhooks\/\d+\//.test(url);
    const parts = tails(url.slice(from), /\/([\w@=-]{6,})(?![\w@=-]|\.\w)/g, (part) =>
      hook ? isOpaque(part) || (isService && !/^[a-z]{1,11}$/.test(part)) : part.length >= 28 && isRandom(part),
    );
    return parts.map(([start, end]): SecretSpan => [index + from + start, index + from + end]);
  });
}

export const urlSecrets = (text: string): SecretSpan[] => [
  // A password can hold `@` and `/`. Digits before a slash are a port.
  ...tails(text, /:\/\/[^\s/:"'[]{0,200}:(?!\d+[/?])([^\s@"]{1,400}(?:@[^\s/@"',]{1,200}){0,9})(?=@)/g, isLiteral),
  // The same, where the text was cut before the `@`.
  ...tails(text, /:\/\/[\w.%-]{0,200}:(?!\d+\b)([^\s/@"']{1,400}?)(?=…|$)/g, isLiteral),
  ...tails(
    text,
    /:\/\/([\w%.-]{16,400})(?=(?::[\w-]{0,20})?@)/g,
    (user) => isOpaque(user) || /^[A-Za-z0-9]{20,}$/.test(user),
  ),
  ...addressSecrets(text),
];

/** `user:password@host` with no scheme before it, as Go's database drivers take it. */
export const loginSecrets = (text: string): SecretSpan[] =>
  tails(
    text,
    /(?<![^\s"'=])\w{1,60}:([^\s/@"':]{6,200})(?=@(?:tcp\(|[a-z][\w-]{0,60}[.:/]))(?!@sha\d)/g,
    (value) => isLiteral(value) && looksSecret(value),
  );

/** The lines of a private key. They end at the first that is none, so that a lone header hides nothing. */
export function keySecrets(text: string): SecretSpan[] {
  const line =
    /(?:[\s"'+]|-(?!----)|\\{1,4}[nr]){0,80}(?:(?:Proc-Type|DEK-Info|Version): [\w,. -]{0,100}|[\w/=][\w+/=]{15,}|[\w/=][\w+/=]*(?=[\r\n\\"'…]| ?-----|$)|(?<=\s|\\n)(?=-----END))/y;
  return [...text.matchAll(/-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----/g)].flatMap(
    (header): SecretSpan[] => {
      const start = header.index + header[0].length;
      let end = start;
      for (line.lastIndex = start; line.test(text) && line.lastIndex > end; ) end = line.lastIndex;
      return end > start ? [[start, end]] : [];
    },
  );
}

/** Random, and yet public: the ids of calls, messages and GitHub's objects, ULIDs, digests and public SSH keys. */
const isPublicId = (run: string): boolean =>
  /^(?:(?:srv)?toolu|tooluse|call|fc|ctc|ws|rs|msg|req|resp|ses|session|thread|turn|agent|chatcmpl|sha\d{1,3})[_-]|^[A-Z]{1,6}_[kl][\w-]{2}[A-Z]|^0[0-9A-HJKMNP-TV-Z]{25}$|^AAAA[BCE]/.test(
    run,
  );

/** Hexadecimal is left alone: by its shape, a key in it cannot be told from a commit's id, a hash or a UUID. */
function isRandom(run: string): boolean {
  if (isPublicId(run)) return false;
  if (run.includes('/') && !/[+=]/.test(run) && /(?:^|\/)(?:[a-z][a-z_-]{2,}|[A-Z][a-z]{3,})(?:\/|$)/.test(run))
    return false;
  const parts = run
    .split(/[/_=+-]/)
    .filter(
      (part) =>
        !/^(?:0x)?[0-9a-f]*$|^[0-9A-F]*$|^[A-Z]?[a-z]*\d*$|^[a-z]*(?:[A-Z][a-z]+)+$|^[A-Z]*$|^[\dTZ]+$/.test(part),
    );
  const rest = parts.join('-');
  const isLong = run.length >= 20 && rest.length >= 16 && parts.some((part) => part.length >= 10);
  return isLong && wordShare(rest) < 0.55 && new Set(rest).size >= 10;
}

/** Tokens by their issuer's format or just its start, and any other run of characters that is too random to be a name. */
export const randomSecrets = (text: string): SecretSpan[] => [
  ...[...issuedTokens(text)].map(
    ({ index, length, random }): SecretSpan => [index + length - random.length, index + length],
  ),
  ...tails(
    text,
    /(?<![\w.-])((?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|xox[abprs]-|npm_|AKIA|AIza|eyJ)[\w.-]{15,}[\w-])/g,
    (token) => /\d|[a-z][A-Z].*[a-z][A-Z]|^AKIA/.test(token.slice(0, 200)) && wordShare(token) < 0.8,
  ),
  ...[...text.matchAll(/(?:(?<!\\)|(?![nrt]))\w[\w+/-]{19,}={0,2}/g)].flatMap(({ 0: run, index }): SecretSpan[] => {
    const end = index + run.length;
    const inPath =
      /(?:^|[\w.~*}])\/\.?$|\bh1:$/.test(text.slice(Math.max(0, index - 3), index).replace(/^\/$/, '')) ||
      /^\.[a-z]{1,5}\b/.test(text.slice(end, end + 7));
    return !inPath && isRandom(run) ? [[index, end]] : [];
  }),
];
