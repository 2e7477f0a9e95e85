import { decodeText } from '../../base/text/decode.ts';
import { loadJavaScript } from '../../parse/languages/index.ts';
import { changedLines } from '../../parse/names/changed-lines.ts';

const MAX_LENGTH = 20_000;
const BRACES = `${'\\{(?:[^{}]|'.repeat(3)}\\{[^{}]*\\}${')*\\}'.repeat(3)}`;
/** An opening tag that does not close itself, with its name. After a word, `<` starts type arguments. */
const openingTags = (): RegExp =>
  new RegExp(`(?<![\\w$])<([A-Za-z][\\w.:-]*|)(?:\\s(?:"[^"]*"|'[^']*'|${BRACES}|[^<>{}"'/])*)?>`, 'g');
/** The start of a condition or a loop around elements, as in `{open && (` or `{rows.map((row) => (`. */
const OPENING_EXPRESSION = /(?<=^[ \t]*|>)\{[^{}<;\n]{1,200}(?:&&|\?|=>) ?\((?=\s*(?:<|$))/gm;

/**
 * Whether an edit does nothing but add, remove or rename the openings of JSX tags and expressions. The closing ones are further down, out of that edit's
 * reach, so the next edit is for them.
 */
export function isHalfWrap(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (!before || !after || !/\.(tsx|[cm]?jsx?)$/i.test(path)) return false;
  const lines = changedLines(decodeText(before), decodeText(after));
  const [old, now] = [lines.old.slice(lines.start).join('\n'), lines.now.slice(lines.start).join('\n')];
  if (old.length + now.length > MAX_LENGTH) return false;
  const rest = (text: string): string =>
    text.replace(OPENING_EXPRESSION, '').replace(openingTags(), '').replace(/\s/g, '');
  const [was, is] = [[...old.matchAll(openingTags())], [...now.matchAll(openingTags())]];
  const names = (tags: RegExpExecArray[]): string => JSON.stringify(tags.map(([, name]) => name));
  const opened = (text: string): number => text.match(OPENING_EXPRESSION)?.length ?? 0;
  if (rest(old) !== rest(now) || (names(was) === names(is) && opened(old) === opened(now))) return false;
  const closed = `[${is.map(([tag, name]) => `${tag}</${name}>`)}]`;
  return !loadJavaScript()?.compareScripts(path, null, closed).after;
}
