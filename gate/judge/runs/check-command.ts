import { maskSecrets } from '../../base/text/mask.ts';

/** A simple command, and the operator that follows it. */
export interface CommandLink {
  /** Without the words that do not change what it runs. */
  text: string;
  typed: string;
  next: string;
}

const HEREDOC = /(?<!<)<<-? ?['"]?(\w+)['"]?(.*)[\s\S]*?(?:^\t*\1$|(?![\s\S]))/gm;
const LINK = /((?:"(?:\\[\s\S]|[^"\\]+)*"?|'[^']*'?|\\[\s\S]|>&?|&>|[^;&|\n"'\\>]+)+)(&&|\|\||\|&|[;&|\n]|)/g;
const REDIRECT = /(?: \d|&)?(?:>>?&?|<) ?[^\s<>]+/g;
/** What may stand before a command and leave it the same run. */
const LAUNCHER = /^(?:(?:\w+=(?:"[^"]*"|'[^']*'|[^\s"']*)|time|env(?: -u \S+| -i)*|sudo|sh|bash|timeout \d\S*) )+/;

export const withoutLauncher = (text: string): string => text.replace(LAUNCHER, '');

/** Further arguments that change how a run is shown, paced or measured, and not what it covers. */
const SAME_COVER =
  /^( (--|-[qvx]+|-race|-cover|-count=1|--(quiet|verbose|(no-?)?colou?r(=\w+)?|pretty|bail|fail-fast|no-fail-fast|ci|run|watch(All)?=false|runInBand|coverage|cov(=\S+)?|no-?capture|fix|(reporter|tb|(output-)?format|max-warnings|maxWorkers|(test)?[tT]imeout)[= ][\w%-]+)))*$/;

/** A simple command without the words that do not change what it runs. */
const plainText = (text: string): string =>
  ` ${text
    .replace(/\\\n|\s+/g, ' ')
    .trim()
    .replace(/^[( ]+|\)$/g, '')} `
    .replace(REDIRECT, '')
    .replace(/ (npx|-s|--silent)(?= )/g, '')
    .replace(/ +/g, ' ')
    .replace(/ (npm|pnpm|yarn) run(-script)? /, ' $1 ')
    .replace(' npm t ', ' npm test ')
    .trim();

export const linksOf = (line: string): CommandLink[] =>
  [...line.replace(HEREDOC, '$2').trim().replace(/;$/, '').matchAll(LINK)]
    .map(([, text = '', next = '']) => ({ text: plainText(text), typed: text, next: next === '|&' ? '|' : next }))
    .filter(({ text }) => text !== '');

/** A link as a command of its own. */
export const aloneOf = ({ typed }: CommandLink): string =>
  ` ${typed.replace(/\\\n|\s+/g, ' ')} `.replace(REDIRECT, '').replace(/^[( ]+|[) ]{1,3}$/g, '');

/** Where a simple command stands among the links of its line, or -1. */
export function placeAmong(links: CommandLink[], command: string): number {
  const wanted = linksOf(command)[0]?.text;
  return wanted === undefined ? -1 : links.findLastIndex(({ text }) => text === wanted || text.endsWith(` ${wanted}`));
}

/** How a command line runs a check. */
interface CheckInLine {
  /** It has no further arguments that could narrow the run. */
  whole: boolean;
  /** The line has nothing else but pipes after it. */
  alone: boolean;
  /** An exit status of 0 from the line means that the check succeeded. */
  decisive: boolean;
}

/** Finds a check, which may itself be a chain of commands, in a command line. */
export function findCheck(line: string, check: string): CheckInLine | undefined {
  // A line that was stored has its secrets masked.
  const [links, wanted] = [linksOf(line), linksOf(line.includes('***') ? maskSecrets(check) : check)];
  const startOf = (fits: (text: string, want: string) => boolean): number =>
    links.findLastIndex((_, start) =>
      wanted.every((want, index) => {
        const link = links[start + index];
        if (!link || (index < wanted.length - 1 && link.next !== want.next)) return false;
        return fits(link.text, want.text) || fits(withoutLauncher(link.text), want.text);
      }),
    );
  const exact = startOf((text, want) => text.startsWith(want) && SAME_COVER.test(text.slice(want.length)));
  const start = exact >= 0 ? exact : startOf((text, want) => `${text} `.startsWith(`${want} `));
  if (start < 0 || wanted.length === 0) return undefined;
  const after = links.slice(start + wanted.length - 1).map(({ next }) => next);
  const keepsFailure = (next: string): boolean =>
    next === '' || next === '&&' || (next === '|' && line.includes('pipefail'));
  return {
    whole: exact >= 0,
    alone: start === 0 && after.every((next) => next === '' || next === '|'),
    decisive: links[start - 1]?.next !== '||' && after.every(keepsFailure),
  };
}

/** Whether a command is that check and no other work, so that its result is the check's. */
export function isCheck(command: string, check: string): boolean {
  const found = findCheck(command, check);
  return found ? found.whole && found.alone : false;
}
