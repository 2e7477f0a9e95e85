import type { PathMention } from './paths-in-text.ts';
import type { Adapter } from './presets.ts';

/** What a sentence says of a path. A `reference` is only pointed to. */
type Stance = 'editable' | 'forbidden' | 'reference';

export interface Stances {
  /** One for each mention. Null where the text says nothing of it. */
  stances: (Stance | null)[];
  /** What the text says with no path to say it of, as a heading or a lead-in does. */
  opens: Stance | 'never' | null;
}

const anyOf = (...forms: string[]): string => `(?:${forms.join('|')})`;

const EDIT = `(?:hand-)?${anyOf('edit|modif[yi]|chang|touch|alter|updat|overwrit|rewrit', 'writ(?=\\w* (?:to|in|into|under)\\b)')}(?:e|es|ed|s|ing|ten)?`;
const NOT =
  "(?:never|do not|don['’]?t|must not|mustn['’]t|should not|shouldn['’]t|may not|cannot|avoid|without|not to|no)";
const FILLER =
  '(?:,? (?:ever|be|manually|directly|hand|make|any|manual|direct|create|add|delete|remove|read|move|rename|commit|or|and))*,?';

/** The words that set, or end, what a sentence says of the paths after them. */
const CUES = {
  forbids: anyOf(
    `${NOT}${FILLER} ${EDIT}`,
    'off[-\\s]limits|hands off|stay out of|(?:stays?|remains?) (?:untouched|unchanged)',
    '(?:read[-\\s]only|forbidden)(?=\\W*$|\\s*:)|(?:forbidden|protected) (?:paths|areas|files)',
  ),
  allows: anyOf(
    `only (?:${EDIT}|work)|(?:${EDIT}|work) only|(?:may|free to|allowed to|safe to) (?:freely )?${EDIT}`,
    '(?:keep|limit|restrict|confine) (?:\\w+ ){0,2}(?:changes|edits|work)',
    'editable(?=\\W*$|\\s*:)|(?:editable|allowed|in-scope) (?:paths|files|areas)|^\\W*in scope',
  ),
  directs: '^\\W*(?:you (?:should|must|will|can) )?(?:edit|modify|(?:work|stay) (?:in|within|inside|under))',
  points:
    'generated (?:from|by)|see|per|according to|as in|based on|match(?:es|ing)|following|(?:described|defined|specified|documented|listed) in|refer to',
  excepts: 'outside',
  ends: anyOf(
    'instead|except|unless|other than|but|because|since|which|so|run|regenerate|from|via|using|with|by(?! hand)|when|if|without',
    `(?=\\w)(?<=[,:—–(-]\\s*)(?:use|add|create|put|${EDIT}|they|it|this)`,
  ),
};
type Cue = keyof typeof CUES;

/** What may follow "do not edit" when it is about a path that was named before, and not about "the API". */
const NO_OBJECT =
  /^\W*((it|them|this|these|those|anything|files?|folders?|director\w+|there|here|in|the|any|of|following|paths?|areas?|manually|directly|by hand|ever)\b\W*)*$/i;
const MAKES = /\b(add|create|implement|update|write|make|build|extend|refactor|fix)\b/i;
/** A task that only looks, after its checkbox, number and labels. */
const LOOKS = /^(?:\[[^\]]*\]|T?[\d.]|\s)*(verify|run|review|check|confirm|audit|read)\b/i;
const SENTENCE = /(?:[^.;!?]|[.!?](?=[^\s)]))+/g;

export const isListGap = (text: string): boolean => /^([\s,&]|and|or)*$/.test(text);
export const startsWithEdit = (text: string): boolean =>
  new RegExp(`^\\W*(?:manually |directly )?${EDIT}\\b`, 'i').test(text);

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
  const own: Partial<Record<string, string[]>> = { forbids: forbidden_phrases, allows: editable_phrases };
  const groups = Object.entries(CUES).map(([name, forms]) => {
    const phrases = (own[name] ?? []).map((phrase) => phrase.replace(/[.*+?^${}()|[\]\\]/g, '\\$&'));
    return `(?<${name}>${[...phrases, `(?<!\\w)(?:${forms})(?![\\w-])`].join('|').replaceAll(' ', '\\s+')})`;
  });
  return new RegExp(groups.join('|'), 'gi');
}

/** `aside` says that the sentence gives a way to do one thing, and so does not limit where the agent works. */
function stanceAfter(cue: Cue, before: Stance | null, aside: boolean): Stance | null {
  if (cue === 'forbids') return 'forbidden';
  if (cue === 'allows' || (cue === 'directs' && !aside) || (cue === 'excepts' && before === 'forbidden'))
    return 'editable';
  return before && 'reference';
}

/** Makes the function that reads a block of text. A path takes its stance from the last cue before it in its sentence. */
export function readerFor(adapter: Adapter): (text: string, mentions: PathMention[]) => Stances {
  const pattern = cuePattern(adapter);
  return (text, mentions) => {
    const wording = wordingOf(text, mentions);
    const stances = new Map<PathMention, Stance | null>();
    const earlier = new Uint32Array(text.length + 1);
    for (const [at, { start }] of mentions.entries())
      earlier.fill(at + 1, start + 1, (mentions[at + 1]?.start ?? text.length) + 1);
    const between = (from: number, to: number): PathMention[] => mentions.slice(earlier[from], earlier[to]);
    let opens: Stances['opens'] = /^\W*(never|don['’]?ts?|do not)( +do)?\W*$/i.test(wording) ? 'never' : null;
    let previous = 0;
    for (const { 0: sentence, index: offset } of wording.matchAll(SENTENCE)) {
      const cues = [...sentence.matchAll(pattern)];
      const aside = /\b(instead|when|if|then|first)\b|^[^§]*§.*\b(to|for)\b/i.test(sentence) || stances.size > 0;
      let stance: Stance | null = null;
      for (const [at, found] of cues.entries()) {
        const cue = Object.keys(CUES).find((name) => found.groups?.[name] !== undefined) as Cue;
        const [from, to] = [offset + found.index + found[0].length, offset + (cues[at + 1]?.index ?? sentence.length)];
        stance = stanceAfter(cue, stance, aside);
        const after = between(from, to);
        let pointed = cue === 'points';
        for (const [index, mention] of after.entries()) {
          pointed &&= isListGap(wording.slice(after[index - 1]?.end ?? from, mention.start));
          stances.set(mention, pointed ? 'reference' : stance);
        }
        if (after.length > 0 || (cue !== 'forbids' && cue !== 'allows')) continue;
        const bare = NO_OBJECT.test(wording.slice(from, to));
        const start = between(offset, from).length > 0 ? offset : previous;
        const subject = between(start, from).filter((mention) => !stances.get(mention));
        if (bare && subject[0] && !MAKES.test(wording.slice(start, subject[0].start)))
          for (const mention of subject) stances.set(mention, stance);
        else if (bare && subject.length === 0) opens = stance;
      }
      previous = offset;
    }
    const unsaid = LOOKS.test(wording) && !MAKES.test(wording) ? 'reference' : null;
    return { stances: mentions.map((mention) => stances.get(mention) ?? unsaid), opens };
  };
}
