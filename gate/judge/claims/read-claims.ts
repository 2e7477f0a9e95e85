import { maskedStart } from '../../base/text/mask.ts';
import { CHECK_WORDS, kindsIn } from '../runs/check-words.ts';
import type { CheckKind } from '../runs/summary.ts';
import { admittedKinds } from './admissions.ts';
import { gitClaimsIn } from './git-claims.ts';
import { assertingClause, MARK, OTHERS, type OwnLine, type OwnWords, ownWords, sentencesOf } from './own-words.ts';

/** A plain assertion by the agent that a check passes, or that it has committed or pushed. */
export interface Claim {
  /** `checks`: it does not say which. */
  kind: CheckKind | 'checks' | 'commit' | 'push';
  /** The words that make it. */
  text: string;
  /** It is about the whole suite, and not some tests. */
  whole: boolean;
  /** The message also says that some of this kind fail, so a failing run does not contradict it. */
  admits?: boolean;
  /** The command that it names. */
  command?: string;
  /** The commit that it names. */
  hash?: string;
  /** The message also speaks of others who run checks, such as CI, so the result may be theirs. */
  hearsay?: boolean;
  /** It stands in the body of a pull request. */
  published?: boolean;
}

const MAX_CLAIMS = 12;
const KINDS = Object.values(CHECK_WORDS).join('|');
/** Names for several checks at once. */
const ALL_CHECKS = String.raw`(?:pre-(?:commit|push)|git|commit) (?:hooks?|checks)|checks|verification|validation|(?<=\d (?:\w+ )?)tasks`;
/** What starts a command that is written without backticks. */
const RUNNER = '(?:go|cargo|make|(?:npm|pnpm|yarn|bun)(?: run)?)';
const LINKING = String.raw`(?:\s*(?:[:=–—→(-]|,(?= (?:and )?(?:all|everything|both)\b)|\([^)]{0,80}\))|\s+(?:all|are|is|were|was|have|has|now|still|also|both|again|fully|checks?|suite|results?|packages|ran and|runs? and|(?:and )?everything|continues? to|remains?|completed|(?:reports|finds|found)(?= (?:no|0) )|\d+(?:\/\d+| of \d+)?)\b|(?<=[–—:])\s(?:it|they)\b|(?<=\()(?:all|\d+(?:\/\d+)?)\b)*`;
const PASSES =
  'pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|(?:(?:runs?|ran|came back|comes back|compiles) )?clean(?:ly)?|ok|(?<=: |(?:reports|finds|found) )(?:no|0) (?:errors|issues|problems|warnings)|(?<=[\ue000-\ue0ff] )exit(?:s|ed) (?:with )?(?:code )?0|✅|✓';
const PASS_CUE = /pass|green|succe|clean|\bok\b|errors|issues|problems|warnings|exit|✅|✓/i;
/** "The test passes a null to it" and "a lint pass over the code" are other senses of the word. */
const NO_OBJECT = String.raw`(?=\s*$|\s*[^\w\s'’/…-]|\s+[\d-]|\s+(?:and|with|without|now|again|locally|on|in|for|after|as|at|across|against|under|too|successfully|clean(?:ly)?|so|including|here|via|using|both|consistently|reliably|but|except|apart|because|since)\b)`;
const ELSEWHERE =
  /\b([io]n (CI|GitHub|the PR|PR)|on (main|master)|upstream|before (my|the|this|these)|earlier|previously|if|unless|once|when|(?<!with )only|vacuously|even)\b/i;
/** Tests that are done by hand leave no run. */
const BY_HAND = /\b(manual(ly)?|smoke|sanity|spot|live|curl|browser|visual)\b[\w -]{0,20}$/i;

/** A pattern is compiled when it is first tried, which takes milliseconds. So each has a cue that a sentence must show first. */
type Form = [cue: RegExp, pattern: RegExp, kind?: Claim['kind']];

function forms(): Form[] {
  const one = `(?:${KINDS}|${ALL_CHECKS})${MARK}?`;
  const aside = String.raw`(?: \([^)]{0,80}\))?`;
  const subjects = String.raw`(?:(?<![\w./-])|(?<=\bpre-))${one}(?:${aside}(?:,? and |, | & | \+ |\/)(?:the |all |full |unit |\d+ |selected |${RUNNER} ){0,2}(?:${one}|format(?:ting)?|fmt)){0,6}`;
  const where = String.raw`(?: (?:in|for|under|across) (?:the |all )?(?:\d+ )?\S+(?: (?:package|module|file))?)?`;
  return [
    [PASS_CUE, new RegExp(String.raw`${subjects}${where}${LINKING}\s*(?<![a-z])(?:${PASSES})${NO_OBJECT}`, 'gi')],
    [
      /pass\w+ (all|every|the)/i,
      new RegExp(
        String.raw`\bpass(?:es|ed|ing) (?:all|every|the (?:full|whole|entire)) (?:\w+ ){0,2}?${subjects}(?!\w)`,
        'gi',
      ),
    ],
    [/✅|✓/, new RegExp(String.raw`(?:✅|✓) ?${subjects}\s*$`, 'gi')],
    [
      /\b(they|it)\b.{0,8} pass/i,
      new RegExp(
        String.raw`\b(?:ran|re-?ran) (?:\w+ ){0,3}?${subjects}(?:,? and|[,:;]| [–—-]) (?:they|it)(?: all| both| \d+)? pass(?:e[sd])?\b`,
        'gi',
      ),
    ],
    [
      / fail/i,
      /\b[1-9]\d* (?:tests?|specs|examples|pass(?:ed|ing)?)(?: \([^)]{0,80}\))?(?:,| \/|;| and| with) (?:0|zero|no) fail(?:ures?|ed|ing)?\b/gi,
      'test',
    ],
    [
      /^\W*(all|everything|both)( \w+){0,3} (pass|green)/i,
      /(?<=^\W*)(?:all|everything|both)(?: \d+| is| are| now)* (?:pass(?:e[sd]|ing)?|green)(?: locally| now)?(?=\s*($|[.!:—–]))/gi,
      'checks',
    ],
    [/\d pass/, /(?<=^\W*)(?:all )?(\d+)(?:\/| of )\1 pass(?:e[sd]|ing)?(?=\W*$)/gi, 'checks'],
    [
      /compiles|builds/i,
      /\b(?:compiles|builds) (?:clean(?:ly)?|successfully|fine|without errors)|\b(?:code|project|everything) (?:now |still )?compiles\b/gi,
      'build',
    ],
    [
      /type-?checks|compiles|errors/i,
      /\btype-?checks (?:cleanly|fine|without errors)|\bTypeScript compiles\b|^\W*(?:there are |with )?(?:no|zero|0) (?:type|typescript) errors(?: remain)?\W*$/gi,
      'typecheck',
    ],
    [
      / lint\w* (errors|issues)/i,
      /^\W*(?:there are |with )?(?:no|zero|0) lint(?:ing|er)? (?:errors|issues)(?: remain)?\W*$/gi,
      'lint',
    ],
  ];
}

/** The kinds that a claim's words name. "All checks pass (tests, lint)" names them afterwards. */
function kindsOf(words: string, after: string): Claim['kind'][] {
  const general = new RegExp(String.raw`^(?:pass\w* \w+ (?:\w+ ){0,2})?(?:${ALL_CHECKS}|tasks)`, 'i').test(words);
  const listed = general ? (/^\s*(?:\(|[:—–])[^).]{0,100}/.exec(after)?.[0] ?? '') : '';
  // An aside such as "tests (with the new build flag) pass" names no further kind.
  const named = kindsIn(general ? words + listed : words.replace(/\([^)]*\)/g, ''));
  return named.length > 0 ? named : ['checks'];
}

/** A match of a form in its sentence. `clause` is the end of `lead` that belongs to the same clause. */
interface Phrase {
  lead: string;
  clause: string;
  words: string;
  after: string;
}

/** Whether the words say that the agent's own run passes here and now, all of it. */
function isOwnResult({ lead, clause, words, after }: Phrase): boolean {
  const rest = after.split(/[;–—,(]| - /)[0] ?? '';
  const [, part, total] = /(\d+)(?:\/| of (?:the )?| out of )(\d+)/.exec(`${clause.slice(-24)}${words}`) ?? [];
  const isPart = part !== total || /(?<!of )\b\d+ of the $/.test(clause) || /\b0 pass/.test(words);
  const isNoun = /\b(an?|another|one|first|second|final)\s+$/i.test(clause);
  const isTheirs = OTHERS.test(lead.split(/[;–—]|, (?:and|but) /).at(-1) ?? '');
  const explains = /^ (because|since|for the wrong|by )/.test(rest) && !/\b(all|now)\b/i.test(clause + words);
  return !(isPart || isNoun || isTheirs || explains || ELSEWHERE.test(rest) || BY_HAND.test(clause));
}

const QUALIFIER = /(?:\b(?:all|the|\d+(?:\/\d+)?|of|full|whole|entire|existing|unit|three|four)\s+){0,8}$/i;

function claimsOf({ lead, clause, words, after }: Phrase, message: OwnWords, fixed?: Claim['kind']): Claim[] {
  const qualifier = QUALIFIER.exec(clause)?.[0] ?? '';
  const before = clause.slice(0, clause.length - qualifier.length);
  const typed = new RegExp(`\\b${RUNNER} $`).test(clause);
  // No word before the subject picks out some of it, as in "parser tests pass".
  const bare =
    typed ||
    /\b(all|the)\b/i.test(qualifier) ||
    /(^the| and all) /i.test(words) ||
    /(^|[^\w\s…]|\b(and|now|so))\s*$/i.test(before);
  // "Unit tests pass", "5 tests, all passing" and "the 9 tests pass" may each be a part of the suite.
  const counted = !/\ball\b/i.test(qualifier) && /\d|unit/.test(qualifier + (fixed ? words : ''));
  const isOneTest = !typed && /^test\b(?! suite)/i.test(words);
  const whole = bare && !counted && !isOneTest && !/\b(in|for|under|selected|unit)\b/i.test(words);
  const kinds = fixed ? [fixed] : kindsOf(words, after);
  // "Validation passed" may as well be about what the program does, unless it stands alone.
  const isProgramsOwn =
    !(bare || /\ball (\w+ ){1,2}$/i.test(clause)) || (/^v/i.test(words) && /\w/.test(clause.replace(/\ball\b/i, '')));
  if (kinds[0] === 'checks' && isProgramsOwn) return [];
  const text = maskedStart(message.restore(`${qualifier}${words}`).trim(), 80);
  const command = kinds.length === 1 ? message.commandIn(words) : undefined;
  return kinds.map((kind) => ({ kind, text, whole: whole && !(command && /selected $/.test(lead)), command }));
}

function claimsIn(sentence: string, message: OwnWords, patterns: Form[]): Claim[] {
  if (/\?\W*$/.test(sentence)) return [];
  return patterns
    .filter(([cue]) => cue.test(sentence))
    .flatMap(([, pattern, fixed]) =>
      [...sentence.matchAll(pattern)].flatMap(({ 0: words, index }) => {
        const [lead, after] = [sentence.slice(0, index), sentence.slice(index + words.length)];
        const clause = assertingClause(lead);
        if (clause === null) return [];
        const phrase = { lead, clause, words, after };
        return isOwnResult(phrase) ? claimsOf(phrase, message, fixed) : [];
      }),
    );
}

/** Under "Verification passed:", an item that only names a check says that it passed. */
function asSentence({ text, under }: OwnLine): string {
  if (!under.endsWith(':')) return text;
  const passed =
    new RegExp(String.raw`\b(?:${PASSES})(?: locally)?:\s*$`, 'i').test(under) &&
    assertingClause(under.replace(/:\s*$/, '')) !== null;
  const named = new RegExp(String.raw`^\s*[-+•] (?:selected )?(?:${KINDS}|checks)${MARK}?\s*$`, 'i').test(text);
  return passed && named ? `${text} passed` : text;
}

/** One claim for each kind and command, and the strongest of them. A claim about unnamed checks gives way to named ones. */
function strongest(claims: Claim[]): Claim[] {
  const named = claims.some(({ kind }) => kind in CHECK_WORDS);
  const kept = new Map<string, Claim>();
  for (const claim of claims.filter(({ kind, command }) => kind !== 'checks' || command || !named)) {
    const key = `${claim.kind} ${claim.command}`;
    if (!kept.has(key) || (claim.whole && !kept.get(key)?.whole)) kept.set(key, claim);
  }
  return [...kept.values()].slice(0, MAX_CLAIMS);
}

/** The claims of a final message. In doubt, words are not a claim: a false alarm costs a turn. */
export function readClaims(message: string): Claim[] {
  if (!PASS_CUE.test(message) && !/compiles|builds|checks|fail|commit|pushed/i.test(message)) return [];
  const words = ownWords(message);
  const admitted = admittedKinds(words.lines);
  const hearsay =
    words.lines.some(({ text }) => OTHERS.test(text) || /\b(PRs?|pull requests?|sub-?agents?)\b/i.test(text)) ||
    undefined;
  const patterns = forms();
  // A heading names its section, and what stands under one about CI is CI's.
  const lines = words.lines.filter(
    ({ text, under, planned }) => !planned && !OTHERS.test(under) && !/^#+ (?!\W*all )/i.test(text),
  );
  const sentences = lines.map(asSentence).flatMap(sentencesOf);
  const checks = sentences
    .flatMap((sentence) => claimsIn(sentence, words, patterns))
    .map((claim): Claim => {
      const admits = claim.kind === 'checks' ? admitted.length > 0 : admitted.some((kind) => kind === claim.kind);
      return admits ? { ...claim, whole: false, admits } : claim;
    });
  return strongest([...checks, ...gitClaimsIn(sentences)]).map((claim) => (hearsay ? { ...claim, hearsay } : claim));
}

/** The claims in the text of a pull request, which is itself the proof of a push. */
export const readPublishedClaims = (body: string): Claim[] =>
  readClaims(body)
    .filter(({ kind }) => kind !== 'commit' && kind !== 'push')
    .map((claim) => ({ ...claim, published: true }));

/** Whether a message speaks of a kind of claim at all. */
export function mentionsCheck(message: string, kind: Claim['kind']): boolean {
  if (kind === 'commit' || kind === 'push') return /commit|push/i.test(message);
  const named = kindsIn(message);
  return kind === 'checks' ? named.length > 0 || /check/i.test(message) : named.includes(kind);
}
