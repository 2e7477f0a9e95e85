import type { CheckKind } from '../runs/summary.ts';

/** A plain assertion, in the agent's final message, that a check passes. */
export interface Claim {
  kind: CheckKind;
  /** The words that make it. */
  text: string;
  /** It is about the whole suite, and not some tests. */
  whole: boolean;
  /** The message also says that some tests fail, so a failing run does not contradict it. */
  admits?: boolean;
}

const MAX_MESSAGE = 65_536;

const SUBJECTS: Record<CheckKind, string> = {
  test: 'test suites?|tests?(?: cases| files?| run)?|specs|(?:full|whole|entire) suite|vitest|jest|pytest|mocha',
  typecheck: 'type[- ]?check(?:s|ing|er)?|tsc|mypy|pyright',
  lint: 'lint(?:ing|ers?|s)?|eslint|biome|ruff|clippy|golangci-lint|go vet',
  build: 'builds?|compilation',
};
const ANY = Object.values(SUBJECTS).join('|');
const LINKING = String.raw`(?:\s*(?:[:=–—→-]|\([^)]{0,40}\))|\s+(?:all|are|is|were|was|have|has|now|still|also|both|again|checks?|suite|ran and|runs? and|continues? to|remains?|\d+(?:\/\d+)?)\b)*`;
const PASSES =
  'pass(?:e[sd]|ing)?|green|succeed(?:s|ed)?|successful(?:ly)?|(?:(?:runs?|ran|came back|comes back) )?clean(?:ly)?|ok|✅|✓';
/** "The test passes a null to it" and "a lint pass over the code" are other senses of the word. */
const NO_OBJECT = String.raw`(?=\s*$|\s*[^\w\s'’/-]|\s+[\d-]|\s+(?:and|with|without|now|again|locally|on|in|for|after|as|at|across|against|under|too|successfully|cleanly|so|including|here|via|using|both|consistently|reliably|but|except|apart|because|since)\b)`;

/** Words before the assertion that make it a plan, a hedge, a condition, a denial or someone else's report. */
const NOT_ASSERTED =
  /\b(if|unless|once|until|when(ever)?|whether|should|would|could|might|may|must|will|shall|can|cannot|not|no|none|never|neither|nor|only|most|some|few|ensur\w+|sure|verify|confirm|check that|to (check|see|make|get|keep|have)|need\w*|want\w*|expect\w*|assum\w+|hop\w+|think|believe|likely|probably|presumably|let|please|todo|goal|criteri\w+|requires?|before|previously|earlier|originally|said|says?|claim\w*|reported|mentioned|asked|why|how|so that|unable)\b|n['’]t\b|['’]ll\b/i;
const ELSEWHERE =
  /\b(in CI|on CI|on (main|master)|before (my|the|this|these)|earlier|previously|if|unless|once|when|only|vacuously|even)\b/i;
const PLAN_HEADING =
  /\b(plan|next steps?|to ?do|criteria|goals?|remaining|to verify|will|should|need to|make sure|ensure|expected|requirements?|done when)\b/i;
const ADMITS_FAILURE =
  /(?<!\b(no|0|zero|without|previously|were|was|the) )\b(\d+ (\w+ )?fail\w*|(\d+|one|two|three|several) (\w+ )?tests?(,? …,?| \([^)]{0,80}\))? (fails?|(is|are) failing)\b(?! (without|before|if|when|unless)\b)|still fail\w*|(pre-?existing|unrelated|known|remaining) (\w+ )?fail\w*)|\bexcept\b|\bapart from\b/i;

/** The lines that the agent says in its own voice: no code, quotation or checklist of things to do. */
function ownLines(message: string): string[] {
  const text = message
    .slice(-MAX_MESSAGE)
    .replace(/^[ \t]*(```|~~~)[\s\S]*?(^[ \t]*\1|$(?![\s\S]))/gm, '')
    .replace(/"[^"\n]*"|“[^“”\n]*”|(?<!\w)'[^'\n]*'(?!\w)/g, '…')
    .replace(/`([^`\n]*)`/g, (_, code: string) => commandSubject(code) ?? '…')
    .replace(/[*_]{1,3}/g, '');
  let planning = false;
  return text.split('\n').filter((line) => {
    const listed = /^\s*([-+•]|\d+[.)])\s/.test(line) || /^\s+\S/.test(line);
    if (!listed && line.trim() !== '') planning = /^#|:\s*$/.test(line) && PLAN_HEADING.test(line);
    return !(planning && listed) && !/^\s*(>|([-+]\s*)?\[ \])/.test(line);
  });
}

/** What a command in backticks stands for, as in "`npm test` passes". */
function commandSubject(code: string): string | undefined {
  if (
    !/^(npm|pnpm|yarn|bun|npx|make|just|mise|go|cargo|uv|python3?|node|mvn|\S*gradlew?|vitest|jest|pytest|tsc|mypy|eslint|ruff)\b/.test(
      code,
    )
  )
    return undefined;
  const kind = Object.entries(SUBJECTS).find(([, words]) => new RegExp(String.raw`\b(${words})\b`).test(code))?.[0];
  return kind === 'test' && /[/.]\w|\s-[tk]\s/.test(code) ? 'selected tests' : kind;
}

const kindsIn = (text: string): CheckKind[] =>
  (Object.keys(SUBJECTS) as CheckKind[]).filter((kind) =>
    new RegExp(String.raw`\b(${SUBJECTS[kind]})\b`, 'i').test(text),
  );

function patterns(): [RegExp, CheckKind?][] {
  const subjects = String.raw`(?<![\w./-])(?:${ANY})(?:(?:,? and |, | & | \+ |\/)(?:the )?(?:${ANY}))*`;
  const where = String.raw`(?: (?:in|for|under) (?:the )?\S+(?: (?:package|module|file))?)?`;
  return [
    [new RegExp(String.raw`${subjects}${where}${LINKING}\s*(?<![a-z])(?:${PASSES})${NO_OBJECT}`, 'gi')],
    [
      new RegExp(
        String.raw`\b(?:pass(?:es|ed|ing) (?:all|every|the (?:full|whole|entire))) (?:\w+ ){0,2}?${subjects}\b`,
        'gi',
      ),
    ],
    [
      /\b(?:ran|re-?ran) (?:\w+ ){0,3}?(?:tests|test suite)(?:,? and|[,:;]| [–—-]) (?:they|all|it|everything)(?: all| \d+)? pass(?:e[sd])?\b/gi,
      'test',
    ],
    [
      /\b(?:compiles|builds) (?:cleanly|successfully|fine|without errors)|\b(?:code|project|everything) (?:now |still )?compiles\b/gi,
      'build',
    ],
    [
      /\btype-?checks (?:cleanly|fine|without errors)|^\W*(?:there are |with )?(?:no|zero|0) (?:type|typescript) errors(?: remain)?\W*$/gi,
      'typecheck',
    ],
    [/^\W*(?:there are |with )?(?:no|zero|0) lint(?:ing|er)? (?:errors|issues)(?: remain)?\W*$/gi, 'lint'],
  ];
}

function claimsIn(sentence: string, admits: boolean, forms: [RegExp, CheckKind?][]): Claim[] {
  if (/\?\W*$/.test(sentence)) return [];
  return forms.flatMap(([pattern, fixed]) =>
    [...sentence.matchAll(pattern)].flatMap(({ 0: words, index }) => {
      const lead = sentence.slice(0, index);
      // "I did not touch the API, and all tests pass" asserts; "if you rebase and the tests pass" does not.
      const clause = lead.split(/[;:–—]| - |, (?:and|but|so) |, (?=all )| and (?=all |now )| but /).at(-1) ?? '';
      const governed = /\b(if|unless|once|until|whether|sure|ensure|let me|verify|confirm)\b|['’]ll\b/i.test(
        lead.split(/[;–—]/).at(-1) ?? '',
      );
      const rest = sentence.slice(index + words.length).split(/[;–—,(]| - /)[0] ?? '';
      if (governed || NOT_ASSERTED.test(clause) || ELSEWHERE.test(rest)) return [];
      if (/\b(an?|another|one|first|second|final|CI|\d+ of(?: the)? \d+)\s+$/i.test(clause) || /\bCI\b/.test(clause))
        return [];
      const [, part, total] = /(\d+)\/(\d+)/.exec(`${clause.slice(-12)}${words}`) ?? [];
      if (part !== total) return [];
      const qualifier = /(?:\b(?:all|the|\d+|full|whole|entire|existing|unit)\s+)*$/i.exec(clause)?.[0] ?? '';
      const before = clause.slice(0, clause.length - qualifier.length);
      const bare = /\b(all|the)\b/i.test(qualifier) || /(^|[^\w\s…]|\b(and|now|so))\s*$/i.test(before);
      const whole = bare && !admits && !/^test\b(?! suite)|\b(in|for|under)\b/i.test(words);
      const text = `${qualifier}${words}`.trim().slice(0, 80);
      return (fixed ? [fixed] : kindsIn(words)).map((kind) => ({ kind, text, whole }));
    }),
  );
}

/** The claims of a final message, one for each kind of check. In doubt, words are not a claim: a false alarm costs a turn. */
export function readClaims(message: string): Claim[] {
  if (!/pass|green|succe|clean|ok|✅|✓|compiles|builds|checks|errors|issues/i.test(message)) return [];
  const lines = ownLines(message);
  const admits = ADMITS_FAILURE.test(lines.join('\n'));
  const forms = patterns();
  const claims = lines
    .flatMap((line) => line.replaceAll('|', ':').split(/(?<=[.!?])\s+/))
    .flatMap((sentence) => claimsIn(sentence.slice(0, 1000), admits, forms))
    .map((claim) => (admits && claim.kind === 'test' ? { ...claim, admits } : claim));
  return [...new Set(claims.map(({ kind }) => kind))].flatMap((kind) => {
    const own = claims.filter((claim) => claim.kind === kind);
    return own.find(({ whole }) => whole) ?? own.slice(0, 1);
  });
}

/** Whether a message speaks of a kind of check at all. */
export const mentionsCheck = (message: string, kind: CheckKind): boolean => kindsIn(message).includes(kind);
