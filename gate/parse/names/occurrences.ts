import { lineCounter } from '../../base/text/line-numbers.ts';
import { componentName, type DefinedName } from './definitions.ts';
import { resourceSpellings } from './routes.ts';
import type { Lexed } from './text-kind.ts';

/** One place where a name stands outside a comment. */
export interface Occurrence {
  spelling: string;
  at: number;
  line: number;
  /** Its line, up to it and from its end. */
  lead: string;
  trail: string;
  inString: boolean;
  /** What stands before the `.`, `->` or `::`, if there is one. It is '' for an expression with no name. */
  receiver?: string;
}

const CONTEXT = 120;
const MAX_PER_FILE = 200;
const RECEIVER = /(?:(?<![\w$])([\w$]+)[?!]?(?:\([^()]*\)|\[[^[\]]*\])?)?(?:[?&!]?(?<!\.)\.|\??->|::)$/;

/** The ways in which a name is written. Markup may write a component's with hyphens. */
export function spellingsOf(sought: DefinedName): string[] {
  const { name, path } = sought;
  const hyphenated = name.replace(/\B[A-Z]/g, '-$&').toLowerCase();
  return name === componentName(path) && hyphenated.includes('-')
    ? [name, `<${hyphenated}`]
    : [name, ...resourceSpellings(sought)];
}

export function occurrencesIn({ code, uncommented: text }: Lexed, spellings: string[], family: string): Occurrence[] {
  const found: Occurrence[] = [];
  for (const spelling of spellings) {
    const lineOf = lineCounter(text);
    for (
      let at = text.indexOf(spelling);
      at !== -1 && found.length < MAX_PER_FILE;
      at = text.indexOf(spelling, at + 1)
    ) {
      const end = at + spelling.length;
      const before = text.slice(Math.max(0, at - CONTEXT), at);
      const lead = before.slice(before.lastIndexOf('\n') + 1);
      const [trail = ''] = text.slice(end, end + CONTEXT).split('\n');
      // Django joins a field to others with `__`.
      const [start, finish] = family === 'py' ? [/(?<![^\W_]_)\w$/, /^(?!__[a-z])\w/] : [/\w$/, /^\w/];
      if (finish.test(trail) || (/^\w/.test(spelling) && start.test(lead.slice(-3)))) continue;
      // In Ruby `valid?` and `@valid` are other names than `valid`. A hyphen makes a word of CSS or of a path.
      const isOther =
        (family === 'rb' && (/^[?!](?!=)/.test(trail) || lead.endsWith('@'))) ||
        /^-[a-z]/.test(trail) ||
        /[a-z]-$/.test(lead);
      if (isOther) continue;
      const access = RECEIVER.exec(lead);
      const isInterpolated = /[#$]?\{[^{}"']*$|\\\([^)]*$/.test(lead);
      const inString = code[at] !== text[at] && !isInterpolated;
      found.push({
        spelling,
        at,
        line: lineOf(at),
        lead,
        trail,
        inString,
        receiver: access ? (access[1] ?? '') : undefined,
      });
    }
  }
  return found;
}
