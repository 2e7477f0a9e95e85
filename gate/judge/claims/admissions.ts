import { CHECK_WORDS, kindsIn } from '../runs/check-words.ts';
import type { CheckKind } from '../runs/summary.ts';
import { type OwnLine, ownWords, sentencesOf } from './own-words.ts';

const TROUBLE = '(?:fail(?:s|ed|ing|ures?)?|errors|timeouts?|broken|red)';
/** Words that make trouble a thing of the present. */
const STANDING =
  'pre-?existing|unrelated|known|remain(?:s|ing)?|still|flaky|(?:the )?only|other|except|apart from|aside from|expected';
/** Trouble that is denied, mended, past or supposed. */
const gone = (): RegExp =>
  new RegExp(
    String.raw`\b(?:no|0|zero|without|never|previously|originally|were|was|the(?= \d)|fix(?:ed|es)?|resolved|if|when|would)\b(?: [\w-]+){0,4}? ${TROUBLE}\b|\b${TROUBLE}(?: \w+)? (?:without|before|if|when|unless|(?:is|are|was|were|have been) (?:now |all )?(?:fixed|resolved|gone))\b`,
    'gi',
  );

/** Without one of these, a sentence about failures describes the program. */
const ABOUT_CHECKS =
  /test|\bspec|suite|e2e|lint|type[- ]?(check|error)|tsc|mypy|clippy|build|compile|check|pass|existing|unrelated|failures|fail\w*\W*$/i;

/** A sentence or a clause with none of these tells of no trouble. */
const CUE =
  /fail|error|time[sd]? ?out|broken|\bred\b|not\b|n['’]t|unable|except|apart|aside|other than|complain|exit[a-z ]+[1-9]|❌|✗|\b(\d+)(\/| of | out of )(?!\1\b)\d/i;
const CHECK = `(?:${Object.values(CHECK_WORDS).join('|')}|suite|spec)`;
/** What a check does when it does not pass. */
const GOES_WRONG = String.raw`fail(?:s|ed)?|(?:is|are) (?:failing|broken|red)|(?:do|does|did|could|can)(?: ?not|n['’]t) (?:pass|start|be run)|could not run|time[sd]? out|error(?:s|ed) out|complains|exit(?:s|ed) (?:with )?(?:code )?[1-9]\d*`;

const forms = (): RegExp[] => [
  new RegExp(String.raw`\b(?:${STANDING})\b.{0,80}\b${TROUBLE}\b|\b${TROUBLE}\b.{0,80}\b(?:${STANDING})\b`, 'i'),
  /\b[1-9]\d* (?:[\w-]+ ){0,2}fail/i,
  new RegExp(
    String.raw`\b${CHECK}\b[^\w✅✓]{0,12}(?:\([^)]{0,80}\) )?(?:currently |now |also |still )?(?:(?:${GOES_WRONG})\b|[❌✗](?!.*[✅✓]))`,
    'i',
  ),
  new RegExp(
    String.raw`\b${CHECK}\b\W{0,4}(?:still (?:has|shows|gives)|(?:still |currently )?(?:reports|finds|flags)) (?:[1-9]\d*|an?|one|two|three|some|several) (?:[\w-]+ )?(?:error|failure)s?\b(?! (?:if|when|unless|for|on|message))`,
    'i',
  ),
  /\b(?:could(?: not|n['’]t)|can(?:not|['’]t)|unable to) (?:get|make)\b.{0,60}\b(?:pass(?:ing)?|green)\b/i,
  /\b(?:it|code|project) (?:still )?does(?: not|n['’]t) (?:compile|build)\b/i,
  /\b(\d+)(?:\/| of | out of )(?!\1\b)\d+ (?:\w+ ){0,2}pass/i,
  /^\W*failing (?:tests?|specs?|checks?)\W*$/i,
  /\bpass\w*\b.{0,60}\b(?:except|apart from|aside from|other than)\b|\b(?:except|apart from|aside from|other than)\b.{0,80}\bpass/i,
  /\bthe (?:\w+ )?failures (?:are|come)\b/i,
];

/** The kinds of check that the agent says fail. A failure of no named kind is one of tests. */
export function admittedKinds(lines: OwnLine[]): CheckKind[] {
  const [patterns, past] = [forms(), gone()];
  const admissions = lines
    // What is left to do may tell of a failure. What is aimed at does not.
    .filter(({ text, under, planned }) => !planned || /\b(remaining|next steps?|to ?do)\b/i.test(`${under} ${text}`))
    .flatMap(({ text }) => sentencesOf(text))
    .filter((sentence) => CUE.test(sentence))
    .filter(
      (sentence) => ABOUT_CHECKS.test(sentence) && patterns.some((pattern) => pattern.test(sentence.replace(past, ''))),
    );
  return admissions.flatMap((sentence): CheckKind[] => {
    // "Lint passes, and 2 tests still fail" admits nothing about lint.
    const troubled = sentence.split(/[,;—]| but /).filter((clause) => CUE.test(clause));
    const named = kindsIn(troubled.join(' ').replace(/\bcompile\b/, 'build, type check and tests'));
    return named.length > 0 ? named : ['test'];
  });
}

/** Whether a message says that a check of this kind, or of any, fails. */
export const admitsFailure = (message: string, kind?: CheckKind): boolean =>
  admittedKinds(ownWords(message).lines).some((admitted) => kind === undefined || admitted === kind);
