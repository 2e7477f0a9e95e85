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
  'files?|folders?|director(?:y|ies)|dirs?|paths?|trees?|contents?|code|outputs?|artifacts?|lock ?files?|packages?|modules?|submodules?|anything|everything';
const MANNER = 'directly|manually|by hand|yourself|ever|at all|in any way|in place|under any circumstances?';
const MADE =
  /\b((auto-?)?generated|autogen|codegen|vendored|compiled|built|build|bundled|synced|translated|third-party|(auto-?)?managed|regenerated|produced|overwritten)\b/i;
const PLAIN_WORD = new RegExp(
  `^(?:${THING}|${MANNER}|the|a|any|all|these|those|this|following|entire|whole|root|top-level|legacy|lock|located|to|in|into|under|inside|within|below|at|like|such|as|including|matching|or|and|nor|¤+)$`,
  'i',
);
/** Words that make a rule about a part of a path, or about some of its files. */
const PART =
  /\b(existing|applied|already|committed|merged(?! output)|released|shipped|deployed|previous|old(er)?|past|other|unrelated|some|marked|sections?|blocks?|regions?|fields?|keys?|lines?|entry|entries|versions?|values?|signatures?|names?|order|behaviou?r|logic|structure|public|between|except|excluding|apart from|other than|partly|partially)\b/i;
/** Words that lead to what should be done, or to what a file is made from. */
const ADVICE =
  /\b(edit|modify|change|update|fix|add|create|put|write|use|run|rerun|regenerate|see|read|check|follow|keep|make|go|work|prefer|instead|from|by(?! hand)|via|using|with|sources?|inputs?|templates?|not|that|which|where|is|are|of|for|generators?|reference|guide|command|details)\b/i;
const PERMISSION =
  /\b(without|unless|until|except (?:when|if|with))\b[^,;—–]{0,40}?\b(ask|approv|permission|explicit|instruct|request|told|confirm|consent|sign-off|authori[sz]|consult|discuss|review)\w*/i;
const CONDITION =
  /\b(without|unless|until|except(?! (?:via|through|by)\b)|other than|apart from|excluding|only(?! (?:edit|modify|change|via|through))|while|when|if|during|after|once)\b/i;
const USUAL_SOURCE =
  /(^(apps?|pkg|packages|internal|apis?|docs?|tests?|config|backend|frontend)|(^|\/)(src|lib))[/*]*$/;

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
  if (isWithin && USUAL_SOURCE.test(path)) return false;
  if (MADE.test(text) || /\boutput files?\s*$/i.test(text)) return true;
  // "The fixtures in tests/fixtures/" are what that folder is for.
  const name = path
    .replace(/[/*]+$/, '')
    .replace(/.*\//, '')
    .toLowerCase();
  const isNamesake = words.some(
    (word) => word.length > 2 && !PLAIN_WORD.test(word) && name.startsWith(word.toLowerCase().replace(/s$/, '')),
  );
  if (isWithin) return isNamesake && !name.includes('.');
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
      /[—–:|]|\s--?\s|\b(?:because|since|as|they|it)\b|[,(]\s*(?:and )?(?:run|use|edit|update|change|regenerate|always|never|only work)\b/i,
    );
  const rest = withoutAsides(clause).replace(new RegExp(`^(\\s|(?:${THING}|${MANNER})\\b)*`, 'i'), '');
  const [aside = ''] = /^\s*\([^()]*/.exec(tail) ?? [];
  const isPart = PART.test(aside) && !MADE.test(aside);
  const own = clause.replace(/\([^()]*\b(only|when|if|after)\b[^()]*\)/gi, (one) => (MADE.test(one) ? '' : one));
  return /^($|[^\p{L}\d'’§¤]|(or|and|nor|etc|except)\b|¤{4}\s*$)/iu.test(rest) && !CONDITION.test(own) && !isPart;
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
  return isWhole && endsPlainly(wording.slice(last.end, Math.min(to, last.end + 2 * MAX_GAP))) ? list : [];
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
  const isOutput = /\b(generated|compiled|built|written|output|emitted)( \w+ly)? (to|into|in|at|under)\s*$/i.test(lead);
  const isWhole = isOutput
    ? !USUAL_SOURCE.test(first.path)
    : namesWhole(lead.replace(/^\W*treat\b|\b(is|are) (?=(located )?(in|under|at)\b)/i, ''), first, true);
  // Any other path must be what the first is made from, or it may be the one that is meant.
  const isOrigin = ({ start }: PathMention): boolean =>
    /\b(from|by|via|with|using|of|run|see|edit)\b[^§]{0,30}$|§[\s,]*(and|or|\+)?\s*$/i.test(
      wording.slice(Math.max(last.end, start - 40), start),
    );
  // In "`gen.sh` writes the client. Do not edit it", the rule is about the client.
  const isDescribed = new RegExp(
    `^(\\s|(?:${THING})\\b)*($|[^\\p{L}\\s]|(is|are|was|were|gets?|should|must|and)\\b|(contains?|holds?) (only )?(auto-?)?(generated|vendored))`,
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
  const isPart = PART.test(rest.replace(/\b(from|by|via|on)\b.*/i, ''));
  return isWhole && !isAboutMore && !isPart && others.every(isOrigin) ? list : [];
}

/** The paths of which a sentence says that they are generated, for a "never edit generated files" beside it. */
export function calledGenerated(span: WordingSpan): PathMention[] {
  const last = firstList(span).at(-1);
  const says =
    last && /^[\s)]*(\w+\s+)?(is|are)\s+(\w+ly\s+)?(auto-?)?generated\b/i.exec(span.wording.slice(last.end, span.to));
  return says
    ? subjectsOf({
        ...span,
        mentions: span.mentions.filter(({ end }) => end <= last.end),
        to: last.end + says[0].length,
      })
    : [];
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
  const [clause = ''] = after.slice(0, MAX_GAP).split(/[,(:|—–]|\s--?\s/);
  const [words = ''] = clause.replace(PERMISSION, '—').split(/—|\b(?:because|since|as)\b/i);
  const isPronoun = (word: string): boolean => /^(it|them|there|here|areas?|(auto-?)?generated)$/i.test(word);
  return wordsOf(words).every((word) => !word.includes('¤') && (PLAIN_WORD.test(word) || isPronoun(word)));
}

/** Whether words set a case in which a rule holds, as "When you add a plugin," does. */
export const setsCondition = (lead: string): boolean =>
  /^[^\p{L}§]*(when|whenever|if|while|during|for|after|before|once|until|unless|to|on|as|with|within|inside|under(?! no)|in (?!general|this (repo|project)))\b/iu.test(
    lead,
  );

/** Whether a text says that a tool makes the files, which holds whatever the task is. */
export const speaksOfTool = (text: string): boolean => MADE.test(text);
