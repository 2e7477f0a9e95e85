const DOUBLE_QUOTED = String.raw`"(?:[^"\\]|\\[^])*"`;
/** A string inside another string, a quoted one, or a bare word. */
const VALUE = String.raw`(?:\\"[^"]*"|${DOUBLE_QUOTED}|'[^']*'(?:\\''[^']*')*|(?:\\[^]|[^\s"'\\&;|])+)`;
const SECRET_NAME = String.raw`(?:token|secret|passw(?:or)?d|pwd|api[_-]?key|access[_-]?key|private[_-]?key|credentials?)(?:[_-]\w{1,30})?`;

/** In each pattern the first group is kept and the rest is the secret. */
const SECRETS: [source: string, flags: string][] = [
  [String.raw`(${SECRET_NAME}(?:\\?["'])?\s?[ \t]{0,30}[=:]\s?[ \t]{0,30})(?!\$)${VALUE}`, 'gi'],
  [String.raw`(\s--?[\w-]{0,30}${SECRET_NAME}\s+)(?![-$])${VALUE}`, 'gi'],
  [
    String.raw`((?:authorization|cookie):\s*(?:(?:bearer|basic|token)\s+)?|bearer\s+)(?!\$|bearer\s|basic\s|token\s)[^\s"']+(?:(?<=;) [^\s"'=]+=[^\s"']*)*`,
    'gi',
  ],
  [String.raw`(://[^\s/:@]{0,200}:)[^\s/@]+(?:@[^\s/@"',]+)*(?=@)`, 'g'],
  [String.raw`(\s(?:-u|--user)[ =]["']?[^\s:"']{1,200}:)[^\s"']+`, 'g'],
  [String.raw`(\b(?:mysql|mariadb)\w*\s[^|;&\n]{0,300}?(?<=\s)-p)${VALUE}`, 'g'],
  [String.raw`(\b(?:sshpass|login)\s[^|;&\n]{0,300}?(?<=\s)-p\s*)${VALUE}`, 'g'],
  [String.raw`()\b(?:gh[pousr]_|github_pat_|glpat-|sk-|sk_live_|xox[abprs]-|npm_|AKIA|AIza|eyJ)[\w.-]{16,}`, 'g'],
  ['(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)(?:(?!-----)[^])+', 'g'],
];

let patterns: RegExp[] | undefined;

/** What would close the quote that a text leaves open, as one that was cut short may do in the middle of a secret. */
function missingQuote(text: string): string {
  if (!text.includes('"') && !text.includes("'")) return '';
  const open = text.replace(/[^"'\\]+|\\.?|"(?:[^"\\]|\\.)*"|'[^']*'|(.).*/gs, '$1');
  return open && ` ${open}`;
}

/** A command with its passwords and tokens replaced, fit to be stored or printed. */
export function maskSecrets(text: string): string {
  patterns ??= SECRETS.map(([source, flags]) => new RegExp(source, flags));
  const closing = missingQuote(text);
  const all = patterns.reduce(
    (masked, pattern) => (masked.search(pattern) === -1 ? masked : masked.replace(pattern, '$1***')),
    text + closing,
  );
  return closing && all.endsWith(closing) ? all.slice(0, -closing.length) : all;
}
