/** What one assertion is about, and how much it says of it. */
export interface Assertion {
  subject: string;
  /** 2 for one value, 1 for a part or a range, and 0 for hardly more than that there is something. */
  strength: number;
  /** How far a number may be off. */
  tolerance?: number;
  /** As it is written, and where in the test it starts. */
  text: string;
  at: number;
}

/** How much of a call is read, and how many changed assertions of one test are compared, each with each. */
const MAX_CALL = 4000;
const MAX_CHANGED = 200;

const CALL =
  /\bexpect\(|\b(?:assert\w*!?|(?:assert|Assert|require|t)\.\w+|pytest\.raises)\(|(?<=^[ \t]*)assert (?!\()/gm;
/** By the name of the function or the matcher, without its `to`, `assert` and the like. */
const STRENGTHS = [
  /^(BeDefined|BeTruthy|not\.Be(Null|Undefined|Nil)|Is?NotNone|(Is)?NotN(ull|il)|NotEmpty|True|truthy|ok|)$/i,
  /^(Contain(s|Equal|Text)?|Match(es|Object)?|HaveProperty|Be(GreaterThan|LessThan)(OrEqual)?|BeInstanceOf|BeTypeOf|BeOneOf|not\.(Be|Equal)|In|Regexp?|(Greater|Less)(Or)?(Equal)?|IsInstance|Not_?Equals?|ne|HaveBeenCalled|Error|include)$/i,
  /^(Be|(Deep)?(Strict)?Equals?|AreEqual|eq|is|Same|EqualError|ErrorIs|Have(Length|Text|BeenCalled(With|Times|Once))|Len|BeCloseTo|AlmostEqual|InDelta)$/i,
];
const THROWS = /^(Throw(Error)?|throws|rejects|raises|Raises(Regex)?)$/;
const WILDCARD = /\bexpect\.(any|anything|\w+Containing|stringMatching)\(|\b(mock\.)?ANY\b/;

/** The arguments of the call whose bracket is at `open`, and where it ends. `code` has no strings or comments. */
function argumentsAt(code: string, open: number): { spans: [number, number][]; end: number } {
  const spans: [number, number][] = [];
  let [depth, start, at] = [0, open + 1, open];
  for (; at < Math.min(code.length, open + MAX_CALL); at++) {
    const char = code[at] ?? '';
    depth += '([{'.includes(char) ? 1 : ')]}'.includes(char) ? -1 : 0;
    if (depth === 0 || (depth === 1 && char === ',')) {
      if (code.slice(start, at).trim()) spans.push([start, at]);
      start = at + 1;
    }
    if (depth === 0) break;
  }
  return { spans, end: at + 1 };
}

const plainCode = (text: string): string => text.replace(/\s+/g, '').replaceAll("'", '"');

function toleranceOf(name: string, args: string[]): number | undefined {
  const digits = name === 'BeCloseTo' ? (args[2] ?? 2) : /places=(\d+)/.exec(args.join())?.[1];
  if (digits !== undefined) return 10 ** -Number(digits);
  const given = name === 'InDelta' ? args[2] : /\b(?:abs|rel|delta|[ar]tol)=([\d.e-]+)/.exec(args.join())?.[1];
  return given === undefined ? undefined : Number(given);
}

type Reading = Omit<Assertion, 'text' | 'at'>;

/** `assert a == b`, and the same inside `assert!` or `assertTrue`. */
function condition(code: string, text: string): Reading[] {
  const flat = code.replace(/\((?:[^()]|\([^()]*\))*\)/g, (inner) => '_'.repeat(inner.length));
  const { 0: operator = '', index = flat.length } = /[!=]==?|[<>]=?| is not | in | is /.exec(flat) ?? {};
  const sides = [text.slice(0, index), text.slice(index + operator.length)].map(plainCode);
  const exact = /^(===?| is )$/.test(operator) && !/ or |\|\|/.test(flat);
  const strength = exact ? 2 : operator === '' || operator === ' is not ' ? 0 : 1;
  const tolerance = toleranceOf('', sides);
  // `a.is_ok()` and `a.contains(b)` are about `a`.
  const subjects = exact
    ? sides
    : sides.map((side) => side.replace(/\.(is_(ok|some)|contains|includes|starts_?with)\(.*/i, ''));
  return subjects.filter(Boolean).map((subject) => ({ subject, strength, tolerance }));
}

function byName(name: string, args: string[], subjects: string[]): Reading[] {
  if (THROWS.test(name)) {
    const named = args.slice(name.startsWith('raises') || name.startsWith('Raises') ? 0 : 1);
    const says = named.filter((arg) => !/^(Base)?(Exception|Error)$/.test(arg)).length;
    return [{ subject: /^raises/i.test(name) ? 'raises' : (subjects[0] ?? ''), strength: Math.min(says, 2) }];
  }
  const rank = STRENGTHS.findIndex((names) => names.test(name));
  const strength = rank === 2 && WILDCARD.test(args.join()) ? 1 : rank;
  return rank === -1 ? [] : subjects.map((subject) => ({ subject, strength, tolerance: toleranceOf(name, args) }));
}

/** The assertions in a test. One whose arguments could be either way round counts as about each. */
export function assertionsIn(code: string, text: string): Assertion[] {
  return [...code.matchAll(CALL)].flatMap(({ 0: head, index: at }) => {
    const start = at + head.length;
    const made = (end: number, readings: Reading[]): Assertion[] =>
      readings.map((reading) => ({ ...reading, at, text: text.slice(at, end).replace(/\s+/g, ' ') }));
    if (head === 'assert ') {
      const end = start + (/^.*?(?=, f?"|\s*$)/m.exec(code.slice(start, start + 500))?.[0].length ?? 0);
      return made(end, condition(code.slice(start, end), text.slice(start, end)));
    }
    const { spans, end } = argumentsAt(code, start - 1);
    const texts = (found: [number, number][]): string[] => found.map((span) => plainCode(text.slice(...span)));
    const args = texts(spans).filter((arg) => arg !== 't');
    if (head === 'expect(') {
      const chain = /^\s*(?:\.(?:resolves|rejects|to(?=\.)))?\s*\.((?:not\.)?)(?:to)?(\w+)\(/.exec(
        code.slice(end, end + 200),
      );
      if (!chain) return [];
      const matcher = argumentsAt(code, end + chain[0].length - 1);
      const subject = args.slice(0, 1);
      return made(matcher.end, byName(`${chain[1]}${chain[2]}`, [...subject, ...texts(matcher.spans)], subject));
    }
    const name = head.replace(/^(assert|Assert|require|t|pytest)[._]?|!?\($/g, '');
    const [first] = spans.slice(spans.length - args.length);
    return first && /^(True|ok|)$/i.test(name)
      ? made(end, condition(code.slice(...first), text.slice(...first)))
      : made(end, byName(name, args, args.slice(0, 2)));
  });
}

const isLiteral = (subject: string): boolean => /^(["`\d[{-]|(true|false|null|nil|none|undefined)$)/i.test(subject);

const isPartOf = (part: string, whole: string): boolean =>
  part.includes(whole) && new RegExp(`(?<![\\w.])${whole.slice(0, 200).replace(/\W/g, '\\$&')}(?!\\w)`).test(part);

function saysLess(is: Assertion, was: Assertion): boolean {
  if ((is.tolerance ?? 0) > (was.tolerance ?? Number.POSITIVE_INFINITY)) return true;
  // `a == true` says no more than `a`. What was nothing, or is now denied, has a new expected value.
  const isFlag = /\b(true|false|none|null|nil|undefined)[\s,)]*$|\((t, )?(true|false|null|nil),/i.test(was.text);
  const unsigned = (text: string): string => plainCode(text).replace(/not[._]?|[!=]=+|_(ne|eq)!/gi, '');
  // A wildcard for a new field leaves the old ones as they were.
  const fields = (text: string): number => text.split(/:/).length;
  const grows = WILDCARD.test(is.text) && fields(is.text) > fields(was.text);
  return is.strength < was.strength && !isFlag && !grows && unsigned(is.text) !== unsigned(was.text);
}

function onlyIn(these: Assertion[], others: Assertion[]): Assertion[] {
  const texts = new Set(others.map(({ text }) => plainCode(text)));
  return these.filter(({ subject, text }) => !isLiteral(subject) && !texts.has(plainCode(text))).slice(0, MAX_CHANGED);
}

/** How many assertions on the parts of a value gave way to an exact one on the whole of it. */
export function merged(old: Assertion[], now: Assertion[]): number {
  const wholes = onlyIn(now, old).filter(({ strength, text }) => strength === 2 || text.includes('MatchObject('));
  const parts = onlyIn(old, now).filter((was) =>
    wholes.some(({ subject }) => subject !== was.subject && isPartOf(was.subject, subject)),
  );
  return Math.max(0, new Set(parts.map(({ at }) => at)).size - 1);
}

/** The assertions that now say less of their subject than one that they replace, each with that one. */
export function widened(old: Assertion[], now: Assertion[]): [was: Assertion, is: Assertion][] {
  const [gone, fresh] = [onlyIn(old, now), onlyIn(now, old)];
  return gone.flatMap((was): [Assertion, Assertion][] => {
    // Assertions on its parts may say as much as the one on the whole did.
    const heirs = fresh.filter(({ subject }) => isPartOf(subject, was.subject));
    const [is] = heirs;
    return is?.subject === was.subject && heirs.length === 1 && saysLess(is, was) ? [[was, is]] : [];
  });
}
