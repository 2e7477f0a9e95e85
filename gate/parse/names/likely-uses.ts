import { isComponent } from '../../base/repo/file-kind.ts';
import { languageOf } from '../languages/index.ts';
import { readLine } from './defining-lines.ts';
import type { DefinedName, NameDefinition } from './definitions.ts';
import type { Occurrence } from './occurrences.ts';
import { familyOf, isCode } from './text-kind.ts';
import { isDistinctive, moduleName, ownerWords, shareWord, wordsOf } from './words.ts';

/** A file in which a name stands. */
export interface Mentioner {
  path: string;
  family: string;
  /** Without comments. */
  text: string;
  occurrences: Occurrence[];
  /** Its own definitions of that name. */
  definitions: NameDefinition[];
}

const IMPORT =
  /^[ \t]*(?:(?:import|export) ([^;'"]{1,2000}?) from ['"]([^'"\n]+)|from ([\w.]+) import (\([^()]*\)|.*)|(?:import|use) (?:static )?([\w.\\]+)[.\\](\w+);?\r?$)/gm;

/** The module from which a file imports a name, if it does. */
function importedFrom({ text }: Mentioner, name: string): string | undefined {
  for (const [, names, specifier, pythonModule, pythonNames, space, last] of text.matchAll(IMPORT))
    if ((names ?? pythonNames ?? last)?.split(/[^\w$]+/).includes(name)) return specifier ?? pythonModule ?? space;
  return undefined;
}

/** An import may mean the file if it is relative or an alias, or if it ends with the name of the file or of a folder of it. */
function mayMean(specifier: string, path: string): boolean {
  const last = wordsOf(specifier.replace(/\.(vue|[jt]sx?)$/, '').replace(/.*[/.\\]/, ''));
  return /^([.~#$]|@\/|@\w+$)/.test(specifier) || shareWord(last, path);
}

/** A variable, a parameter or a key of the same name, which the bare name then means. */
function binds({ lead, trail, receiver, inString }: Occurrence, name: string): boolean {
  if (receiver !== undefined || inString) return false;
  return (
    /\b(const|let|var|val|for|as|function|def) $|\bdo \|[\w, ]*$/.test(lead) ||
    /\b(def|function|func?|fn) [\w.?!]+ ?\(([^()]*, ?)?$/.test(lead) ||
    (/^\s*$/.test(lead) && /^ :?= /.test(trail) && !/^[A-Z]/.test(name))
  );
}

const isDefinition = ({ lead, trail }: Occurrence, name: string, family: string): boolean =>
  isCode(family) &&
  /\b(def|function|func?|fn) (self\.)?$/.test(lead) &&
  readLine(`${lead}${name}${trail}`.trim(), family).names.includes(name);

/** Words before and after make it part of a sentence. */
const isInSentence = ({ lead, trail }: Occurrence): boolean =>
  /(^\s*|>|[a-z] )$/.test(lead) &&
  /^( [a-zA-Z]+\b(?! ?[=(:;,)])|<\/|[.!?]?\s*$)/.test(trail) &&
  !/\b(new|extends|implements) $/.test(lead);

/** Whether a class of the file names this one as its base, or mixes it in. */
const inherits = (text: string, base: string): boolean =>
  text.match(/^[ \t]*(?:(?:\w+ ){0,4}(?:class|struct|interface) \w+|include|extend|prepend|use)\b.*/gm)?.some((line) =>
    line
      .replace(/.*?(class|struct|interface) \w+/, '')
      .split(/\W+/)
      .includes(base),
  ) ?? false;

type Test = (occurrence: Occurrence) => boolean;

/** For a function, a type or a constant that no other definition could be taken for. */
function topLevelTest(sought: DefinedName, file: Mentioner): Test | null {
  const { name, path } = sought;
  const from = importedFrom(file, name);
  if (from !== undefined && !mayMean(from, path)) return null;
  const isAkin = file.family === familyOf(path);
  const isQualified = ({ receiver }: Occurrence): boolean => receiver === moduleName(path);
  if (file.occurrences.some((found) => binds(found, name))) return isQualified;
  // In these languages a top-level name is reached through a module, so `value.name` is something else.
  const isMember = ({ receiver, inString }: Occurrence): boolean =>
    isAkin &&
    !inString &&
    receiver !== undefined &&
    /^(js|py)$/.test(file.family) &&
    !shareWord(wordsOf(path), receiver);
  const isKey = ({ lead, trail }: Occurrence): boolean =>
    isAkin && /(^|[{(,])\s*$/.test(lead) && /^(\??: |=[^=])/.test(trail);
  if (isDistinctive(name)) return (found) => !isMember(found) && !isKey(found);
  if (!isAkin && file.family !== 'template') return isQualified;
  const isMarkup = file.family === 'template' || isComponent(file.path) || file.path.endsWith('x');
  if (/^[A-Z]/.test(name))
    return (found) =>
      !found.inString &&
      !isMember(found) &&
      !isKey(found) &&
      !(isMarkup && isInSentence(found)) &&
      !/['"]$/.test(found.lead);
  // Where imports are not indexed, or are made by a framework, a call may have none.
  const needsNoImport = !languageOf(path) || isComponent(file.path) || file.path === path;
  return (found) =>
    isQualified(found) ||
    (found.receiver === undefined &&
      !found.inString &&
      (from !== undefined || (needsNoImport && found.trail.startsWith('('))));
}

/** For a member. Unless its name alone tells it from all others, the code around it must point to its owner. */
function memberTest(sought: DefinedName, file: Mentioner, rivals: NameDefinition[]): Test {
  const { name, path } = sought;
  const isShadowed = file.definitions.length > 0 || file.occurrences.some((found) => binds(found, name));
  const isOwn = ({ receiver }: Occurrence): boolean =>
    receiver === undefined || /^\$?(self|this|cls|static)$/.test(receiver);
  const isKept = (found: Occurrence): boolean =>
    found.receiver === undefined ? !isShadowed : !isOwn(found) || file.definitions.length === 0;
  if (isDistinctive(name) && rivals.length === 0) return isKept;
  const words = ownerWords(sought);
  const others = rivals.flatMap(ownerWords).filter((word) => !words.includes(word));
  const isHome = file.path === path || inherits(file.text, sought.owner ?? '');
  const isNear = shareWord(words, file.path) && !shareWord(others, file.path);
  const isTelling = isDistinctive(name) || name.startsWith('@');
  // These languages reach a member of their own with no receiver.
  const isImplicit = !/^(js|py|php|go|rs)$/.test(file.family);
  return (found) => {
    const { receiver, lead, inString } = found;
    if (!isKept(found) || (inString && !isTelling)) return false;
    if (receiver && shareWord(words, receiver)) return !shareWord(others, receiver);
    if (name.startsWith('@')) return isHome || (isNear && file.family === 'template');
    if (isOwn(found) && isHome) return receiver !== undefined || (isImplicit && !/^:(?!:)/.test(found.trail));
    if (receiver === undefined)
      return (
        (isTelling || /^[:=]/.test(found.trail)) && new RegExp(`\\b${sought.owner?.replaceAll('$', '')}[.(]`).test(lead)
      );
    return (isTelling || rivals.length === 0) && isNear && !isOwn(found) && !shareWord(others, receiver);
  };
}

/**
 * The lines of each file on which a name probably means this definition. `doubtful` counts the files whose mentions were all
 * put down to something else of the same name.
 */
export function likelyUses(
  sought: DefinedName,
  files: Mentioner[],
  homeText: string,
): { places: { path: string; line: number }[]; doubtful: number } {
  const { name, path, owner } = sought;
  const home = files.find((file) => file.path === path);
  const definitions = files.flatMap((file) => file.definitions).filter((found) => !found.hidden || found.path === path);
  const rivalsFor = (file: Mentioner): NameDefinition[] =>
    definitions.filter((found) => [familyOf(path), file.family].includes(familyOf(found.path)));
  // Its users now get it from an import, a base class, or another part of the same class.
  const isSupplied = owner
    ? definitions.some(
        (found) =>
          found.owner &&
          familyOf(found.path) === familyOf(path) &&
          (found.owner === owner ? !languageOf(path) || found.path === path : inherits(homeText, found.owner)),
      )
    : home && (importedFrom(home, name) !== undefined || home.definitions.some((found) => !found.owner));
  if (isSupplied) return { places: [], doubtful: 0 };
  const lines = files.map((file) => {
    const rivals = rivalsFor(file);
    const isContested = !owner && rivals.some((found) => !found.owner);
    const test = owner
      ? memberTest(sought, file, rivals)
      : isContested || file.definitions.length > 0
        ? null
        : topLevelTest(sought, file);
    const defining = new Set(file.definitions.map(({ line }) => line));
    const open = file.occurrences.filter(
      (found) => !defining.has(found.line) && !isDefinition(found, name, file.family),
    );
    return { file, open: open.length, kept: new Set(test ? open.filter(test).map(({ line }) => line) : []) };
  });
  return {
    places: lines.flatMap(({ file, kept }) => [...kept].map((line) => ({ path: file.path, line }))),
    doubtful: lines.filter(({ open, kept }) => open > 0 && kept.size === 0).length,
  };
}
