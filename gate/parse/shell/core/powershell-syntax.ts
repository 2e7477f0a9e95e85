import { TooMuch } from './budget.ts';
import { derived, downloaded, GLOB } from './words.ts';

export const MAX_DEPTH = 50;
export const NESTED_TOO_DEEPLY = `it is nested more than ${MAX_DEPTH} brackets deep`;

/** What the reader needs from the shell that it reads for. */
export interface Reader {
  variable(name: string): string | undefined;
  /** Follows a script in brackets, and gives what is known of its value. */
  nested(script: string, isBlock: boolean): string;
}

/** The index just past the string or bracket that opens at `start`. */
function closeOf(text: string, start: number, depth = 0): number {
  const open = text[start] ?? '';
  const close = { '(': ')', '{': '}' }[open] ?? open;
  if (depth > 2 * MAX_DEPTH) throw new TooMuch(NESTED_TOO_DEEPLY);
  for (let at = start + 1; at < text.length; at++) {
    const char = text[at] ?? '';
    if (char === '`' && open !== "'") at++;
    else if (char === close) return at + 1;
    else if (close !== open ? '({"\''.includes(char) : open === '"' && char === '(' && text[at - 1] === '$')
      at = closeOf(text, at, depth + 1) - 1;
  }
  return text.length + 1;
}

/** Splits at the separators that stand outside strings and brackets. */
export function splitAt(text: string, separator: RegExp): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text[at] ?? '';
    const found = separator.exec(text.slice(at, at + 2))?.[0];
    if (char === '`') at++;
    else if ('({"\''.includes(char)) at = closeOf(text, at) - 1;
    else if (found) {
      parts.push(text.slice(start, at));
      at += found.length - 1;
      start = at + 1;
    }
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(Boolean);
}

/** A here-string, then what is as good as a space, then the strings and escapes inside which neither can start. */
const TOKEN =
  /@(['"])\r?\n([\s\S]*?)(?:\r?\n\1@|$)|(<#[\s\S]*?(?:#>|$)|(?<![^\s;({])#[^\n]*|`\r?\n)|`.|'[^']*'?|"(?:[^"`]|`[\s\S])*"?/g;

/** Comments go, here-strings become plain strings, and continued lines one line. */
export const normalised = (script: string): string =>
  script
    .replace(TOKEN, (token, _, here?: string, space?: string) =>
      here === undefined ? (space ? ' ' : token) : `'${here.replaceAll("'", "''")}'`,
    )
    .replace(/\|\s*\n/g, '| ');

/** The value of one token. */
export function wordValue(token: string, reader: Reader, inString = false): string {
  let value = '';
  for (let at = 0; at < token.length; ) {
    const char = token[at] ?? '';
    const variable = char === '$' ? /^\$(?:\{([^}]*)\}|((?:\w+:(?=\w))?\w+))/.exec(token.slice(at, at + 200)) : null;
    const subexpression = (char === '$' || (char === '@' && !inString)) && token[at + 1] === '(';
    if (variable) {
      const member = !inString && /^\.(?!FullName|Path)[A-Z]/.test(token.slice(at + variable[0].length));
      const whole = reader.variable((variable[1] ?? variable[2] ?? '').toLowerCase());
      value += member || whole === undefined ? derived(variable[0], whole) : whole;
      at +=
        variable[0].length +
        (inString ? 0 : (/^\.(FullName|Path)/.exec(token.slice(at + variable[0].length))?.[0].length ?? 0));
    } else if (subexpression || (!inString && '({"\''.includes(char))) {
      const start = subexpression ? at + 1 : at;
      at = closeOf(token, start);
      const body = token.slice(start + 1, at - 1);
      if (char === "'") value += token[at] === "'" ? `${body}'` : body;
      else if (char === '"') value += wordValue(body, reader, true);
      else value += reader.nested(body, char === '{');
    } else {
      value += char === '`' ? (token[++at] ?? '') : char === '*' || char === '?' ? GLOB + char : char;
      at++;
    }
  }
  return !inString && /\.Download(String|Data)\(/i.test(token) ? downloaded() : value;
}
