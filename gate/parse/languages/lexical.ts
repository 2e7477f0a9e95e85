/** Comments and strings, by the two families of syntax that nearly every language with tests belongs to. */
const HASH_TOKENS =
  /#.*|"""(?:\\[\s\S]|[^\\])*?"""|'''(?:\\[\s\S]|[^\\])*?'''|(?<!\\)"(?:\\[\s\S]|[^"\\\n])*"|(?<!\\)'(?:\\[\s\S]|[^'\\\n])*'/g;
const SCRIPT_TOKENS =
  /\/\/.*|\/\*[\s\S]*?\*\/|(?<!\\)`(?:\\[\s\S]|[^`\\])*`|(?<!\\)"(?:\\.|[^"\\\n])*"|(?<!\\)'(?:\\.|[^'\\\n])*'|(?<=[(,=:] ?)\/(?:\\.|[^/\\\n])+\//g;
const SLASH_TOKENS = /\/\/.*|\/\*[\s\S]*?\*\/|"""[\s\S]*?"""|`[^`]*`|(?<!\\)"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\\n])'/g;
const RUST_TOKENS =
  /\/\/.*|\/\*[\s\S]*?\*\/|\b[bc]?r(#*)"[\s\S]*?"\1|(?<!\\)"(?:\\[\s\S]|[^"\\])*"|'(?:\\.|[^'\\\n])'/g;

function tokensOf(path: string): RegExp {
  if (path.endsWith('.rs')) return RUST_TOKENS;
  if (/\.(pyi?|rb|exs?|sh|bash|toml|ini|cfg|ya?ml)$/i.test(path)) return HASH_TOKENS;
  return /\.([cm]?[jt]sx?|json|php|dart)$/i.test(path) ? SCRIPT_TOKENS : SLASH_TOKENS;
}

/** A comment that never closes is none. Its `*` is swapped for a look-alike, or each would be searched to the end. */
function replaceTokens(path: string, text: string, put: (token: string) => string): string {
  const end = text.lastIndexOf('*/') + 1;
  return (text.slice(0, end) + text.slice(end).replaceAll('/*', '/\u2217')).replace(tokensOf(path), put);
}

const isComment = (token: string): boolean => /^(#|\/[/*])/.test(token);
const spaces = ({ length }: string): string => ' '.repeat(length);
export const blank = (token: string): string =>
  token.includes('\n') ? token.split('\n').map(spaces).join('\n') : spaces(token);

/** The text with comments and the insides of strings blanked. Every offset stays where it was. */
export const codeOnly = (path: string, text: string): string =>
  replaceTokens(path, text, (token) => (isComment(token) ? blank(token) : `"${blank(token.slice(1, -1))}"`));

/** The text without blank lines and comments, but for those that a compiler or an interpreter obeys. */
export function withoutComments(path: string, text: string): string {
  const isDirective = (token: string): boolean => /^(#!|#.*coding[:=]|\/\/(go:|export |line | \+build))/.test(token);
  return replaceTokens(path, text, (token) => (isComment(token) && !isDirective(token) ? ' ' : JSON.stringify(token)))
    .split('\n')
    .map((line) => line.trimEnd())
    .filter(Boolean)
    .join('\n');
}
