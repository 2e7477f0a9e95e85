import { posix } from 'node:path';
import { remembered } from '../../base/memo.ts';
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
  /** In C and C++, the lines of the prototype or the body that goes with what is sought. */
  counterparts: number[];
}

const MAX_RIVALS = 30;
const NEAR_CHARS = 600;
const IMPORT =
  /^[ \t]*(?:(?:import|export) ([^;'"]{1,2000}?) from ['"]([^'"\n]+)|from ([\w.]+) import (\([^()]*\)|.*)|(?:import|use) (?:static )?([\w.\\]+)[.\\](\w+);?\r?$)/gm;

/** The import of a file that has a name in it, and whether the file then knows it by that name. */
function importOf(text: string, name: string): { from: string; isBound: boolean } | undefined {
  for (const [, names, specifier, pythonModule, pythonNames, space, last] of text.matchAll(IMPORT)) {
    const words = (names ?? pythonNames ?? last ?? '').split(/[^\w$]+/);
    const at = words.lastIndexOf(name);
    if (at !== -1) return { from: specifier ?? pythonModule ?? space ?? '', isBound: words[at + 1] !== 'as' };
  }
  return undefined;
}

const lastPart = (specifier: string): string => specifier.replace(/\.(vue|[jt]sx?)$/, '').replace(/.*[/\\]/, '');

/** An import may mean the file if it is relative or an alias, or if it ends with the name of the file or of a folder of it. */
const mayMean = (specifier: string, path: string): boolean =>
  /^([.~#$]|@\/|@\w+$)/.test(specifier) || shareWord(wordsOf(lastPart(specifier).replace(/.*\./, '')), path);

/** Whether an import spells out the end of the file's path. */
function spells(specifier: string, user: string, path: string): boolean {
  const module = path.replace(/(\/(index|__init__))?\.\w+$/, '');
  const given = specifier.includes('/') ? specifier.replace(/\.(vue|[jt]sx?)$/, '') : specifier.replace(/[.\\]+/g, '/');
  if (given.startsWith('.')) return posix.join(posix.dirname(user), given) === module;
  return `/${module}`.toLowerCase().endsWith(`/${given.replace(/^[@~#$]?\//, '')}`.toLowerCase());
}

/** A variable, a parameter or a key of the same name, which the bare name then means. */
function binds({ lead, trail, receiver, inString }: Occurrence, name: string): boolean {
  if (receiver !== undefined || inString) return false;
  return (
    /\b(const|let|var|val|for|as|function|def) $|\bdo \|[\w, ]*$/.test(lead) ||
    /(\b(def|function|func?|fn) [\w.?!]+ ?|\binit|->)\(([^()]*, ?)?(_ )?$/.test(lead) ||
    (/(^\s*|[(,] ?)([A-Z][\w<>?[\]]*|int|bool|string|auto)[ *&]+$/.test(lead) && /^( =|[,);])/.test(trail)) ||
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

const HEIR =
  /^(?:[ \t]*(?:\w+ ){0,4}(?:class|struct|interface) (?:\w+::)*(\w+)|[ \t]+(?:include|extend|prepend|use))\b(.*)/gm;

/** Whether a class of the file, or the one that is named, has this one as its base or mixes it in. An interface has no code to give. */
const inherits = (text: string, base: string, heir?: string): boolean =>
  [...text.matchAll(HEIR)].some(
    ([, named = heir, rest = '']) =>
      (!heir || named === heir) &&
      rest
        .replace(/ implements .*/, '')
        .split(/\W+/)
        .includes(base),
  );

type Test = (occurrence: Occurrence) => boolean;

/** In these languages a member is never reached by its bare name, nor a top-level name through a value. */
const hasExplicitSelf = (family: string): boolean => /^(js|py|php|go|rs)$/.test(family);

/** For a function, a type or a constant. Where another has its name, the file must say which it means. */
function topLevelTest(sought: DefinedName, file: Mentioner, rivals: NameDefinition[]): Test | null {
  const { name, path } = sought;
  const { from } = importOf(file.text, name) ?? {};
  const isSure = file.path === path || (from !== undefined && spells(from, file.path, path));
  if (!isSure && from !== undefined && !mayMean(from, path)) return null;
  const isAkin = file.family === familyOf(path);
  const isQualified = ({ receiver }: Occurrence): boolean => receiver === moduleName(path);
  const isShadowed =
    file.definitions.some(({ owner }) => !owner || !hasExplicitSelf(file.family)) ||
    file.occurrences.some((found) => binds(found, name));
  if (!isSure && rivals.some(({ owner }) => !owner))
    return rivals.some((rival) => moduleName(rival.path) === moduleName(path)) ? null : isQualified;
  if (isShadowed) return isQualified;
  const isMember = ({ receiver, inString }: Occurrence): boolean =>
    isAkin &&
    !inString &&
    receiver !== undefined &&
    hasExplicitSelf(file.family) &&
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
  const needsNoImport = !languageOf(path) || isComponent(file.path);
  return (found) =>
    isQualified(found) ||
    (found.receiver === undefined &&
      !found.inString &&
      !isKey(found) &&
      (isSure || from !== undefined || (needsNoImport && found.trail.startsWith('('))));
}

/** Whether a name is a key between braces that are declared to have this type, or an attribute of the component whose props that is. */
function isKeyOf(owner: string, text: string, { at, lead, trail, receiver }: Occurrence): boolean {
  if (receiver !== undefined) return false;
  const [before, after] = [text.slice(Math.max(0, at - NEAR_CHARS), at), text.slice(at, at + NEAR_CHARS)];
  const tag = trail.startsWith('=') ? /<(\w+)\s[^<]*$/.exec(before)?.[1] : undefined;
  const types = /(^|[{,])\s*$/.test(lead) ? [/^[^{}]*\}: (\w+)/.exec(after), /: (\w+) = \{[^{}]*$/.exec(before)] : [];
  return `${tag}Props` === owner || types.some((type) => type?.[1] === owner);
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
  const others = rivals
    .slice(0, MAX_RIVALS)
    .flatMap(ownerWords)
    .filter((word) => !words.includes(word));
  const isHome = file.path === path || inherits(file.text, sought.owner ?? '');
  const isNear = shareWord(words, file.path) && !shareWord(others, file.path);
  const isTelling = isDistinctive(name) || name.startsWith('@');
  const ownersCall = new RegExp(`\\b${sought.owner?.replaceAll('$', '')}[.(]`);
  const isImplicit = !hasExplicitSelf(file.family);
  return (found) => {
    const { receiver, lead, inString } = found;
    // A route names an action so: `"tags#index"`, `'Tags@index'` or `[Tags::class, 'index']`.
    const [, routed] = inString ? (/(\w+)(?:[#@]|::class, ?['"])$/.exec(lead) ?? []) : [];
    if (routed)
      return (
        wordsOf(sought.owner ?? '')
          .join()
          .replace(/,controller$/, '') ===
        wordsOf(routed)
          .join()
          .replace(/,controller$/, '')
      );
    if (file.family === 'js' && isKeyOf(sought.owner ?? '', file.text, found)) return true;
    const isArgument = receiver === undefined && /^(:(?!:)|=(?!=))/.test(found.trail);
    if (isArgument && !inString && ownersCall.test(lead)) return true;
    if (!isKept(found) || (inString && !isTelling)) return false;
    if (receiver && shareWord(words, receiver)) return !shareWord(others, receiver);
    if (name.startsWith('@')) return isHome || (isNear && file.family === 'template');
    if (isOwn(found) && isHome) return receiver !== undefined || (isImplicit && !/^:(?!:)/.test(found.trail));
    if (receiver === undefined) return isTelling && ownersCall.test(lead);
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
  const definitions = files.flatMap((file) => file.definitions).filter((found) => !found.hidden || found.path === path);
  const rivalsIn = remembered((family) =>
    definitions.filter((found) => [familyOf(path), family].includes(familyOf(found.path))),
  );
  // Its users now get it from an import, a base class, or another part of the same class.
  const isSupplied = owner
    ? definitions.some(
        (found) =>
          found.owner &&
          familyOf(found.path) === familyOf(path) &&
          (found.owner === owner
            ? found.path === path || /\.(cs|swift|go|rs|[ch]\w*)$/.test(path)
            : inherits(homeText, found.owner, owner)),
      )
    : importOf(homeText, name)?.isBound || definitions.some((found) => found.path === path && !found.owner);
  if (isSupplied) return { places: [], doubtful: 0 };
  const lines = files.map((file) => {
    const rivals = rivalsIn(file.family);
    // Ruby finds a constant of a module from anywhere inside that module.
    const isNested = familyOf(path) === 'rb' && /^[A-Z]/.test(name) && rivals.length === 0;
    const test = (owner && !isNested ? memberTest : topLevelTest)(sought, file, rivals);
    const defining = new Set(file.definitions.map(({ line }) => line));
    const open = file.occurrences.filter(
      (found) =>
        (!defining.has(found.line) || isKeyOf(owner ?? '', file.text, found)) &&
        !isDefinition(found, name, file.family),
    );
    return {
      file,
      open: open.length,
      kept: new Set([...file.counterparts, ...(test ? open.filter(test).map(({ line }) => line) : [])]),
    };
  });
  return {
    places: lines.flatMap(({ file, kept }) => [...kept].map((line) => ({ path: file.path, line }))),
    doubtful: lines.filter(({ open, kept }) => open > 0 && kept.size === 0).length,
  };
}
