import { argumentSecrets } from './secret-arguments.ts';
import { assignedSecrets, followingSecrets, spokenSecrets } from './secret-names.ts';
import { headerSecrets, keySecrets, loginSecrets, randomSecrets, urlSecrets } from './secret-shapes.ts';
import { looksSecret, type SecretSpan } from './secret-value.ts';

const MASK = '***';
/** No shorter text holds a secret together with what shows it to be one. */
const SHORTEST = 6;
/** How far past a cut a text is read, since what shows a secret can come after it. */
const LOOK_AHEAD = 2048;
const MAX_REPEATED = 32;
const MAX_SOURCE = 32_768;

/** Building a pattern costs more than most texts take to search, so each kind is tried only where it could be. */
function secretsIn(text: string): SecretSpan[] {
  // Most stored texts are one short word or a hash.
  if (/^(?:[\w./-]{0,18}|[0-9a-f-]+)$/.test(text)) return [];
  const lowered = text.toLowerCase();
  const has = (cues: string): boolean => cues.split(' ').some((cue) => lowered.includes(cue));
  const named = has('pass pw psk token secret key auth cred pat pin otp salt sig cookie jwt bearer webhook login');
  return [
    named && has('= :') ? assignedSecrets(text) : [],
    named ? [...followingSecrets(text), ...spokenSecrets(text)] : [],
    has('- | < > identified password secret vault login sql pdp rabbitmq /user: alias auth')
      ? argumentSecrets(text, lowered)
      : [],
    has('authorization cookie bearer') ? headerSecrets(text) : [],
    has('://') ? urlSecrets(text) : [],
    has('@') ? loginSecrets(text) : [],
    has('-----begin') ? keySecrets(text) : [],
    /[\w+/-]{18}/.test(text) && /[A-Z\d][^\W_]{6}|[^\W_]{6}[A-Z\d]/.test(text) ? randomSecrets(text) : [],
  ].flat();
}

/** The forms in which a secret can come again: as written, as a shell reads it, and with its first word masked. */
function formsOf(written: string): string[] {
  const value = written.replace(/^\\?["']|\\?["']$/g, '');
  const forms = [value, value.replace(/'\\''/g, "'").replace(/\\(.)/g, '$1')];
  // A password such as `test` or `postgres` cannot be known again without its surroundings.
  if (!value.includes(' ')) return forms.filter(looksSecret);
  return [...forms, value.slice(value.indexOf(' ') + 1)].filter((form) => form.length >= SHORTEST);
}

const tellingValues = (text: string, spans: SecretSpan[]): string[] => [
  ...new Set(spans.slice(0, MAX_REPEATED).flatMap(([start, end]) => formsOf(text.slice(start, end)))),
];

/** Where a value stands again, whole or cut short. */
function repeatsOf(value: string, text: string): SecretSpan[] {
  const spans: SecretSpan[] = [];
  const head = value.slice(0, SHORTEST);
  for (let start = text.indexOf(head); start !== -1; ) {
    let end = start + head.length;
    while (end < text.length && text[end] === value[end - start]) end++;
    const isCut = (end === text.length || text[end] === '…') && looksSecret(text.slice(start, end));
    if (isCut || (end - start === value.length && !/[\w/]/.test(text.charAt(end)))) spans.push([start, end]);
    start = text.indexOf(head, end);
  }
  return spans;
}

function replaced(text: string, spans: SecretSpan[]): string {
  let [masked, from] = ['', 0];
  for (const [place, [start, end]] of spans.sort((a, b) => a[0] - b[0]).entries()) {
    if (place === 0 || start > from) masked += text.slice(from, start) + MASK;
    from = Math.max(from, end);
  }
  return masked + text.slice(from);
}

function maskedOnce(text: string, known: string[]): string {
  const spans = secretsIn(text);
  if (spans.length + known.length === 0) return text;
  return replaced(text, [
    ...spans,
    ...[...known, ...tellingValues(text, spans)].flatMap((value) => repeatsOf(value, text)),
  ]);
}

/** The last source's secrets, since one command has many parts. */
let last: { source: string; values: string[] } | undefined;

/**
 * A text with its passwords and tokens replaced. `source` is the command that it was taken or worked out from: what is a
 * secret there is one here too, though the name or flag that showed it is gone.
 */
export function maskSecrets(text: string, source?: string): string {
  if (text.length < SHORTEST) return text;
  if (source && source !== last?.source)
    last = { source, values: tellingValues(source, secretsIn(source.slice(0, MAX_SOURCE))) };
  const masked = maskedOnce(text, (source && last?.values) || []);
  // A stored text is masked again and then compared with a fresh one, so a second pass must find nothing more.
  return masked === text ? text : maskedOnce(masked, []);
}

/** The start of a text, masked before it is cut, since half a secret is not known for one. */
export function maskedStart(text: string, length: number, source?: string): string {
  const masked = maskSecrets(text.slice(0, length + LOOK_AHEAD), source);
  return masked.length > length ? maskSecrets(masked.slice(0, length)) : masked;
}
