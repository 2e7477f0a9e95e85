/** A place where a name stands in a file's text. */
export interface TextMatch {
  name: string;
  at: number;
  /** How much it looks like the name's definition, in any language: 2 after a keyword, 1 as a member might stand, or 0. */
  defines: number;
}

const MAX_MENTIONS = 2000;
const CONTEXT = 160;
const LETTER = /[\p{L}\d$_]/u;
const KEYWORD =
  /\b(class|interface|enum|struct|trait|union|record|type|namespace|module|mod|function\*?|def|fn|fun|func(\s*\([^()]*\))?|const|let|var|val|static|define|macro_rules!)\s+$/;
/** Modifiers and a type, and nothing that would make it an expression, an import or a comment. */
const MEMBER_LEAD = /^\s*(?:[\w@][\w\s<>[\],.?@*&]*[\s*&])?$|\bexports\.$/;
const STATEMENT =
  /\b(return|await|new|throw|yield|else|if|in|of|case|go|defer|import|from|use|extends|implements|as)\s/;

function definingRank(text: string, start: number, end: number): number {
  const before = text.slice(Math.max(0, start - CONTEXT), start);
  const lead = before.slice(before.lastIndexOf('\n') + 1);
  if (/^\s*(\*|\/[/*]|# |import\b)/.test(lead)) return 0;
  if (KEYWORD.test(lead)) return 2;
  const opens = /^[ \t]*([(<;]|[?!]?:(?!:)|=(?!=))/.test(text.slice(end, end + 8));
  return opens && MEMBER_LEAD.test(lead) && !STATEMENT.test(lead) ? 1 : 0;
}

/** A pattern for any of these texts, taken literally. */
export const anyOf = (texts: string[], flags = ''): RegExp =>
  new RegExp(texts.map((text) => text.replace(/[^\p{L}\p{N}_]/gu, '\\$&')).join('|'), `g${flags}`);

/** The whole names in which the pattern is found. */
export function mentionsIn(text: string, pattern: RegExp): TextMatch[] {
  const mentions: TextMatch[] = [];
  let end = 0;
  for (const { index } of text.matchAll(pattern)) {
    if (index < end) continue;
    let start = index;
    while (start > 0 && LETTER.test(text.charAt(start - 1))) start--;
    for (end = index + 1; LETTER.test(text.charAt(end)); ) end++;
    if (
      mentions.push({ name: text.slice(start, end), at: start, defines: definingRank(text, start, end) }) ===
      MAX_MENTIONS
    )
      break;
  }
  return mentions;
}

export const mentionsOf = (text: string, name: string): TextMatch[] =>
  mentionsIn(text, anyOf([name])).filter((mention) => mention.name === name);

/** The names after a defining keyword, for a file that no parser reads. */
export const keywordDefinitions = (text: string): TextMatch[] =>
  mentionsIn(text, /(?<=^ {0,4}(?:[a-z]+ ){1,4})[\p{L}_]/gmu).filter(({ defines }) => defines === 2);

/** The names that stand as methods do: one level in, after a modifier or a type, and before their parameters. */
export const methodDefinitions = (text: string): TextMatch[] =>
  mentionsIn(text, /\b(?=\w+(?:<[^>\n]*>)?\()(?<=^(?: {1,4}|\t)\w[^\n=(]{0,120} )\w/gm).filter(
    ({ defines }) => defines > 0,
  );
