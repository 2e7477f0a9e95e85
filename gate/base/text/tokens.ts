import { lazy } from '../memo.ts';
import { tokenFormats } from './token-formats.ts';

export interface FoundToken {
  /** Words for a message, such as "GitHub token". */
  kind: string;
  index: number;
  length: number;
}

/** A token starts a word, or follows an escape such as `\n` or `%3D`. */
const START = '(?:(?<![A-Za-z0-9])|(?<=\\\\[nrt]|%[0-9A-F]{2}))';

const formats = lazy(() => {
  const table = tokenFormats();
  const any = table.map(([, start, random]) => `(?:${start})(${random})`).join('|');
  return { kinds: table.map(([kind]) => kind), pattern: new RegExp(`${START}(?:${any})(?![A-Za-z0-9])`, 'g') };
});

const STAND_IN = /example|sample|placeholder|redacted|dummy|fake|mock|your|change_?me|secret|token|test|xxxx|(.)\1{6}/i;
/** Parts of the keys that GitHub and Telegram print in their manuals, and of the one that Azure's emulator has built in. */
const PUBLISHED = /16C7e42F292c6912|HdqTcvCH1vGWJxfS|Eby8vdM02xNOcqFl/;

/** Whether eight characters in a row count up, as in `abcdefgh` or `12345678`. */
function countsUp(text: string): boolean {
  for (let at = 1, run = 1; at < text.length; at++) {
    run = text.charCodeAt(at) === text.charCodeAt(at - 1) + 1 ? run + 1 : 1;
    if (run === 8) return true;
  }
  return false;
}

const isVaried = (text: string): boolean => new Set(text).size >= Math.min(8, text.length / 3);
/** Words such as `my-service-name` or `someLongVariableName`, which a format with a short start also fits. */
const isWords = (text: string): boolean =>
  /^[a-z]+(?:[_-][a-z]+|[A-Z][a-z]{2,})+\d{0,4}$|^[A-Z]+(?:_[A-Z]+)+$/.test(text);

/** Only the start is read: a long enough random text has every short word in it. */
export function looksIssued(random: string): boolean {
  const start = random.slice(0, 64);
  return isVaried(start) && !STAND_IN.test(start) && !PUBLISHED.test(start) && !countsUp(start) && !isWords(start);
}

/** Those in a format of the table, each with its random part. */
export function* issuedTokens(text: string): Generator<FoundToken & { random: string }> {
  const { kinds, pattern } = formats();
  for (const match of text.matchAll(pattern)) {
    const row = match.findIndex((group, place) => place > 0 && group !== undefined);
    const random = match[row] ?? '';
    if (looksIssued(random)) yield { kind: kinds[row - 1] ?? '', index: match.index, length: match[0].length, random };
  }
}

/** A key's lines may be indented, quoted, joined by `\n`, or marked as in a diff. */
function* privateKeys(text: string): Generator<FoundToken> {
  const block = /-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[\s\S]){0,16000})(?=-----END)/g;
  for (const match of text.matchAll(block)) {
    const body = (match[1] ?? '').match(/[A-Za-z0-9+/]{40,}/g)?.join('') ?? '';
    if (body.length >= 60 && new Set(body).size > 20 && !/example|x{8}/i.test(body))
      yield { kind: 'private key', index: match.index, length: match[0].length };
  }
}

/** Names that lead nowhere from another machine: local, reserved for examples, or a container's. */
const NO_REAL_HOST =
  /^[^.]*$|^(?:127|0|192\.0\.2|198\.51\.100|203\.0\.113)\.|(?:^|[.-])(?:example|your\w*|(?:my)?(?:host|domain|server)(?:name)?|x{3,}|foo|acme)[.-]|\.(?:localhost|local|test|example|invalid)$|\.docker\.internal$/i;
const NO_REAL_PASSWORD = /^[$%:]|[<>{}[\]()]|\*\*|\.\.\.|pass(?:w|$|\d)|pwd|^[a-z_-]+\d{0,4}$|^\d+$|^[A-Z_]+$/;

function* urlPasswords(text: string): Generator<FoundToken> {
  for (const match of text.matchAll(/:\/\/([^\s/:@"'`]{0,100}:)([^\s/@"'`]{8,200})@([\w.-]{1,253})/g)) {
    const [, user = '', password = '', host = ''] = match;
    const made = NO_REAL_PASSWORD.test(password) || /p[a@]ssw[o0]rd/i.test(password) || !looksIssued(password);
    if (!made && !NO_REAL_HOST.test(host))
      yield { kind: 'password in a URL', index: match.index + 3 + user.length, length: password.length };
  }
}

/**
 * The credentials in a text that look live, in order and without overlap. Documented examples, placeholders and keys that
 * are public by design are left out, so that a find is worth a person's attention. The time is linear in the text.
 */
export function findTokens(text: string): FoundToken[] {
  const all = [...issuedTokens(text), ...privateKeys(text), ...urlPasswords(text)].sort((a, b) => a.index - b.index);
  let end = 0;
  return all.flatMap(({ kind, index, length }) => {
    if (index < end) return [];
    end = index + length;
    return { kind, index, length };
  });
}
