import { lazy } from '../../base/memo.ts';
import type { Project } from '../../base/repo/project.ts';
import { count, listed } from '../../base/text/printable.ts';
import type { Break } from '../graph/break.ts';
import { type Overlay, worktreeAt } from '../graph/worktree.ts';
import { type DefinedName, definitionsIn } from './definitions.ts';
import { likelyUses } from './likely-uses.ts';
import type { Mentioner } from './mentions.ts';
import { occurrencesIn, spellingsOf } from './occurrences.ts';
import { scanWorktree, searchClock } from './scan.ts';
import { isLookup } from './string-uses.ts';
import { familyOf, isCode, lex } from './text-kind.ts';
import { isFromDependency } from './top-level-uses.ts';
import { isDistinctive } from './words.ts';

const MAX_NAMES = 100;
/** The files that are read closely: for one name, and for all of them together. */
const MAX_FILES = { each: 300, all: 3000 };
/** For each name. */
const MAX_PLACES = 100;

/** What a search of the text found of some names. */
export interface NameSearch {
  /** All are approximate. */
  places: Break[];
  /** Where the search stopped short. */
  stopped: string[];
  /** The names that also stand in places which seem to mean something else. */
  unsure: string[];
  /** The names that may be used in files with no listed place. */
  undecided: { symbol: string; paths: string[] }[];
}

/** What a search leaves open, to be said wherever its places are. */
export const gapsOf = ({ stopped, undecided }: Pick<NameSearch, 'stopped' | 'undecided'>): string[] => [
  ...stopped,
  ...undecided.map(
    ({ symbol, paths }) => `uses of ${symbol}: gate cannot tell what the name means in ${listed(paths)}`,
  ),
];

export const symbolOf = ({ name, owner }: DefinedName): string => (owner ? `${owner}.${name}` : name);

interface SearchOptions {
  /** The names are still defined, and their own definitions are to be passed over. */
  present?: boolean;
  /** Whether a file's code is known already, so that only the strings which look the name up are of interest. */
  skips?(name: DefinedName, path: string): boolean;
}

/** Searches the worktree's text, with an overlay on it, for the uses of some names. */
export function searchNames(
  project: Project,
  overlay: Overlay,
  names: DefinedName[],
  { present, skips }: SearchOptions = {},
): NameSearch {
  const ranked = names.toSorted((a, b) => Number(isDistinctive(b.name)) - Number(isDistinctive(a.name)));
  const searches = ranked.slice(0, MAX_NAMES).map((sought) => ({
    sought,
    spellings: spellingsOf(sought),
    files: [] as Mentioner[],
    isCut: false,
    isLookedUpAtHome: false,
  }));
  const mostFiles = Math.min(MAX_FILES.each, Math.floor(MAX_FILES.all / searches.length));
  const { read: readOrNull } = worktreeAt(project.root, overlay);
  const read = (path: string): string => readOrNull(path) ?? '';
  const visit = (path: string, family: string, text: string): void => {
    const lexed = lazy(() => lex(path, family, text));
    const defined = lazy(() => (isCode(family) ? definitionsIn(path, family, lexed()) : []));
    for (const search of searches) {
      const { sought, spellings, files } = search;
      if (search.isCut || (sought.hidden && path !== sought.path)) continue;
      if (!spellings.some((spelling) => text.includes(spelling))) continue;
      const occurrences = occurrencesIn(lexed(), spellings, family);
      if (occurrences.length === 0) continue;
      const isOthers = family === 'js' && !sought.owner && path !== sought.path;
      if (isOthers && isFromDependency(path, text, sought.name, read)) continue;
      const all = defined().filter(({ name }) => name === sought.name);
      const paired = all.filter(({ owner, bodiless }) => owner === sought.owner && !bodiless !== !sought.bodiless);
      const own = present && path === sought.path ? all.filter(({ owner }) => owner === sought.owner) : [];
      search.isCut = files.length === mostFiles;
      const isKnown = skips?.(sought, path);
      const open = occurrences.filter((found) =>
        isKnown ? isLookup(found, family, lexed().uncommented) : !own.some(({ line }) => line === found.line),
      );
      // A file is not its own dependent.
      const isAtHome = isKnown && present && path === sought.path;
      if (isAtHome) search.isLookedUpAtHome = open.length > 0;
      files.push({
        path,
        family,
        text: lexed().uncommented,
        occurrences: isAtHome ? [] : open,
        definitions: all.filter((found) => !own.includes(found) && !paired.includes(found)),
        starts: defined().flatMap(({ name, line }) => (name.startsWith('@') ? [] : line)),
        counterparts: paired.filter((found) => !own.includes(found)).map(({ line }) => line),
      });
    }
  };
  const origins = [...new Set(searches.map(({ sought }) => sought.path))];
  const open = searches.filter(({ sought }) => !sought.hidden).map(({ sought }) => sought.name);
  const short = open.length > 0 ? scanWorktree(project, overlay, origins, visit) : undefined;
  for (const path of open.length > 0 ? [] : origins) visit(path, familyOf(path) ?? '', read(path));

  const found: NameSearch = {
    places: [],
    stopped: short ? [`uses of ${listed(open)}: ${short}`] : [],
    unsure: [],
    undecided: [],
  };
  const isLate = searchClock();
  for (const { sought, files, isCut, isLookedUpAtHome } of searches) {
    const symbol = symbolOf(sought);
    if (isLookedUpAtHome) found.unsure.push(`uses of ${symbol}: a string in its own file names it`);
    const { places, undecided, others } = likelyUses(sought, files, read(sought.path), isLate, present);
    found.places.push(...places.slice(0, MAX_PLACES).map((place) => ({ ...place, symbol, approximate: true })));
    if (isCut || places.length > MAX_PLACES) {
      const limit = isCut ? `${mostFiles} files` : `${MAX_PLACES} places`;
      found.stopped.push(`uses of ${symbol}: the name is so common that the search stopped after ${limit}`);
    } else if (undecided.length > 0) found.undecided.push({ symbol, paths: undecided });
    else if (others > 0)
      found.unsure.push(
        `uses of ${symbol}: the name also stands in ${count(others, 'file')} where it seems to mean something else`,
      );
  }
  const rest = ranked.slice(MAX_NAMES).map(symbolOf);
  if (rest.length > 0) found.stopped.push(`uses of ${listed(rest)}: the search stopped after ${MAX_NAMES} names`);
  return found;
}
