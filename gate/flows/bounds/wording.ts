import type { PathMention } from './paths-in-text.ts';
import type { Adapter } from './presets.ts';
import {
  calledGenerated,
  hasNoObject,
  objectsOf,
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
  "(?:never|do not|don['’]?t|(?:must|should|shall|may) not|(?:must|should)n['’]t|cannot|avoid|without|not (?:allowed |permitted )?to|no)";
const ALSO = '(?:create|add|delete|remove|read|move|rename|commit|format|reformat|lint|regenerate|refactor)(?:t?e?d)?';
const FILLER = `(?:[,/:]? ?(?:ever|be|manually|directly|hand|make|any|manual|direct|${ALSO}|or|and)\\b){0,8}[,/:]?`;
const MORE_VERBS = `(?:(?:,? (?:or|and) |, |/)(?:manually )?(?:${EDIT}|${ALSO})(?=,|/| (?:or|and)\\b)){0,4}(?:(?:,? (?:or|and) |/)(?:manually )?(?:${EDIT}|${ALSO}))?`;

/** The words that set, or end, what a sentence says of the paths after them. */
const CUES = {
  forbids: anyOf(
    `${NOT}${FILLER} ?\\b${EDIT}${MORE_VERBS}`,
    'off[-\\s]limits|hands off|stay out of|(?:stays?|remains?) (?:untouched|unchanged)|leave(?= §[^.]{0,200} (?:alone|untouched))',
    '(?:read[-\\s]only|forbidden|immutable)(?=\\W*$|\\s*[:,|)—–]| -)|(?:forbidden|protected|read-only) (?:paths|areas|files|directories|folders)',
  ),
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

const MAKES = /\b(add|create|implement|update|write|make|build|extend|refactor|fix)\b/i;
/** A task that only looks, after its checkbox, number and labels. */
const LOOKS = /^(?:\[[^\]]*\]|T?[\d.]|\s)*(verify|run|review|check|confirm|audit|read)\b/i;
const SENTENCE = /(?:[^.;!?]|[.!?](?=[^\s)]))+/g;
/** How many characters from a cue its paths can be. */
const MAX_REACH = 1000;
const NEVER_LIST =
  /^\W*((what|things) (\w+ ){0,2})?((you|agents?|the agent) )?((must|should) (not|never)|never|don['’]?ts?|do not|not to|forbidden actions)( +(do|these|this|the following))*\W*$/i;

export const isListGap = (text: string): boolean => /^([\s,&]|and|or)*$/.test(text);

/** How long the "edit" or "modify" is that a text starts with, or 0. */
export const leadingEdit = (text: string): number =>
  new RegExp(`^[^\\w§¤]*(?:manually |directly )?${EDIT}${MORE_VERBS}\\b`, 'i').exec(text)?.[0].length ?? 0;

/** The text with its paths, code and emphasis blanked, so that only its wording is matched. Offsets stay as they were. */
function wordingOf(text: string, mentions: PathMention[]): string {
  const parts = mentions.map(
    ({ start, end }, at) => text.slice(mentions[at - 1]?.end ?? 0, start) + '§'.repeat(end - start),
  );
  return (parts.join('') + text.slice(mentions.at(-1)?.end ?? 0))
    .replace(/`[^`]*`|\b(e\.g|i\.e|etc)\./g, (code) => '¤'.repeat(code.length))
    .replace(/[*_]/g, ' ');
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
  if (/^(never|without)\b.*(ies|[^s]s)$/i.test(cue)) return false;
  // A capital starts a sentence, also where the line before has no full stop.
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
}

const textOf = ({ wording, from, to }: WordingSpan): string => wording.slice(from, to);

/** The paths that a prohibition is plainly about, or `list` if it leaves them to be named. */
function forbiddenBy(
  { cue, before, after, earlier }: Said,
  inTask: boolean,
  readers: string[],
): PathMention[] | 'list' {
  const [lead, rest] = [textOf(before), textOf(after)];
  // Words in quotation marks are a marker that some files carry.
  if (/["“]$/.test(lead)) return [];
  if (/^leave/i.test(cue)) return objectsOf({ ...after, to: after.from + rest.search(/alone|untouched/i) });
  if (/^without/i.test(cue)) return inTask ? objectsOf(after) : [];
  const startsAfresh = /^(Do|Never)/.test(cue) && /[\w§¤] $/.test(lead);
  if (setsCondition(lead) && !startsAfresh && !inTask && !speaksOfTool(lead + cue + rest)) return [];
  const isState = /\bbe\b|ed$|^(off|read|forbidden|immutable|stays?\s+un|remain)/i.test(cue);
  const isBare = hasNoObject(rest);
  const names = after.mentions.length > 0 && (!isState || (before.mentions.length === 0 && /^\s*:/.test(rest)));
  if (!isState && !addressesReader(lead, cue, readers) && !(isBare && /§\s*$/.test(lead))) return [];
  const objects = names ? objectsOf(after) : referentOf(earlier, rest);
  if (objects.length > 0 || !isBare) return objects;
  // "Read-only" also describes what a module does, so it must be said of the path itself.
  const describes = /^(read|immutable)/i.test(cue) && !speaksOfTool(lead);
  if (describes && /\w/.test(lead) && !/§[\s)]*(\w+\s+)?(is|are|as)\s+(\w+ly\s+)?$/i.test(lead)) return [];
  // "Generated files" are not the path that the sentence named.
  const isOwnObject = /generated|output|artifact/i.test(rest.split(/[,(:|—–]|\s-\s/)[0] ?? '');
  const subject = before.mentions.length > 0 || describes ? before : earlier;
  // After "Do not edit the output. Change instead:" comes a list of what to edit.
  const pointsAhead = /^\W*(any of )?(these|the following)\b/i.test(rest);
  const turns = /\b(instead|edit|modify|change|update)\b[^.]*:\W*$/i.test(after.wording.slice(after.from).slice(-200));
  if (subject.mentions.length === 0) return turns && !pointsAhead ? [] : 'list';
  if (/\bthese\b/i.test(lead + rest) && !turns && /:\W*$/.test(after.wording.slice(-10)) && after.mentions.length === 0)
    return 'list';
  if (isOwnObject) return [];
  const clause = Math.max(...[...lead.matchAll(/,\s+(and|but)\s/g)].map(({ index, 0: gap }) => index + gap.length), 0);
  // In "Commands are registered in `x` (generated, do not edit)", the aside is about the path that it follows.
  const owner = before.mentions.findLast(({ end }) => /^\s*\([^)]*$/.test(before.wording.slice(end, before.to)));
  const isAside =
    owner &&
    speaksOfTool(before.wording.slice(owner.end, before.to)) &&
    /\bin\s+$/.test(lead.slice(0, owner.start - before.from));
  const from = isAside
    ? owner.start
    : subject === before && clause > 0 && lead.includes('§', clause)
      ? before.from + clause
      : subject.from;
  return subjectsOf({ ...subject, from, mentions: subject.mentions.filter(({ start }) => start >= from) });
}

/** Whether "only edit" limits all the work. It does not where it gives the way to do one thing, or picks one file of several. */
function limitsWork({ cue, before, after }: Said, readers: string[]): boolean {
  const [lead, rest] = [textOf(before), textOf(after)];
  const isAside = setsCondition(lead) || /\b(instead|when|if|then|first)\b|^[^§]*§.*\b(to|for)\b/i.test(rest);
  const isOneFile = after.mentions.length === 1 && /[^*/]\.\w+$/.test(after.mentions[0]?.path ?? '');
  return !isAside && !isOneFile && !/[|§]/.test(lead) && addressesReader(lead, cue, readers);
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
    let [previous, unclear, barsGenerated] = [0, false, false];
    const sentences = [...wording.matchAll(SENTENCE)];
    for (const { 0: sentence, index: offset } of sentences) {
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
          earlier: span(Math.max(previous, start - MAX_REACH), start),
        });
        if (cue === 'forbids' || cue === 'ownForbids') {
          const own = cue === 'ownForbids' && (governed.length > 0 ? governed : span(offset, start).mentions);
          const paths = own ? (own.length > 0 ? own : 'list') : forbiddenBy(said(), inTask, readers);
          if (paths === 'list') opens = 'forbidden';
          else for (const mention of paths) stances.set(mention, 'forbidden');
          const object = wording.slice(from, offset + (cues[at + 1]?.index ?? sentence.length));
          const isOrder = addressesReader(wording.slice(offset, start), found[0], readers) && hasNoObject(object);
          barsAll = isOrder && cues[at + 1]?.groups?.excepts !== undefined && !setsCondition(sentence);
          barsGenerated ||= isOrder && /^\s*(\w+\s+)?(auto-?)?generated\b/i.test(object);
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
      previous = offset;
    }
    for (const { 0: sentence, index } of barsGenerated ? sentences : [])
      for (const mention of calledGenerated(span(index, index + Math.min(sentence.length, MAX_REACH)))) {
        stances.set(mention, 'forbidden');
        unclear = false;
      }
    const unsaid = LOOKS.test(wording) && !MAKES.test(wording) ? 'reference' : null;
    return { stances: mentions.map((mention) => stances.get(mention) ?? unsaid), opens, unclear, wording };
  };
}
