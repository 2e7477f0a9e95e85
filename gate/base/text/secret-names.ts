import {
  isPath,
  looksSecret,
  type SecretSpan,
  valueAt,
  valuesAfter,
  type WrittenValue,
  wordShare,
} from './secret-value.ts';

/** What a name says of its value. A `password` can be any word, and a `maybe` is secret only if it looks so. */
type NameKind = 'password' | 'credential' | 'maybe';

function kindOfWord(word: string, before: string): NameKind | null {
  if (/pass(?:w(?:or)?d|phrase|code)$|^(?:pwd?|psk)$/.test(word)) return 'password';
  if (/^(?:db|pg|ssh|key|store|require|root|admin|user|smtp|bind)(?:pass|pwd?)$/.test(word)) return 'password';
  if (word === 'pass')
    return /^(?:|first|second|single|multi|tests?|all|to|should|must)$/.test(before) ? 'maybe' : 'password';
  if (/(?:token|secret|(?:api|access|secret|auth|private)key)$/.test(word)) return 'credential';
  if (word === 'key')
    return /^(?:api|access|secret|private|signing|encryption|master|license|auth|account|role)$/.test(before)
      ? 'credential'
      : 'maybe';
  return /^(?:(?:master)?auth|creds?|credentials?|pat|pin|otp|salt|sig|signature|cookie|jwt|bearer|webhook)$/.test(word)
    ? 'maybe'
    : null;
}

function kindOfName(name: string): NameKind | null {
  if (!/pass|pw|psk|token|secret|key|auth|cred|pat(?!h)|pin|otp|salt|sig|cookie|jwt|bearer|webhook/i.test(name))
    return null;
  const words = (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
  if (/^(?:value|string|base|b|prod|production|staging|dev|test|live|old|new)$/.test(words.at(-1) ?? '')) words.pop();
  const [last = '', before = ''] = words.toReversed();
  if (/^(?:no|ask|prompt|with|show|use|skip|has|is|public|cache|primary|foreign|sort|idempotency|page)$/.test(before))
    return null;
  const kind = kindOfWord(last, before);
  if (kind || name.includes('.')) return kind;
  // TOKEN_GITHUB holds a token, and TOKEN_FILE does not.
  const describes =
    /^(?:file|path|dir|ur[li]|name|id|arn|ref|type|count|length|limit|size|ttl|env|header|version|stdin|at|ms|usage)$/;
  return !describes.test(last) && words.some((word) => /^(?:password|passwd|secret|token)$/.test(word))
    ? 'maybe'
    : null;
}

/** Random enough for a name that only may hold a secret, or that only stands before it. A commit's short id is not. */
const looksIssued = (text: string): boolean =>
  text.length >= 10 &&
  looksSecret(text) &&
  !/^[0-9a-f]{7,12}$|\s|^[a-z]{4,}[-/].{0,80}[-/][a-z]{4,}[-/]/.test(text) &&
  (wordShare(text) < 0.6 || /\w[!@#%^&*]/.test(text));

/** A word of a sentence that is no number, id, version, or name from code or of an algorithm. */
const looksTyped = (text: string): boolean =>
  looksSecret(text) &&
  /[a-z]/i.test(text) &&
  !/^[0-9a-f]{7,12}$|^[0-9a-f]{40}$|[=/(_]|\w[.-][a-z]|^\W|^(?:sha|base|argon|pbkdf|oauth|utf|aes|u?int)\d|^[A-Z]?[a-z]+!$/i.test(
    text,
  );

const isCommonWord = (text: string): boolean =>
  /^(?:.{1,3}|\w+(?:ed|ing|ly|ble|ive|ent|ess)|string|number|boolean|bytes|text|wrong|(?:in)?correct|(?:in)?valid|empty|blank|weak|strong|short|long|same|here|there|this|that|what|where|still|also|just|never|always|from|only|then|read|kept|reset|unset|shown|hidden|given|taken|(?:un)?known|optional|flag|option|field|below|above|fine|safe|secure|null|password)$/i.test(
    text,
  );

/** A call, an index, a literal or a type, as source code has after a name. */
const isExpression = (rest: string): boolean =>
  /^(?:[[{(]|\/[\^([\\]|[&*!]{0,2}[A-Za-z_][A-Za-z_]*\d{0,3}(?:(?:\??\.|::|->)[A-Za-z_]\w*)*!?(?:[([]|<\w)|(?:this|self|process|os|config|env|req|args|opts|options|settings|secrets|var)\??\.)/.test(
    rest,
  );

function assignedValue(text: string, match: RegExpExecArray, at: number): WrittenValue | null {
  const [, name = '', closed, sign = ''] = match;
  const kind = kindOfName(name);
  const variable = sign === '=' && /^-|^[A-Z0-9_]+$/.test(name);
  if (!kind || (!variable && isExpression(text.slice(at, at + 80)))) return null;
  const opened = /["']/.test(text.charAt(match.index - 1));
  const value = valueAt(text, at, sign === '=' && !opened);
  if (!value || isPath(value.text)) return null;
  const next = text.slice(value.span[1], value.span[1] + 2);
  const header = opened && !closed && /^["']/.test(next);
  if (kind === 'maybe') {
    const isSetting = variable || header || name + sign === 'pass=';
    return (isSetting ? looksSecret(value.text) || /^[A-Za-z]{10,}$/.test(value.text) : looksIssued(value.text))
      ? value
      : null;
  }
  if (value.quoted || variable || (header && name.includes('-'))) return value;
  if (looksSecret(value.text))
    return kind === 'password' || sign === '=' || closed || !/^[0-9a-f]{7,12}$|^\d+\W/.test(value.text) ? value : null;
  // What is left is a plain word, which in source code is a variable.
  if (sign === '=') return /^[,)]/.test(next) ? null : value;
  const alone = /^(?:$|[\r\n"']|\\n)/.test(next) && sign !== ':';
  return kind === 'password' && alone && !isCommonWord(value.text) && !kindOfName(value.text) ? value : null;
}

/** `NAME=value`, `"name": "value"`, `name: value` and their like. */
export const assignedSecrets = (text: string): SecretSpan[] =>
  valuesAfter(
    text,
    /(?<![\w.-])([\w.-]{2,80})(\\{0,3}["']\]?)?([ \t]{0,30}(?:=>|[:?]=|=(?!=)|:(?!:|\/\/))[ \t]{0,30})/g,
    (match, at) => assignedValue(text, match, at),
  );

function followingValue(text: string, match: RegExpExecArray, at: number): WrittenValue | null {
  const { index, 1: name = '', 2: gap = '' } = match;
  const kind = kindOfName(name);
  const flag = name.startsWith('-');
  const value = kind && text[at] !== '-' && text[at] !== '=' ? valueAt(text, at, flag) : null;
  if (!value || isPath(value.text) || (flag ? /^(?:id|type|source|src)=/ : /^\w+=[^=]/).test(value.text)) return null;
  if (flag && kind !== 'maybe')
    return value.quoted || !/^(?:flag|option|and|or|is|to|in|for)$/.test(value.text) ? value : null;
  if (flag && /^--?(?:pass|auth|creds?|credentials|pin|otp)$/.test(name)) return looksSecret(value.text) ? value : null;
  if (!value.quoted && isExpression(text.slice(at, at + 80))) return null;
  if (kind === 'password' && gap === '>' && text[value.span[1]] === '<') return value;
  const isSet = /\b(?:set[x]?|setenv|ENV)(?: -\w+)? $/.test(text.slice(Math.max(0, index - 12), index));
  if (kind !== 'maybe' && isSet && /[A-Z_]{4}|[_.]/.test(name)) return value;
  if (gap.includes(',') || gap === '(')
    return value.quoted && kind !== 'maybe' && looksSecret(value.text) && !/\s/.test(value.text) ? value : null;
  const named =
    kind === 'password' || name === 'AUTH' || (kind === 'credential' && /^[A-Z0-9]+_|_key$|authtoken/.test(name));
  return (named ? looksSecret : looksIssued)(value.text) && !/^[0-9a-f]{12}$/.test(value.text) ? value : null;
}

/** `--flag value`, `config set name value`, `<name>value<` and `("name", "value")`. */
export const followingSecrets = (text: string): SecretSpan[] =>
  valuesAfter(
    text,
    /(?<![\w./-])([\w.-]{2,80})(["'], ?(?=["'])|\((?=["'])|>|["']?[ \t]{1,30}(?:\\\n[ \t]{0,30})?)/g,
    (match, at) => {
      if (match[2] !== '>') return followingValue(text, match, at);
      const end = text.slice(at, at + 200).indexOf('</');
      return end > 0 ? followingValue(text.slice(0, at + end + 1), match, at) : null;
    },
  );

/** "The password for the database is …", "use … as the password", and whatever looks like one soon after that word. */
export function spokenSecrets(text: string): SecretSpan[] {
  const lead =
    /(pass(?:word|phrase|code|wd)|\b(?:pwd?|pass|pin|token|secret|key|credentials?|creds|login))\b(?: (?:for|of|to|on|in|from)(?: [^\s:]{1,40}){1,4}?)?(?:(?: is|'s| was| are| will be| should be)(?: now| still| just| set to)?:?( )|(?: to| as| -|:) )`?/gi;
  const after = valuesAfter(text, lead, ([, name = '', stated], at) => {
    const value = isExpression(text.slice(at, at + 80)) ? null : valueAt(text, at, false);
    if (!value || isPath(value.text)) return null;
    if (!/^pass.|^pw|^pin/i.test(name)) return (stated ? looksTyped : looksIssued)(value.text) ? value : null;
    return looksSecret(value.text) || (stated && (value.quoted || !isCommonWord(value.text))) ? value : null;
  });
  const before = [
    ...text.matchAll(
      / (?:as|is|for) (?:the|my|our|its|your|a) (?:\w{1,20} )?(?:password|passphrase|token|secret|key)\b(?<=(?<!\S)(\S{6,200}) \w+ \w+ (?:\w+ )?\w+)/gi,
    ),
  ];
  const nearby = [
    ...text.matchAll(/(?<![\w./-])pass(?:word|phrase)(?![\w./-])(?=((?:[^\s.;|&]{0,40} ){1,7}\S{0,200}))/gi),
  ].flatMap(({ 0: name, 1: rest = '', index }) =>
    [...rest.matchAll(/[^\s"'`,;*]*[^\s"'`,;*.:)]/g)]
      .filter(([word]) => looksTyped(word))
      .map((word): SecretSpan => [index + name.length + word.index, index + name.length + word.index + word[0].length]),
  );
  return [
    ...after,
    ...nearby,
    ...before.flatMap(({ index, 1: word = '' }): SecretSpan[] =>
      (looksTyped(word) || looksIssued(word)) && text.endsWith(word, index) ? [[index - word.length, index]] : [],
    ),
  ];
}
