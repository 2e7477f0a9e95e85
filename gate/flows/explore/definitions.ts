import { lineAt } from '../../base/text/line-numbers.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import type { Declaration } from '../../parse/languages/outline.ts';
import { anyOf, keywordDefinitions, mentionsIn, mentionsOf, methodDefinitions, type TextMatch } from './mentions.ts';

const MAX_HEAD_LINES = 8;

/** A top-level name or a member of one. Finding its place is slow, and is left until it has been chosen. */
export interface Defined {
  path: string;
  name: string;
  owner?: string;
  exported: boolean;
  /** Other files can use it, but it is not meant for all of them. */
  hidden?: boolean;
  /** False when no parser vouches for it, and it only looks like a definition. */
  parsed: boolean;
  /** Its offset in the file. */
  at(): number;
}

export const isPublic = ({ exported, hidden }: Defined): boolean => exported && !hidden;
export const symbolOf = ({ owner, name }: Defined): string => (owner ? `${owner}.${name}` : name);

/** A declaration can be in several parts, such as a type and its methods, so a line of it is known by its text. */
function offsetOf(text: string, { source }: Declaration, name: string, isMember: boolean): number {
  const whole = text.indexOf(source);
  const start = Math.max(0, whole === -1 ? text.indexOf(source.split('\n', 1)[0] ?? '') : whole);
  const rank = ({ at, defines }: TextMatch): number => {
    const end = text.indexOf('\n', at) >>> 0;
    const line = text.slice(text.lastIndexOf('\n', at) + 1, end);
    const belongs =
      whole === -1 ? source.includes(text.slice(at, end).trim()) : at >= whole && at < whole + source.length;
    // A member's definition is less indented than a call or a local of the same name.
    const depth = line.search(/\S/);
    return (belongs ? 1000 : 0) + (defines > 0 ? 100 - depth : 0) + (isMember ? 0 : defines * 10) + defines / 10;
  };
  return mentionsOf(text, name).sort((a, b) => rank(b) - rank(a))[0]?.at ?? start;
}

/** What a file defines. Without a parser it is what looks defined: after a keyword, or with one of these terms in its name. */
export function definedIn(view: SourceView, path: string, terms: string[] = []): Defined[] {
  const text = view.text(path) ?? '';
  const outline = view.reading(path)?.outline;
  if (!outline) {
    const guesses = terms.length > 0 ? mentionsIn(text, anyOf(terms, 'i')) : keywordDefinitions(text);
    const best = guesses.filter(({ defines }) => defines > 0).sort((a, b) => b.defines - a.defines);
    return [...new Map(best.reverse().map((guess) => [guess.name, guess])).values()]
      .reverse()
      .map(({ name, at }) => ({ path, name, exported: false, parsed: false, at: () => at }));
  }
  const exports = new Map([...outline.exports.values()].map((entry) => [entry.local, entry]));
  const listed = [...outline.declarations].flatMap(([name, declaration]): Defined[] => {
    if (declaration.imported || !/^\S+$/.test(name)) return [];
    const common = { path, exported: exports.has(name), hidden: exports.get(name)?.hidden, parsed: true };
    const members = [...declaration.shape().members.keys()].map((member) => member.replace(/^.* /, ''));
    return [
      // A file that only adds members to a type does not define it.
      ...(exports.get(name)?.adds ? [] : [{ ...common, name, at: () => offsetOf(text, declaration, name, false) }]),
      ...[...new Set(members)]
        .filter((member) => /^[\p{L}$_]/u.test(member) && declaration.source.includes(member))
        .map((member) => ({
          ...common,
          name: member,
          owner: name,
          at: () => offsetOf(text, declaration, member, true),
        })),
    ];
  });
  // An outline is about what other files can use, so it may leave out a private method.
  const names = new Set(listed.map(({ name }) => name));
  const unlisted = methodDefinitions(text).flatMap(({ name, at }): Defined[] => {
    if (names.has(name)) return [];
    names.add(name);
    const rest = text.slice(at, text.indexOf('\n', at) >>> 0);
    const [owner] = [...outline.declarations].find(([, { source }]) => source.includes(rest)) ?? [];
    return owner ? [{ path, name, owner, exported: false, parsed: false, at: () => at }] : [];
  });
  return [...listed, ...unlisted];
}

/** The line at an offset and those that its open brackets carry it on to, as one line. */
export function headAt(text: string, at: number): { line: number; text: string } {
  const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
  let head = '';
  for (const line of text.slice(start, start + 1000).split('\n', MAX_HEAD_LINES)) {
    head += `${line.trim()} `;
    if (head.split('(').length <= head.split(')').length || /\{ $/.test(head)) break;
  }
  return { line: lineAt(text, at), text: head.replace(/(?<=\() |,? (?=\))|\s*\{? $/g, '') };
}
