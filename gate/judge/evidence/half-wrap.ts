import { decodeText } from '../../base/text/decode.ts';
import { loadJavaScript } from '../../parse/languages/index.ts';

const MAX_LENGTH = 20_000;
const BRACES = `${'\\{(?:[^{}]|'.repeat(3)}\\{[^{}]*\\}${')*\\}'.repeat(3)}`;
/** An opening tag that does not close itself, with its name. After a word, `<` starts type arguments. */
const openingTags = (): RegExp =>
  new RegExp(`(?<![\\w$])<([A-Za-z][\\w.:-]*|)(?:\\s(?:"[^"]*"|'[^']*'|${BRACES}|[^<>{}"'/])*)?>`, 'g');

/** The lines of each text that lie between those at the start and the end which both have. */
function differingLines(before: string, after: string): [string, string] {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const start = old.findIndex((line, at) => line !== now[at]);
  const most = Math.min(old.length, now.length) - start;
  let end = 0;
  while (end < most && old.at(-1 - end) === now.at(-1 - end)) end++;
  return [old.slice(start, old.length - end).join('\n'), now.slice(start, now.length - end).join('\n')];
}

/**
 * Whether an edit does nothing but add, remove or rename opening JSX tags. The closing ones are further down, out of that edit's
 * reach, so the next edit is for them.
 */
export function isHalfWrap(path: string, before: Buffer | null, after: Buffer | null): boolean {
  if (!before || !after || !/\.(tsx|[cm]?jsx?)$/i.test(path)) return false;
  const [old, now] = differingLines(decodeText(before), decodeText(after));
  if (old.length + now.length > MAX_LENGTH) return false;
  const rest = (text: string): string => text.replace(openingTags(), '').replace(/\s/g, '');
  const [was, is] = [[...old.matchAll(openingTags())], [...now.matchAll(openingTags())]];
  const names = (tags: RegExpExecArray[]): string => JSON.stringify(tags.map(([, name]) => name));
  if (rest(old) !== rest(now) || names(was) === names(is)) return false;
  const closed = `[${is.map(([tag, name]) => `${tag}</${name}>`)}]`;
  return !loadJavaScript()?.compareScripts(path, null, closed).after;
}
