/** Where a secret lies in a text. */
export type SecretSpan = [start: number, end: number];

export interface WrittenValue {
  span: SecretSpan;
  /** Without its quotes. */
  text: string;
  quoted: boolean;
}

/** How much of a text reads as words: pieces of three letters or more that can be spoken, in any usual casing. */
export function wordShare(text: string): number {
  const pieces =
    text.match(
      /[A-Z]?[a-z]{3,}|[A-Z]{4,}(?![a-z])|(?:[A-Z][a-z]{2}|[AIOU][fnprst]|[TDN]o|By|Id|^is|^to|^on)(?=[A-Z][a-z]{2}|_|$)|(?<=[a-z]{3})[A-Z][a-z]{2}/g,
    ) ?? [];
  const words = pieces.filter(
    (piece) => /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^ul]|[jv][^aeiou]|[^aeiouyn][xz]/i.test(piece),
  );
  return words.join('').length / Math.max(1, text.replace(/[^A-Za-z0-9]/g, '').length);
}

export const isPath = (text: string): boolean =>
  /^(?:\.{1,2}|~)\/|^\/(?:[\w.@-]*\/)*[a-z.][a-z0-9._-]*\/?$|^\/(?:[a-z]+|Users)\/[\w./@-]*$|^[\w./-]*\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|sh|md|txt|jsonl?|ya?ml|toml|pem|key|crt|p12|env|sql|log)(?::\d+)*$/.test(
    text,
  );

/** Whether a value is more like a password than like a word, a number, a name in code or a path. */
export function looksSecret(text: string): boolean {
  if (text.length < 6 || isPath(text) || /^\w+:\/\/|^v?\d+(?:\.\d+)+|^\d{4}-\d\d-/.test(text)) return false;
  if (/^[A-Za-z_.:/ ,'?-]+$/.test(text)) return /[a-z][A-Z]/.test(text) && wordShare(text) < 0.6;
  return /\d|\w[!@#%^&+~$]|\w\*\w/.test(text);
}

/** Nothing to hide: a switch, a small number, a variable, a placeholder, or what is masked already. */
const isBlank = ({ text }: WrittenValue): boolean =>
  /^(?:[*.…'\s]*|\d{1,3}|true|false|null|nil|none|undefined|yes|no|on|off|<[\w -]*>|%\w+%?|\$\{?[A-Z_]+\}?|\{\{.*|\{\w*\})$/i.test(
    text,
  ) || text.startsWith('***');

/**
 * Quotes as a shell, JSON or one inside the other writes them. A quote before a space closes a string and opens none. One
 * that is never closed, as in a text that was cut short, runs to the end of the line or of the command.
 */
const quotedValue = (): RegExp =>
  /'\\''([^'\n]*)(?:'\\'')?|'"'"'([^'\n]*)(?:'"'"')?|''([^'\s]+)''|\\+["'](?![),;|&]*(?:\s|$))((?:[^"'\\\n]|\\+[^"'\\\n])*)(?:\\+["'])?|"(?![),;|&]*(?:\s|$))((?:(?!; | && | \| )[^"\\\n]|\\.?)*)"?|'(?![),;|&]*(?:\s|$))((?:'\\''|(?!; | && | \| )[^'\n])*)'?|[“‘]([^”’\n]{1,200})[”’]/y;

/** A shell ends a word at an operator. In a sentence or inside quotes, only the next `name=` of a list does. */
const bareValue = (inShell: boolean): RegExp =>
  inShell
    ? /(?:\\["'](?=\w)|\\[^nr"'\n]|[^\s"'`\\&;|<>\p{Cc}])+/uy
    : /(?:\\[^nr"'\n]|[&;|](?![\s&|]|$|[\w ]{1,30}=)|[^\s"'`\\&;|\p{Cc}])+/uy;

/** A longer value is read only this far, which keeps the stack and the time in bounds. Its shape gives the rest away. */
const MAX_VALUE = 4096;

/**
 * The literal value that starts at a place, if there is one. What a shell would expand or run is no literal, and must stay
 * in sight of a person who approves the command.
 */
export function valueAt(whole: string, start: number, inShell = true): WrittenValue | null {
  const rest = whole.slice(start, start + MAX_VALUE);
  const inQuotes = quotedValue().exec(rest);
  const written =
    inQuotes?.[0] ??
    bareValue(inShell)
      .exec(rest)?.[0]
      .replace(/[.,:)\]}]{1,8}$/, '');
  if (!written) return null;
  const text = inQuotes ? inQuotes.slice(1).join('') : written;
  const value: WrittenValue = { span: [start, start + written.length], text, quoted: inQuotes !== null };
  const expands =
    !written.startsWith("'") &&
    /^\\?\$(?:[({]|(?:[A-Z_][A-Z0-9_]*|[A-Za-z_]+\d?|\d)(?![\w!@#$]))|(?<!\\)(?:\$[({]|`)/.test(text);
  return expands || isBlank(value) ? null : value;
}

/** For each match of `lead`, the value right after it, unless `read` finds none there. */
export function valuesAfter(
  text: string,
  lead: RegExp,
  read: (match: RegExpExecArray, at: number) => WrittenValue | null,
): SecretSpan[] {
  const spans: SecretSpan[] = [];
  lead.lastIndex = 0;
  for (let match = lead.exec(text); match; match = lead.exec(text)) {
    const value = read(match, lead.lastIndex);
    if (!value) continue;
    spans.push(value.span);
    lead.lastIndex = value.span[1];
  }
  return spans;
}
