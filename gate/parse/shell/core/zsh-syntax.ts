// On macOS an agent's commands run in zsh, and nothing in a call says so. This rewrites what only zsh understands as the
// bash that has the same effects. Where the two cannot be the same, the bash does more.

/** The zsh forms that bash reads without an error, as something else. */
const MISREAD = /[>&]!|\brepeat\s|\$[=~^]\w|\$\{[(^$]|\$\w+\[[\d-]|\*\(|<\d*-\d*>/;

export const mayBeZsh = (source: string): boolean => MISREAD.test(source);

/** Private characters: two around the number of a piece that is set aside, and one for the `;` that ends a loop's head. */
const [OPEN, CLOSE, HEAD_END] = ['\ue000', '\ue001', '\ue002'];
const START = String.raw`(?<=(?:^|[;&|(){\n${HEAD_END}]|\b(?:do|then|else))[ \t]{0,40})`;
const MOST_BLOCKS = 50;

const atStart = (pattern: string): RegExp => new RegExp(START + pattern, 'g');

/** Flags and nesting in `${…}`, as far as they only split, join or quote a value. */
const simpleParameters = (text: string): string =>
  text
    .replace(/\$([=~])(\w+)/g, '$${$1$2}')
    .replace(/\$\^(?=\w)|\$\{\^(?=\w)/g, (start) => start.slice(0, -1))
    .replace(/\$\{\$\{(\w+(?::\w+)*)\}(?=:[a-zA-Z])/g, '$${$1')
    .replace(/\$\{\([^()]{1,20}\)"?(\$\([^()]*\))"?\}/g, '$1')
    .replace(/\$\{\([@fzuoOQ]+\)(?=\w)/g, '${=');

/** The text with comments, strings, expansions and the bodies of heredocs set aside. */
function masked(source: string, pieces: string[]): string {
  const aside = (piece: string): string => `${OPEN}${pieces.push(piece) - 1}${CLOSE}`;
  const token =
    /(?<!<)(<<-?[ \t]*['"\\]?([\w.-]+)['"]?)([^\n]*)(\n[\s\S]*?(?:\n\t*\2(?=\n|$)|$))|\\[\s\S]|\$'(?:[^'\\]|\\[\s\S])*'?|'[^']*'?|(?<![^\s;])#[^\n]*|"(?:\$\(cat <<-?['"]?(\w+)['"]?\n[\s\S]*?(?:\n\s*\5\b|$)|[^"\\]|\\[\s\S])*"?|\$\{(?:[^{}]|\{[^{}]*\})*\}/g;
  return source.replace(token, (piece, head?: string, _name?: string, line = '', body = '') => {
    if (head !== undefined) return aside(head) + masked(line, pieces) + aside(body);
    return aside(/^("|\$\{)/.test(piece) ? simpleParameters(piece) : piece);
  });
}

/** The end of the command that starts at a position, or with `block`, of the braces that open there. */
function endOf(text: string, start: number, block = false): number {
  let depth = 0;
  for (let at = start; at < text.length; at++) {
    const char = text[at] ?? '';
    if (char === '{' || char === '(') depth++;
    else if (char === '}' || char === ')') depth--;
    if (block ? depth === 0 : depth < 0 || (depth === 0 && (char === ';' || char === '\n'))) return at + Number(block);
  }
  return text.length;
}

const withRedirections = (text: string): string =>
  text
    .replace(/(?:>>&|&>>)[!|]?/g, '&>>')
    .replace(/(?:>&|&>)[!|]/g, '&>')
    .replace(/>>[!|]/g, '>>')
    .replace(/>!/g, '>|')
    .replace(/(?<![&|])&[!|]/g, '&')
    .replace(/(?<=\s)=\(/g, '<(');

/** A qualifier only narrows a pattern, except that `D` adds hidden names and a modifier makes other paths of the matches. */
function withoutQualifier(whole: string, pattern: string, qualifier: string): string {
  if (/^(if|elif|while|until|for|case|in|\w+\+?=|.*[$<>@!+?])$/.test(pattern) || /[e+][:[{\ue000]/.test(qualifier))
    return whole;
  if (/:[htreaA]/.test(qualifier)) return '$MATCH';
  return qualifier.includes('D') ? pattern.replace(/(?<=^|\/)\*(?=[^/]*$)/, '{,.[!.]}*') : pattern;
}

const withGlobs = (text: string): string =>
  text
    .replace(/<\d*-\d*>/g, '[0-9]*')
    .replace(/\$(\w+)\[([1-9]\d*)\]/g, (_, name: string, index: string) => `\${${name}[${Number(index) - 1}]}`)
    .replace(/\$(\w+)\[(-\d+|-?\d+,-?\d+)\]/g, '$${$1[@]}')
    .replace(
      /(?<=[\w/.-]|\w )(?<!\b(?:in|do|then|else|if|while|until|time) )\(([^\s()|]+(?:\|[^\s()|]+)+)\)/g,
      (_, choices: string) => `{${choices.replaceAll('|', ',')}}`,
    )
    .replace(/(?<=[\s(])([^\s()]{1,500})\(([^\s()|]+)\)(?=[\s;&|)]|$)/g, withoutQualifier);

/** Gives each short loop the braces that bash accepts in place of `do` and `done`. */
function withLoops(source: string): string {
  let text = source
    .replace(atStart(String.raw`repeat[ \t]+(?:\$\(\(.{0,500}?\)\)|[^\s;]+)`), `for _ in 1${HEAD_END}`)
    .replace(atStart(String.raw`foreach[ \t]+(\w+)\b[\w \t]{0,80}\(([^()]*)\)[ \t]*;?`), 'for $1 in $2; do ')
    .replace(atStart(String.raw`end(?=\s*(?:$|[\n;&|)]))`), 'done')
    .replace(
      atStart(String.raw`for[ \t]+(\w+)\b[\w \t]{0,80}(?<! in )\((?!\()((?:[^()]|\([^()]*\))*)\)`),
      `for $1 in $2${HEAD_END}`,
    )
    .replace(
      atStart(String.raw`for[ \t]+(\w+)\b[\w \t]{0,80}?[ \t]in\b((?:[^;\n()${HEAD_END}]|\([^()]*\)){0,2000})[;\n]`),
      `for $1 in$2${HEAD_END}`,
    )
    .replace(atStart(String.raw`for[ \t]*\(\(.{0,500}?\)\)`), `$&${HEAD_END}`);
  const heads = [...text.matchAll(new RegExp(String.raw`${HEAD_END}[\s;]*`, 'g'))].slice(0, MOST_BLOCKS);
  for (const { 0: gap, index } of heads.reverse()) {
    const start = index + gap.length;
    const whole = /^(do|\{)\s/.test(text.slice(start, start + 3));
    const end = whole ? start : endOf(text, start);
    text = `${text.slice(0, index)}${HEAD_END}${whole ? '' : `{ ${text.slice(start, end)}\n}`}${text.slice(end)}`;
  }
  return text.replaceAll(HEAD_END, '; ');
}

/** `if` and `while` with braces become chains, and a function with no name gets one. */
function withBlocks(source: string): string {
  let text = source
    .replace(/(?<=[^\s;&{])[ \t]+\}(?=[\s;&|)]|$)/g, '; }')
    .replace(/\}\s*always\s*\{/g, '}; {')
    .replace(/\}\s*elif[ \t]+([^;\n{]{0,500}[\])])[ \t]*\{/g, '} || $1 && {')
    .replace(/(?<=\})[ \t]*else[ \t]*\{/g, ' || {')
    .replace(atStart(String.raw`(?:if|while|until)[ \t]+([^;\n{]{0,500}[\])])[ \t]*\{`), '$1 && {')
    .replace(
      atStart(String.raw`if[ \t]+(\[\[[^;\n]{0,500}?\]\]|\(\([^;\n]{0,500}?\)\))[ \t]+(?!then\b)(?=\w)`),
      '$1 && ',
    );
  const nameless = [...text.matchAll(atStart(String.raw`(?:\(\)|function)\s*(?=\{)`))].slice(0, MOST_BLOCKS);
  for (const { 0: head, index } of nameless.reverse()) {
    const end = endOf(text, index + head.length, true);
    text = `${text.slice(0, index)}anonymous() ${text.slice(index + head.length, end)}; anonymous${text.slice(end)}`;
  }
  return text;
}

/** With `valid`, bash reads the source too, so it is left alone unless one of zsh's forms stands outside its strings. */
export function asBash(source: string, valid: boolean): string {
  const pieces: string[] = [];
  const code = masked(source, pieces);
  const text =
    valid && !mayBeZsh(code) ? code : withLoops(withBlocks(withGlobs(withRedirections(simpleParameters(code)))));
  return text.replace(
    new RegExp(String.raw`${OPEN}(\d+)${CLOSE}`, 'g'),
    (whole, index: string) => pieces[Number(index)] ?? whole,
  );
}
