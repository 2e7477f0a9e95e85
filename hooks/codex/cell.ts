/** A call of `tools.name(...)` in a code-mode cell, with as much of its argument as is written out. */
interface CellCall {
  name: string;
  argument: string | Record<string, string> | undefined;
}

interface Token {
  text: string;
  /** A string literal, whose `text` is its value. */
  quoted: boolean;
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f', v: '\v', 0: '\0', '\n': '' };

function unescaped(body: string): string {
  return body.replace(/\\(?:u\{(\w{1,6})\}|u(\w{4})|x(\w\w)|([\s\S]))/g, (_, long, short, byte, char) => {
    if (char !== undefined) return ESCAPES[char] ?? char;
    const code = Number.parseInt(long ?? short ?? byte, 16);
    return String.fromCodePoint(code <= 0x10ffff ? code : 0xfffd);
  });
}

function tokensOf(source: string): Token[] {
  const tokens: Token[] = [];
  const next = /\/\/.*|\/\*[\s\S]*?(?:\*\/|$)|[\w$]+|\S/g;
  for (let found = next.exec(source); found; found = next.exec(source)) {
    const [text] = found;
    if (text === '"' || text === "'" || text === '`') {
      let end = next.lastIndex;
      while (end < source.length && source[end] !== text) end += source[end] === '\\' ? 2 : 1;
      const body = source.slice(next.lastIndex, end);
      const raw = tokens.at(-1)?.text === 'raw' && tokens.at(-3)?.text === 'String' && tokens.splice(-3);
      tokens.push({ text: raw ? body : unescaped(body), quoted: true });
      next.lastIndex = end + 1;
    } else if (!/^\/[/*]/.test(text)) {
      tokens.push({ text, quoted: false });
    }
  }
  return tokens;
}

/** The calls that a cell's JavaScript spells out. Nothing is run, so arguments that are computed stay unknown. */
export function cellCalls(source: string): CellCall[] {
  const tokens = tokensOf(source);
  const is = (at: number, ...texts: string[]): boolean =>
    tokens[at]?.quoted === false && texts.includes(tokens[at].text);
  const constants = new Map<string, string>();
  const valueAt = (at: number): string | undefined => {
    const token = tokens[at];
    if (!token || is(at + 1, '+', '.', '(', '[')) return undefined;
    return token.quoted || /^\d+$/.test(token.text) ? token.text : constants.get(token.text);
  };
  const calls: CellCall[] = [];
  /** The fields of each object that is a call's argument, by where it opens. They are filled in on the way through it. */
  const objects = new Map<number, Record<string, string>>();
  const open: number[] = [];
  for (const [at, { text }] of tokens.entries()) {
    const fields = is(at - 1, '{', ',') ? objects.get(open.at(-1) ?? -1) : undefined;
    const field = fields && valueAt(is(at + 1, ':') ? at + 2 : at);
    if (fields && field !== undefined) fields[text] = field;
    if (is(at, '{', '[', '(')) open.push(at);
    else if (is(at, '}', ']', ')')) open.pop();

    const value = is(at - 1, 'const', 'let', 'var') && is(at + 1, '=') ? valueAt(at + 2) : undefined;
    if (value !== undefined) constants.set(text, value);
    if (!is(at - 2, 'tools') || !is(at - 1, '.') || !is(at + 1, '(')) continue;
    if (is(at + 2, '{')) objects.set(at + 2, {});
    calls.push({ name: text, argument: objects.get(at + 2) ?? valueAt(at + 2) });
  }
  return calls;
}
