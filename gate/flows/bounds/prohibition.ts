import { posix } from 'node:path';
import type { PathMention } from './paths-in-text.ts';

// Which paths a prohibition is about. A wrong forbidden area stops real work, so only plain forms are accepted here.
// The text is a block's wording, in which each path is a run of § and any other code is a run of ¤.

/** The stretch of a block's wording that is looked at, and the paths in it. */
export interface WordingSpan {
  wording: string;
  from: number;
  to: number;
  mentions: PathMention[];
}

const MAX_GAP = 160;
const THING =
  'files?|(?:sub-?)?(?:folders?|director(?:y|ies)|dirs?)|paths?|trees?|contents?|code|outputs?|artifacts?|lock ?files?|packages?|modules?|submodules?|anything|everything';
const MANNER =
  'directly|manually|by hand|yourself|ever|at all|in any way|for any reason|in place|under any circumstances?';
const MADE =
  /\b((auto-?)?generated|autogen|codegen|vendored|compiled|built|build|bundled|synced|translated|third-party|(auto-?)?managed|regenerated|produced|overwritten|derived|automatically \w+ed)\b/i;
/** A folder whose name says that nothing in it is written by hand. */
const MADE_FOLDER = /(^|\/)_*(gen|generated|autogen|dist|vendor|third[_-]party|node_modules)_*(\/|$)/;
const PLAIN_WORD = new RegExp(
  `^(?:${THING}|${MANNER}|the|a|any|all|these|those|this|its|their|following|entire|whole|root|top-level|legacy|lock|located|to|in|into|under|inside|within|below|at|like|such|as|including|matching|or|and|nor|¤+)$`,
  'i',
);
/** Words that make a rule about a part of a path, or about some of its files. */
const PART =
  /\b(existing|applied|already|committed|merged(?! output)|released|shipped|deployed|previous|old(er)?|past|other|non-\w+|unrelated|some|marked|sections?|blocks?|regions?|markers?|fields?|keys?|lines?|entry|entries|versions?|values?|signatures?|names?|order|behaviou?r|logic|structure|public|between|except|excluding|apart from|other than|partly|partially)\b/i;
/** Words that lead to what should be done, or to what a file is made from. */
const ADVICE =
  /\b(edit|modify|change|update|fix|add|create|put|write|use|run|rerun|regenerate|see|read|check|follow|keep|make|go|work|prefer|instead|from|by(?! hand)|via|using|with|sources?|inputs?|templates?|not|that|which|where|is|are|of|for|generators?|reference|guide|command|details)\b/i;
const PERMISSION =
  /\b(without|unless|until|if not|except (?:when|if|with))\b[^,;—–]{0,40}?\b(ask|approv|permission|explicit|instruct|request|told|tell|say|specified|directed|confirm|consent|sign-off|authori[sz]|consult|discuss|review|coordinat|checking (?:in|with|first))\w*/i;
const CONDITION =
  /\b(without|unless|until|except(?! (?:via|through|by)\b)|other than|apart from|excluding|only(?! (?:edit|modify|change|via|through))|while|when|if|during|after|once)\b/i;
const USUAL_SOURCE =
  /(^(apps?|pkg|packages|internal|apis?|docs?|tests?|config|backend|frontend)|(^|\/)(src|lib))[/*]*$/;

/** Words that lead to what a file is made from, or with. */
const ORIGIN = /\b(from|by|via|with|using|of|run|see|edit|(sym)?links? to|mirrors?)\b[^§]{0,30}$/i;

export const isFolder = (path: string): boolean => !/[^/*]\.\w+$/.test(path);
export const isMadeFolder = (path: string): boolean => MADE_FOLDER.test(path);
/** Whether the generated things "in" this path are likely to lie among others that are written by hand. */
const isMixed = (path: string): boolean => USUAL_SOURCE.test(path) || /(^|\/)(README|[A-Z]+\.md$)/.test(path);

export const isListGap = (text: string): boolean => /^([\s,&]|and|or)*$/.test(text);
const withoutAsides = (text: string): string => text.replace(/\([^()]*\)/g, ' ');
const wordsOf = (text: string): string[] =>
  text.replace(/by hand|(contents?|any|all) of/gi, 'any').match(/[\p{L}\d¤§'’-]*[\p{L}\d¤§]/gu) ?? [];

/**
 * Whether the words before a path stand for all of it, as "any files under" does and "the version in" does not.
 * With `anyLabel` they may be any name for it, as at the start of an item.
 */
function namesWhole(lead: string, { path }: PathMention, anyLabel = false): boolean {
  const text = withoutAsides(lead);
  const words = wordsOf(text);
  const goesOn =
    /,\s*[^\s¤,]/.test(text.replace(/,\s*(or|and|like|such as|including)\b/gi, '')) || /([—–]|\s-\s)\W*\w/.test(text);
  // "`.js` files in" picks some of the files.
  const picks = /¤\s+(\w+\s+)?(in|under|inside|within)\b/i.test(text);
  if (lead.length > MAX_GAP || goesOn || picks) return false;
  if (words.every((word) => PLAIN_WORD.test(word))) return true;
  if (words.length > 8 || PART.test(text) || ADVICE.test(text) || text.includes(',')) return false;
  const isWithin = /\b(in|under|inside|within)(\s+the)?\s*$/i.test(text);
  // "The generated files in src/" are only some of those there.
  if (isWithin && isMixed(path)) return false;
  if (MADE.test(text) || /\boutput files?\s*$/i.test(text)) return true;
  // "The fixtures in tests/fixtures/" are what that folder is for.
  const name = posix.basename(path.replace(/[/*]+$/, '')).toLowerCase();
  const isNamesake = words.some(
    (word) => word.length > 2 && !PLAIN_WORD.test(word) && name.startsWith(word.toLowerCase().replace(/s$/, '')),
  );
  // "The user model in models/" is one of them.
  const isAll = isNamesake && new RegExp(`(s|\\b(${THING}))\\s+\\w+(\\s+the)?\\s*$`, 'i').test(text);
  if (isWithin) return isFolder(path) && (isAll || isMadeFolder(path));
  // "Release files (`x`)" and "Vendor code: the `x` folder" give a name, and then the path that has it.
  const [, label = '', after] = /^(.*)(?:[(:|—–]|\s-\s)([^(:|]*)$/s.exec(text) ?? [];
  const isLabel = anyLabel || isNamesake || new RegExp(`\\b(${THING})\\W*$`, 'i').test(label);
  return isLabel && after !== undefined && wordsOf(after).every((word) => PLAIN_WORD.test(word));
}

/** Whether these words join two paths of one list. Things that are not paths may be listed between them. */
function continuesList(gap: string, next: PathMention): boolean {
  const [own = '', ...items] = withoutAsides(gap).split(/,|&|\/|\+|\b(?:and|n?or)\b/i);
  const last = items.pop();
  return (
    last !== undefined &&
    new RegExp(`^([\\s)]|${THING})*$`, 'i').test(own) &&
    items.every((item) => wordsOf(item).length <= 3 && !ADVICE.test(item)) &&
    !/[:—–|]/.test(last) &&
    namesWhole(last, next)
  );
}

/** The list of paths that starts with the span's first. Paths in its asides are no part of it. */
function firstList({ wording, mentions }: WordingSpan): PathMention[] {
  const list = mentions.slice(0, 1);
  for (const next of mentions.slice(1)) {
    const gap = wording.slice(list.at(-1)?.end, next.start);
    if (gap.length > 2 * MAX_GAP) break;
    if (/\([^)]*$/.test(gap)) continue;
    if (!continuesList(gap, next)) break;
    list.push(next);
  }
  return list;
}

/** Whether the words after a path leave the rule as it is. Needing permission does, and "when testing" does not. */
function endsPlainly(tail: string): boolean {
  const [clause = ''] = tail
    .replace(PERMISSION, '—')
    .split(
      /[—–:|]|\s--?\s|\b(?:because|since|as|they|it)\b|(?:[,(]\s*|\band\s+)(?:run|use|edit|update|change|regenerate|always|never|do not|only work)\b/i,
    );
  const rest = withoutAsides(clause).replace(new RegExp(`^(\\s|(?:${THING}|${MANNER})\\b)*`, 'i'), '');
  const [aside = ''] = /^\s*\([^()]*/.exec(tail) ?? [];
  const isPart = PART.test(aside) && !MADE.test(aside);
  const own = clause.replace(/\([^()]*\b(only|when|if|after)\b[^()]*\)/gi, (one) => (MADE.test(one) ? '' : one));
  // "`x` or the CI to make a check pass" forbids one reason for editing.
  const hasPurpose = /^[^)]*\bor\b[^,]*\bto\s+(?!the\b|an?\b|git\b)[a-z]/.test(rest);
  const goesOn = !/^($|[^\p{L}\d'’§¤]|(or|and|nor|etc|except)\b)/iu.test(rest);
  return !goesOn && !hasPurpose && !CONDITION.test(own) && !isPart;
}

/** The paths that follow "never edit", if it plainly forbids the whole of each. */
export function objectsOf(span: WordingSpan, anyLabel = false): PathMention[] {
  const { wording, from, to } = span;
  const list = firstList(span);
  const [first, last] = [list[0], list.at(-1)];
  if (!first || !last) return [];
  const lead = wording.slice(from, first.start);
  // "Never edit secrets, CI or `x`" lists other things first.
  const isListed = /\bor\b[^,]*$/.test(lead) && !new RegExp(MANNER, 'i').test(lead) && !ADVICE.test(lead);
  const isWhole = namesWhole(lead, first, anyLabel) || (isListed && continuesList(`,${lead}`, first));
  const tail = wording.slice(last.end, Math.min(to, last.end + 2 * MAX_GAP));
  // "The `schema.prisma` output" is what is made from that file.
  const isInput = !isFolder(last.path) && /^\s*(outputs?|artifacts?)\b/i.test(tail);
  return isWhole && !isInput && endsPlainly(tail) ? list : [];
}

/** The paths that an item starts with, where the list as a whole is forbidden. */
export function listedIn(span: WordingSpan): PathMention[] {
  const list = objectsOf(span, true);
  const rest = span.wording.slice(list.at(-1)?.end, span.to);
  // An arrow may lead from a source to its output.
  const isSource = /^\s*(→|-+>|=>)\s*§|^\W*(the )?(source|input|edit|safe|ok)\b|\bgenerates\b/i.test(rest);
  return isSource || PART.test(MADE.test(rest) ? (/^\W*\w+/.exec(rest)?.[0] ?? '') : rest) ? [] : list;
}

/** The paths that a closing "do not edit" or "is read-only" speaks of. The span ends where those words start. */
export function subjectsOf(span: WordingSpan): PathMention[] {
  const { wording, from, to, mentions } = span;
  const list = firstList(span);
  const [first, last] = [list[0], list.at(-1)];
  if (!first || !last) return [];
  const [lead, rest] = [wording.slice(from, first.start), wording.slice(last.end, to)];
  const isWhole = namesWhole(lead.replace(/^\W*treat\b|\b(is|are) (?=(located )?(in|under|at)\b)/i, ''), first, true);
  // Any other path must be what the first is made from, or it may be the one that is meant.
  const isOrigin = ({ start }: PathMention): boolean => {
    const gap = wording.slice(Math.max(last.end, start - 40), start);
    return ORIGIN.test(gap) || /§[\s,]*(and|or|\+)?\s*$/.test(gap);
  };
  // In "`gen.sh` writes the client. Do not edit it", the rule is about the client. A file may hold more than is named.
  const holdsOneThing = isFolder(last.path) && !isMixed(last.path) && /^((?!\band\b)[^,.;])*\W*(and\s*)?$/.test(rest);
  const isDescribed = new RegExp(
    `^(\\s|(?:${THING})\\b)*($|[^\\p{L}\\s]|(is|are|was|were|gets?|should|must|and|as)\\b|(contain|hold|store)s? ${holdsOneThing ? '' : '(only )?(auto-?)?(generated|vendored)'})`,
    'iu',
  ).test(rest);
  // In "`config/`: the CRDs here are generated", it is about the CRDs.
  const hasOwnSubject = new RegExp(
    `\\b(?!(?:${THING}|it|they|this|these|those|which|that|and|all|both|edits|changes)\\b)\\w+\\s+(is|are)\\b`,
    'i',
  ).test(rest);
  const isAboutMore =
    !isDescribed ||
    hasOwnSubject ||
    /\b((re)?generates|produces|builds|compiles|writes|emits|creates|includes|defines|marked|source of truth|canonical source|used to)\b|(→|->)\s*[§¤]/i.test(
      rest,
    );
  const others = mentions.filter(({ start }) => start > last.start);
  // After "generated types", the rest only says what is in them.
  const [named = rest] = /^\W*(?:auto-?)?generated(?:\s+\w+){0,2}/i.exec(rest) ?? [];
  const isPart =
    PART.test(named.replace(/\b(from|by|via|on)\b.*/i, '')) || /\b(except|part(ial)?ly|markers?)\b/i.test(rest);
  return isWhole && !isAboutMore && !isPart && others.every(isOrigin) ? list : [];
}

const PRODUCT =
  '(?:(?:auto-?|re)?generated|compiled|emitted|vendored|(?:build|built|compiler|bundled)(?=\\s+(?:outputs?|artifacts?|assets|bundles?)\\b))';
const LIES = '(?:located|stored|kept|placed|written|lives?|lands?|go(?:es)?|resolves?|resides?|sits?|ends? up)';
/** "Generated types live in", "is compiled to" and "regenerates", each just before a path. */
const LEADS_TO_PRODUCT = new RegExp(
  `\\b(?:${[
    `${PRODUCT}(?:\\s+(?!\\w+ed\\b)[\\w/-]+){0,3}?(?:\\s+(?:is|are))?\\s+(?:${LIES}\\s+(?:in)?to|(?:${LIES}\\s+)?(?:in|under|at))`,
    `(?:${PRODUCT}|built|written|output|compiles|builds)(?:\\s+\\w+ly)?\\s+(?:in)?to`,
    `${PRODUCT}(?:(?:\\s+(?:${THING}))+\\s+(?:includes?|are))?`,
    '(?:auto-?|re)?generates?|produces|emits',
  ].join('|')})(?:\\s+the)?\\s+$`,
  'i',
);
/** "Is generated" and "(build output", each just after a path. */
const CALLS_PRODUCT = new RegExp(
  `^[\\s)]*(?:(?:${THING})\\s+)?(?:(?:is|are)\\s+(?:\\w+ly\\s+|all\\s+|the\\s+)?(?:${PRODUCT}|produced)\\b(?!\\s+(?:in)?to\\b)(?<!compiled)|\\((?![^()]*\\b(?:not|partly|partially)\\b[^()]*generated)[\\w/ -]{0,20}?(?:\\b|auto)generated\\b)`,
  'i',
);

const NAMED_AS_PRODUCT = /(^|\/)_*(generated|dist)_*[/*]*$|\.(gen|generated)\.[a-z]+$/;
/** Words that leave a file to people once it is made. */
const HANDED_OVER = /\b(once|first|initially|scaffold\w*|then|safe|freely|can|may|except)\b/i;

/** Those of a list of paths that a tool makes, by the words of its clause before it and after it. */
function madeAmong(list: PathMention[], lead: string, tail: string): PathMention[] {
  const [own = ''] = tail.split(/[.;]|\b(?:from|by|via|on)\b/i);
  const isOrigin = ORIGIN.test(lead.replace(/.*(?=\b(re)?generates?\b)/i, ''));
  if (isOrigin || PART.test(`${lead} ${own}`) || HANDED_OVER.test(`${lead} ${tail}`)) return [];
  const isPlace = /\b(in|into|to|under|at)\s+$/.test(lead);
  const whole = list.filter(({ path }) => !isPlace || !isMixed(path));
  if (LEADS_TO_PRODUCT.test(lead) && /^\s*($|[^\w\s]|(after|with|and|files|folder|director))/.test(own)) return whole;
  const [said] = CALLS_PRODUCT.exec(tail) ?? [];
  if (said === undefined) return list.filter(({ path }) => NAMED_AS_PRODUCT.test(path));
  // In "Edit `a`, and `b` is generated", only the last is spoken of.
  const named = /\bare\b/.test(said) ? whole : whole.filter((one) => one === list.at(-1));
  return named.filter((one) => namesWhole(lead, one) || (isPlace && said.includes('(')));
}

/** The paths of which a span says that a tool makes them. */
export function productsIn({ wording, from, to, mentions }: WordingSpan): PathMention[] {
  const lists: PathMention[][] = [];
  for (const mention of mentions) {
    const last = lists.at(-1)?.at(-1);
    if (last && isListGap(wording.slice(last.end, mention.start))) lists.at(-1)?.push(mention);
    else lists.push([mention]);
  }
  return lists.flatMap((list, at) => {
    const [start, end] = [list[0]?.start ?? from, list.at(-1)?.end ?? to];
    const gap = wording.slice(Math.max(lists[at - 1]?.at(-1)?.end ?? from, start - MAX_GAP), start);
    const lead = gap.split(/[.;:,|—–]|\s-\s|\b(?:and|but|while)\b/).at(-1) ?? '';
    return madeAmong(list, lead, wording.slice(end, Math.min(to, end + MAX_GAP)));
  });
}

/** The path that "that file" or "that folder" points back to, if only one could be meant. `after` follows the prohibition. */
export function referentOf({ wording, mentions }: WordingSpan, after: string): PathMention[] {
  const [found, kind] = /^\s*(?:(?:any )?files? (?:in|under) )?that (file|folder|directory)\b/i.exec(after) ?? [];
  const named = mentions.filter(
    ({ start }) => !/\b(from|by|via|with|using|run|see)\s*$/i.test(wording.slice(Math.max(0, start - 10), start)),
  );
  const fits = named.length === 1 && /\.\w+$/.test(named[0]?.path ?? '') === (kind === 'file');
  return found && fits && endsPlainly(after.slice(found.length)) ? named : [];
}

/** Whether a prohibition has no object of its own, and so is about what was named before it or is listed after it. */
export function hasNoObject(after: string): boolean {
  const [clause = ''] = after.slice(0, MAX_GAP).split(/[,():|—–]|\s--?\s/);
  const [words = ''] = clause.replace(PERMISSION, '—').split(/—|\b(?:because|since|as)\b/i);
  // Of "them or the docs" and "files / symbols", the first is enough.
  const [first = ''] = words.split(/(?<=\w)\s+(?:or|\/)\s/);
  const isPronoun = (word: string): boolean => /^(it|them|there|here|areas?)$/i.test(word);
  // "Generated API clients" names a kind of file, and no path.
  const isKind =
    /^[^§¤]*\b(generated|vendored)\b[^§¤]*$/i.test(first) &&
    wordsOf(first).length <= 6 &&
    ![PART, ADVICE, CONDITION].some((pattern) => pattern.test(first));
  return isKind || wordsOf(first).every((word) => !word.includes('¤') && (PLAIN_WORD.test(word) || isPronoun(word)));
}

/** Whether words set a case in which a rule holds, as "When you add a plugin," does. */
export const setsCondition = (lead: string): boolean =>
  /^[^\p{L}§]*(when|whenever|if|while|during|for|after|before|once|until|unless|to|on|as|with|within|inside|under(?! no)|in (?!general|this (repo|project)))\b/iu.test(
    lead,
  );

/** Whether words pick a part of a path, as "the examples section of" does. */
export const picksPart = (text: string): boolean => PART.test(text);

/** Whether a text says that a tool makes the files, which holds whatever the task is. */
export const speaksOfTool = (text: string): boolean => MADE.test(text);
