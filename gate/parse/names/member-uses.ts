import type { DefinedName, NameDefinition } from './definitions.ts';
import { binds, hasExplicitSelf, inherits, type Meaning, type Mentioner } from './mentions.ts';
import type { Occurrence } from './occurrences.ts';
import { isArgument, typeHints } from './receivers.ts';
import { isController, routeMeaning } from './routes.ts';
import { familyOf } from './text-kind.ts';
import { isDistinctive, likeness, ownerWords, wordsOf } from './words.ts';

const MAX_RIVALS = 100;
const NEAR_CHARS = 600;

/** Whether a name is a key between braces that are declared to have this type, or an attribute of the component whose props that is. */
export function isKeyOf(owner: string, text: string, { at, lead, trail, receiver }: Occurrence): boolean {
  if (receiver !== undefined) return false;
  const [before, after] = [text.slice(Math.max(0, at - NEAR_CHARS), at), text.slice(at, at + NEAR_CHARS)];
  const tag = trail.startsWith('=') ? /<(\w+)\s[^<]*$/.exec(before)?.[1] : undefined;
  const types = /(^|[{,])\s*$/.test(lead) ? [/^[^{}]*\}: (\w+)/.exec(after), /: (\w+) = \{[^{}]*$/.exec(before)] : [];
  return `${tag}Props` === owner || types.some((type) => type?.[1] === owner);
}

const isOnSelf = ({ receiver }: Occurrence): boolean => /^\$?(self|this|cls|static)$/.test(receiver ?? '');

/** Whether a variable hides the member. One is taken to last until the file's next definition. */
function hiddenIn({ occurrences, starts }: Mentioner, name: string): (found: Occurrence) => boolean {
  const scopes = occurrences
    .filter((found) => binds(found, name))
    .map(({ line }) => ({ from: line, to: starts.find((start) => start > line) ?? Infinity }));
  return ({ line, lead }) => !lead.endsWith(':') && scopes.some(({ from, to }) => from <= line && line < to);
}

/** Unless a member's name alone tells it from all others, the code around it must point to its owner. */
export function memberMeaning(
  sought: DefinedName,
  file: Mentioner,
  rivals: NameDefinition[],
): (found: Occurrence) => Meaning {
  const { name, path, owner = '' } = sought;
  // A script's type describes such a file, which does not use it.
  if (file.family === 'data' && familyOf(path) === 'js') return () => 'other';
  const isHidden = hiddenIn(file, name);
  const isFilesOwn = (found: Occurrence): boolean =>
    found.receiver === undefined
      ? file.definitions.length > 0 || isHidden(found)
      : file.definitions.length > 0 && isOnSelf(found);
  if (isDistinctive(name) && rivals.length === 0) return (found) => (isFilesOwn(found) ? 'other' : 'sought');

  const words = ownerWords(sought);
  const rivalWords = rivals.slice(0, MAX_RIVALS).map(ownerWords);
  /** Whose member it is, by the first of these names that is like that of a type which has it. */
  const meaningBy = (hints: string[]): Meaning => {
    for (const hint of hints.map(wordsOf)) {
      const [own, best] = [likeness(words, hint), Math.max(0, ...rivalWords.map((other) => likeness(other, hint)))];
      if (own > 0 || best > 0) return own >= best ? 'sought' : 'other';
    }
    return 'unknown';
  };
  const isHome = file.path === path || inherits(file.text, owner);
  // Its views and tests are named after it, or are in a folder that is.
  const parts = file.path
    .replace(/\.[^/]*$/, '')
    .split('/')
    .reverse();
  const isNear = meaningBy(isController(owner) ? parts.map((part) => `${part} controller`) : parts) === 'sought';
  const isNamedAfter = isNear && words.every((word) => wordsOf(file.path).includes(word));
  const isTelling = isDistinctive(name) || name.startsWith('@');
  const isAkin = file.family === familyOf(path) || file.family === 'template';
  // As `cart.html` is for `cart.ts`, and `Cart.razor` for `Cart.razor.cs`.
  const isOwnTemplate = file.family === 'template' && path.startsWith(file.path.replace(/\w+$/, ''));
  const isImplicit = !hasExplicitSelf(file.family);

  return (found) => {
    const { receiver, trail, inString } = found;
    const routed = routeMeaning(sought, found);
    if (routed) return routed;
    if (file.family === 'js' && isKeyOf(owner, file.text, found)) return 'sought';
    const isPassed = isArgument(found);
    const hinted = isPassed || receiver !== undefined ? meaningBy(typeHints(file.text, found)) : 'unknown';
    if (isPassed && hinted !== 'unknown') return hinted;
    if (isFilesOwn(found) || (inString && !isTelling)) return 'other';
    if (name.startsWith('@'))
      return isHome || (isNear && file.family === 'template')
        ? 'sought'
        : file.family === 'template'
          ? 'unknown'
          : 'other';
    // Other files reach an action by its route.
    if (isController(owner) && !isTelling && !isHome && hinted === 'unknown') return 'other';
    if (isOnSelf(found)) return isHome ? 'sought' : 'unknown';
    if (receiver === undefined) {
      if (isHome && isImplicit && !/^:(?!:)/.test(trail)) return 'sought';
      if (isOwnTemplate && /\{\{[^{}]*$|="[^"]*$|@$/.test(found.lead)) return 'sought';
      return isAkin && (isPassed || isImplicit || isTelling) ? 'unknown' : 'other';
    }
    if (hinted !== 'unknown') return hinted;
    if ((isNear || isHome) && (isTelling || rivals.length === 0)) return 'sought';
    // A variable of a letter or two says nothing against its place.
    if (isNamedAfter && /^(\w\w?|subject|sut)$/.test(receiver)) return 'sought';
    return isAkin || isTelling ? 'unknown' : 'other';
  };
}
