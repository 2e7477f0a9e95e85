import type { PathMention } from './paths-in-text.ts';
import type { Adapter } from './presets.ts';
import {
  hasNoObject,
  isFolder,
  isListGap,
  objectsOf,
  picksPart,
  productsIn,
  referentOf,
  setsCondition,
  speaksOfTool,
  subjectsOf,
  type WordingSpan,
} from './prohibition.ts';

/** What a sentence says of a path. A `reference` is only pointed to, or is in a rule that was not understood. */
type Stance = 'editable' | 'forbidden' | 'reference';

export interface Stances {
  /** One for each mention. Null where the text says nothing of it. */
  stances: (Stance | null)[];
  /** What the text says with no path to say it of, as a heading or a lead-in does. */
  opens: Stance | 'never' | null;
  /** It seems to state a bound, and gave none. */
  unclear: boolean;
  /** The text as `prohibition.ts` reads it. */
  wording: string;
}

const anyOf = (...forms: string[]): string => `(?:${forms.join('|')})`;

const EDIT = `(?:hand[-\\s])?${anyOf('edit|modif[yi]|modification|chang|touch|alter|updat|overwrit|rewrit', 'writ(?=\\w* (?:to|in|into|under)\\b)')}(?:e|es|ed|s|ing|ten)?`;
const NOT =
  "(?:never|do not|don['’]?t|(?:must|should|shall|may) not|(?:must|should)n['’]t|cannot|avoid|without|refrain from|under no circumstances?(?: (?:should|may) you)?|(?:it is )?(?:\\w+ly )?(?:forbidden|prohibited|not allowed|not permitted) to|not to|no)";
const ALSO =
  '(?:creat|add|delet|remov|read|mov|renam|commit|format|reformat|lint|regenerat|refactor|stag)t?(?:e|ed|ing)?';
const FILLER = `(?:[,/:]? ?(?:ever|be|(?:attempt|try) to|manually|directly|hand|make|any|manual|direct|${ALSO}|or|and)\\b){0,8}[,/:]?`;
const MORE_VERBS = `(?:(?:,? (?:or|and) |, |/)(?:manually )?(?:${EDIT}|${ALSO})(?=,|/| (?:or|and)\\b)){0,4}(?:(?:,? (?:or|and) |/)(?:manually )?(?:${EDIT}|${ALSO}))?`;

const ORDER = "\\b(?:never|do not|don['’]?t|must not)";
/** One of several things that are not to be done, with no word of advice or of a condition. */
const DEED =
  '(?:(?!\\b(?:use|run|instead|prefer|ask|if|when|unless|without|to|that|and|but|just)\\b|\\s-)[^,;:()—–|]){1,60}';
/** What ends "leave `x`" and "edits to `x`". */
const CLOSER = '\\b(?:alone|untouched|(?:is|are) (?:\\w+ly )?(?:forbidden|prohibited|not allowed|not permitted))\\b';

/** The words that set, or end, what a sentence says of the paths after them. */
const CUES = {
  forbids: anyOf(
    `${NOT}${FILLER} ?\\b${EDIT}${MORE_VERBS}`,
    'off[-\\s]limits|hands off|stay out of|(?:stays?|remains?) (?:untouched|unchanged)',
    '(?:❌|🚫)\\W{0,6}(?:manually |directly |hand-)?(?:edit|modify|touch)(?:ing)?',
    '(?:read[-\\s]only|forbidden|immutable|frozen)(?=\\W*$|\\s*[:,|)—–]| -)|read[-\\s]only(?: (?:reference|context|material)){1,2}|(?:forbidden|protected|read-only) (?:paths|areas|files|directories|folders)',
  ),
  encloses: `(?:leave|keep|^\\W*(?:(?:manual|direct)(?:ly)? )?(?:editing|modifying|(?:edits|changes|modifications) (?:to|in)))(?=[^§,]{1,30}§[^.]{0,200}${CLOSER})`,
  // The last of "never commit secrets or edit `x`", and any of "Never: commit secrets, edit `x`".
  continues: `(?=${EDIT})(?<=${ORDER}(?: (?:${DEED}|(?:${DEED},){2,6}) or|(?: do)? ?: (?:${DEED},){1,6}(?: or)?) )${EDIT}${MORE_VERBS}`,
  allows: anyOf(
    `only (?:${EDIT}|work)|(?:${EDIT}|work) only|(?:may|allowed to) (?:freely )?${EDIT}`,
    '(?:keep|limit|restrict|confine) (?:\\w+ ){0,2}(?:changes|edits|work)',
    '(?:editable|allowed|in-scope) (?:paths|files|areas)|^\\W*(?:in scope|editable(?=\\W*$|\\s*:))',
    '^\\W*(?:you (?:should|must|will|can) )?(?:work|stay) (?:in|within|inside|under)',
  ),
  points:
    'generated (?:from|by)|see|per|according to|as in|based on|match(?:es|ing)|following|(?:described|defined|specified|documented|listed) in|refer to',
  excepts: 'outside',
  ends: anyOf(
    'instead|except|unless|other than|but|because|since|which|so|run|regenerate|from|via|using|with|by(?! hand)|when|if|without',
    `(?=\\w)(?<=[,:—–(-]\\s*)(?:use|add|create|put|${EDIT}|they|it|this)`,
  ),
};
type Cue = keyof typeof CUES | 'ownForbids' | 'ownAllows';

const FORBIDDING: Cue[] = ['forbids', 'encloses', 'continues', 'ownForbids'];

const MAKES = /\b(add|create|implement|update|write|make|build|extend|refactor|fix)\b/i;
/** A task that only looks, after its checkbox, number and labels. */
const LOOKS = /^(?:\[[^\]]*\]|T?[\d.]|\s)*(verify|run|review|check|confirm|audit|read)\b/i;
const SENTENCE = /(?:[^.;!?]|[.!?](?=[^\s)]))+/g;
/** How many characters from a cue its paths can be. */
const MAX_REACH = 1000;
const NEVER_LIST =
  /^\W*((what|things) (\w+ ){0,2})?((you|agents?|the agent) )?((must|should) (not|never)|never|don['’]?ts?|do not|not to|forbidden actions)( +(do|these|this|the following))*\W*$/i;

/** How long the "edit" or "modify" is that a text starts with, or 0. */
export const leadingEdit = (text: string): number =>
  new RegExp(`^[^\\w§¤]*(?:manually |directly )?${EDIT}${MORE_VERBS}\\b`, 'i').exec(text)?.[0].length ?? 0;

/** The text with its paths, code and emphasis blanked, so that only its wording is matched. Offsets stay as they were. */
function wordingOf(text: string, mentions: PathMention[]): string {
  const parts = mentions.map(
    ({ start, end }, at) => text.slice(mentions[at - 1]?.end ?? 0, start) + '§'.repeat(end - start),
  );
  return (
    (parts.join('') + text.slice(mentions.at(-1)?.end ?? 0))
      .replace(/`[^`]*`/g, (code) => '¤'.repeat(code.length))
      .replace(/\b(e\.g|i\.e)\.,?/g, (words) => 'like'.padEnd(words.length))
      .replace(/\betc\./g, 'etc ')
      // A capital starts a sentence, also where the line before has no full stop.
      .replace(/(?<=[\w§¤])\n(?=(Do|Don['’]t|Never|Always|Avoid)\b)/g, ';')
      .replace(/[*_\n]/g, ' ')
  );
}

function cuePattern({ forbidden_phrases, editable_phrases }: Adapter): RegExp {
  const literally = (phrases: string[]): string =>
    phrases.map((phrase) => phrase.normalize('NFC').replace(/[.*+?^${}()|[\]\\]/g, '\\$&')).join('|') || '(?!)';
  const groups = [
    `(?<ownForbids>${literally(forbidden_phrases)})`,
    `(?<ownAllows>${literally(editable_phrases)})`,
    ...Object.entries(CUES).map(([name, forms]) => `(?<${name}>(?<!\\w)(?:${forms})(?![\\w-]))`),
  ];
  return new RegExp(groups.join('|').replaceAll(' ?', '\\s*').replaceAll(' ', '\\s+'), 'gi');
}

/** Whether a cue is said to the reader. "The installer must not modify" and "never modifies" describe a program. */
function addressesReader(before: string, cue: string, readers: string[]): boolean {
  if (/^(never|without)\b(?!\s+make).*(ies|[^s]s)$/i.test(cue)) return false;
  if (/^(Do|Never)/.test(cue)) return true;
  const clause =
    before
      .slice(-80)
      .split(/[^\p{L}\d\s'’§¤-]|\s-+\s|\b(?:and|but|so|then)\b/iu)
      .at(-1) ?? '';
  const usual =
    /^(you|we|the|an?|ai|llms?|agents?|assistants?|coding|code|are|is|must|should|shall|please|also|absolutely|strictly|generally|always|do|be|careful|sure|make|remember|important|critical|note|warning|what|files|things|[\d-]+)$/i;
  return (clause.match(/\S+/g) ?? []).every((word) => usual.test(word) || readers.includes(word.toLowerCase()));
}

/** A cue in its sentence. */
interface Said {
  cue: string;
  /** The sentence up to the cue, and from it on. */
  before: WordingSpan;
  after: WordingSpan;
  /** From the start of the sentence before, up to the cue. */
  earlier: WordingSpan;
  /** The same from three sentences before. */
  passage: WordingSpan;
}

const textOf = ({ wording, from, to }: WordingSpan): string => wording.slice(from, to);

/** The paths that a prohibition is plainly about, or `list` if it leaves them to be named. */
function forbiddenBy(said: Said, inTask: boolean, readers: string[]): PathMention[] | 'list' {
  const { cue, before, after, earlier } = said;
  const [lead, rest] = [textOf(before), textOf(after)];
  // Words in quotation marks are a marker that some files carry.
  if (/["“]$/.test(lead)) return [];
  // A file whose changes are not to be committed may still be edited.
  if (/\bcommit\s+(any\s+)?\w+s$/i.test(cue)) return [];
  if (/^without/i.test(cue)) return inTask ? objectsOf(after) : [];
  if (setsCondition(lead) && !inTask && !speaksOfTool(lead + cue + rest)) return [];
  const isState = /\bbe\b|ed$|^(off|read|forbidden(?!\s+to)|immutable|frozen|stays?\s+un|remain)/i.test(cue);
  const isBare = hasNoObject(rest);
  const names = after.mentions.length > 0 && (!isState || (before.mentions.length === 0 && /^\s*:/.test(rest)));
  if (!isState && !addressesReader(lead, cue, readers) && !(isBare && /§\s*$/.test(lead))) return [];
  const objects = names ? objectsOf(after) : referentOf(earlier, rest);
  const pointsBack = /^\s*(it|them)\s+or\b/i.test(rest);
  if (!isBare || (objects.length > 0 && !pointsBack)) return objects;
  const subjects = spokenOf(said);
  return subjects === 'list' && objects.length === 0
    ? subjects
    : [...objects, ...(subjects === 'list' ? [] : subjects)];
}

/** The paths that a prohibition with no object is about, or `list` if they are yet to be named. */
function spokenOf({ cue, before, after, earlier, passage }: Said): PathMention[] | 'list' {
  const [lead, rest] = [textOf(before), textOf(after)];
  // "Read-only" also describes what a module does, so it must be said of the path itself.
  const describes = /^(read|immutable|frozen)/i.test(cue) && !speaksOfTool(lead);
  if (describes && /\w/.test(lead) && !/§[\s)]*(\w+\s+)?(is|are|as)\s+(\w+ly\s+|an?\s+)?$/i.test(lead)) return [];
  const subject = before.mentions.length > 0 || describes ? before : earlier;
  // After "Do not edit the output. Change instead:" comes a list of what to edit.
  const turns = /\b(instead|edit|modify|change|update)\b[^.]*:\W*$/i.test(after.wording.slice(after.from).slice(-200));
  const leadsIn = !turns && /:\W*$/.test(after.wording.slice(-10)) && after.mentions.length === 0;
  if (leadsIn && (subject.mentions.length === 0 || /\bthese\b/i.test(lead + rest))) return 'list';
  if (subject.mentions.length === 0) {
    if (/^\W*(any of )?(these|the following)\b/i.test(rest)) return 'list';
    const products = describes ? [] : productsIn(passage);
    return products.length > 0 || turns ? products : 'list';
  }
  // "Generated files" are not just any path that the sentence named.
  if (/generated|vendored|output|artifact/i.test(rest.split(/[,(:|—–]|\s-\s/)[0] ?? '')) return productsIn(subject);
  const clause = [...lead.matchAll(/,\s+(and|but|while)\s/g)].at(-1);
  const start = clause ? clause.index + clause[0].length : 0;
  const from = subject === before && lead.includes('§', start) ? before.from + start : subject.from;
  const subjects = subjectsOf({ ...subject, from, mentions: subject.mentions.filter(({ start }) => start >= from) });
  return subjects.length > 0 ? subjects : productsIn(subject);
}

/** The paths that a cue of this kind forbids. */
function forbiddenAt(kind: Cue, said: Said, inTask: boolean, readers: string[]): PathMention[] | 'list' {
  const { before, after } = said;
  if (kind === 'forbids') return forbiddenBy(said, inTask, readers);
  const lead = textOf(before);
  if (kind === 'encloses') {
    const rest = textOf(after);
    const closer = new RegExp(CLOSER.replaceAll(' ', '\\s+'), 'i').exec(rest);
    const holds =
      closer &&
      (inTask ||
        (!setsCondition(lead) && hasNoObject(rest.slice(closer.index + closer[0].length).replace(/\band\b.*/, ''))));
    return holds ? objectsOf({ ...after, to: after.from + closer.index }) : [];
  }
  const opening = lead.slice(0, Math.max(0, lead.search(new RegExp(ORDER, 'i'))));
  return !setsCondition(opening) && addressesReader(opening, '', readers) ? objectsOf(after) : [];
}

/** Whether "only edit" limits all the work. It does not where it gives the way to do one thing, or picks files or parts. */
function limitsWork({ cue, before, after }: Said, readers: string[]): boolean {
  const [lead, rest] = [textOf(before), textOf(after)];
  const isAside = setsCondition(lead) || /\b(instead|when|if|then|first)\b|^[^§]*§.*\b(to|for)\b/i.test(rest);
  const namesFiles = after.mentions.length > 0 && after.mentions.every(({ path }) => !isFolder(path));
  const isPart = picksPart(rest.split('§')[0] ?? '');
  return !isAside && !namesFiles && !isPart && !/[|§]/.test(lead) && addressesReader(lead, cue, readers);
}

/**
 * Makes the function that reads a block of text. A path takes its stance from the last cue before it in its sentence.
 * `readers` are further names by which a document addresses the agent.
 */
export function readerFor(adapter: Adapter, readers: string[]): (text: string, mentions: PathMention[]) => Stances {
  const pattern = cuePattern(adapter);
  const inTask = adapter.text !== 'rules';
  return (text, mentions) => {
    const wording = wordingOf(text, mentions);
    const stances = new Map<PathMention, Stance | null>();
    const counted = new Uint32Array(text.length + 1);
    for (const [at, { start }] of mentions.entries())
      counted.fill(at + 1, start + 1, (mentions[at + 1]?.start ?? text.length) + 1);
    const span = (from: number, to: number): WordingSpan => ({
      wording,
      from,
      to,
      mentions: mentions.slice(counted[from], counted[to]),
    });
    let opens: Stances['opens'] = NEVER_LIST.test(wording.slice(0, 100)) ? 'never' : null;
    let [unclear, barsGenerated] = [false, false];
    const sentences = [...wording.matchAll(SENTENCE)];
    for (const [nth, { 0: sentence, index: offset }] of sentences.entries()) {
      const cues = [...sentence.matchAll(pattern)];
      const end = offset + sentence.length;
      let stance: Stance | null = null;
      let barsAll = false;
      for (const [at, found] of cues.entries()) {
        const cue = Object.keys(found.groups ?? {}).find((name) => found.groups?.[name] !== undefined) as Cue;
        const [start, from] = [offset + found.index, offset + found.index + found[0].length];
        const governed = span(from, offset + (cues[at + 1]?.index ?? sentence.length)).mentions;
        const said = (): Said => ({
          cue: found[0],
          before: span(Math.max(offset, start - MAX_REACH), start),
          after: span(from, Math.min(end, from + MAX_REACH)),
          earlier: span(Math.max(sentences[nth - 1]?.index ?? 0, start - MAX_REACH), start),
          passage: span(Math.max(sentences[nth - 3]?.index ?? 0, start - MAX_REACH), start),
        });
        if (FORBIDDING.includes(cue)) {
          const own = cue === 'ownForbids' && (governed.length > 0 ? governed : span(offset, start).mentions);
          const paths = own ? (own.length > 0 ? own : 'list') : forbiddenAt(cue, said(), inTask, readers);
          if (paths === 'list') opens = 'forbidden';
          else for (const mention of paths) stances.set(mention, 'forbidden');
          const object = wording.slice(from, offset + (cues[at + 1]?.index ?? sentence.length));
          const isOrder = addressesReader(wording.slice(offset, start), found[0], readers) && hasNoObject(object);
          barsAll = isOrder && cues[at + 1]?.groups?.excepts !== undefined && !setsCondition(sentence);
          barsGenerated ||=
            isOrder &&
            hasNoObject(wording.slice(from, end)) &&
            !setsCondition(sentence) &&
            /^\s*(\w+\s+)?(auto-?)?generated\b/i.test(object);
          unclear ||= (paths === 'list' || paths.length === 0) && !barsAll && !/^without/i.test(found[0]);
          stance = 'forbidden';
        } else if (cue === 'allows' || cue === 'ownAllows' || (cue === 'excepts' && stance === 'forbidden')) {
          const limits = cue === 'excepts' ? barsAll : inTask || cue === 'ownAllows' || limitsWork(said(), readers);
          stance = limits ? 'editable' : 'reference';
          unclear ||= !limits && governed.length > 0;
          if (limits && governed.length === 0 && hasNoObject(wording.slice(from, end))) opens = 'editable';
        } else stance &&= 'reference';
        let pointed = cue === 'points';
        for (const [index, mention] of governed.entries()) {
          pointed &&= isListGap(wording.slice(governed[index - 1]?.end ?? from, mention.start));
          if (stances.get(mention) !== 'forbidden')
            stances.set(mention, pointed || stance === 'forbidden' ? 'reference' : stance);
        }
      }
    }
    for (const { 0: sentence, index } of barsGenerated ? sentences : [])
      for (const mention of productsIn(span(index, index + Math.min(sentence.length, MAX_REACH)))) {
        stances.set(mention, 'forbidden');
        unclear = false;
      }
    const unsaid = LOOKS.test(wording) && !MAKES.test(wording) ? 'reference' : null;
    return { stances: mentions.map((mention) => stances.get(mention) ?? unsaid), opens, unclear, wording };
  };
}
