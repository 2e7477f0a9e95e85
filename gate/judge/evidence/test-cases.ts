import { lineCounter } from '../../base/text/line-numbers.ts';
import { codeOnly } from '../../parse/languages/lexical.ts';

/** A test, or a group of tests, as the text of a test file shows it. */
export interface TestCase {
  name: string;
  line: number;
  group: boolean;
  /** Its code up to the next test, without comments, strings or layout. */
  body: string;
  /** The same stretch as it is written, and with comments and strings blanked. It starts on `firstLine`. */
  text: string;
  code: string;
  firstLine: number;
  words: Set<string>;
  assertions: number;
  /** It runs once for each row of a table. */
  table: boolean;
  /** An unconditional skip, or a focus that skips every other test. */
  mark?: { kind: 'skip' | 'only'; line: number };
}

const SCRIPT_START =
  /(?<![\w.$])(?<prefix>[xf]?)(?<call>it|test|describe|suite|context|specify)(?<chain>(?:\.\w+(?:\((?:[^()]|\([^()]*\))*\)(?=[(.]))?)*)[ (]\s*(?<title>"[^"]*")/dg;
const NAMED_START =
  /^(?:[ \t]*(?:async )?def (?<py>test\w*)|[ \t]*class (?<group>\w*Test\w*)|func (?:\([^)]*\) )?(?<go>Test\w*)|[ \t]*(?:#\[[\w:]*test\b|@(?:Parameterized)?Test\b|\[(?:Fact|Theory|Test)\b)[^{]{0,400}?(?:fn|void|fun|Task) (?<other>\w+))/dgm;
const ASSERTION =
  /\b(?:expect(?:TypeOf)?\s*[(<.]|assert\w*!?\s*[(.<]|assert |Assert\.|require\.[A-Z]|t\.(?:Error|Fatal|Fail|is\b|true|false|deepEqual|equal|throws)|pytest\.raises|should\b)/g;
/** Assertions that cannot fail: of `true`, of a literal, or that a value equals itself. */
const TAUTOLOGY =
  /\b(?:assert(?:\.ok|\.?(?:is)?True|!)?|(?:Assert|require)\.(?:Is)?True|t\.true)[ (](?:t, )?[tT]rue\b(?= ?[,)\r\n]|$)|\bassert\b[^\n]{0,200}?(?: or True| \|\| true)\b|\bexpect\((?:true|false|\d+)\)|\bexpect\(([\w.]{1,80})\)\.to\w+\(\1\)|\bassert[._]?(?:\w{0,10}Equals?|equal|eq!)\(([\w.]{1,80}), ?\2\)/g;
const SKIP_MARKER =
  /@(?:unittest\.|pytest\.mark\.)?(?:skip|expectedFailure|xfail)\b(?!\((?!\s*(?:"|reason|\))))|@(?:Disabled|Ignore)\b|#\[ignore\b|\bSkip = /;
const SKIP_CALL =
  /^(?:[ \t]*)(?:\w+\.Skip(?:f|Now)?|pytest\.skip|self\.skipTest|(?:this|t|ctx|context)\.skip)\((?=\)|\s*")/m;

const SKIPS_FILE = /^pytestmark = \[?pytest\.mark\.skip\b/m;
const RETURNS_AT_ONCE = /^.*\n\s*(?=return;?[ \t\r]*\n)/;
const TABLE = /^\w+(?:\.\w+)*\.(?:each|for)\b|\.parametrize\(|@ParameterizedTest|\[Theory|\brange\b.*\n\s*t\.Run\(/;

interface Start {
  at: number;
  /** Where its annotations begin, which is where the test before it ends. */
  from: number;
  name: string;
  group: boolean;
  mark?: 'skip' | 'only';
}

function scriptStarts(code: string, text: string): Start[] {
  return [...code.matchAll(SCRIPT_START)].flatMap(({ index, groups = {}, indices }): Start[] => {
    const { prefix, call = '', chain = '' } = groups;
    if (/\.(step|use|extend|info|fail)\b/.test(chain)) return [];
    const [start = 0, end = 0] = indices?.groups?.title ?? [];
    const skipped = prefix === 'x' || /\.(skip|todo|fixme)\b|\.skipIf\(true\)|\.runIf\(false\)/.test(chain);
    const options = /^\s*,\s*\{[^{}]*\b(skip|only): (?:true|")/.exec(code.slice(end, end + 200))?.[1] as Start['mark'];
    const mark = skipped ? 'skip' : prefix === 'f' || /\.only\b/.test(chain) ? 'only' : options;
    const group = !/^(it|test|specify)$/.test(call) || chain.includes('.describe');
    return [{ at: index, from: index, name: text.slice(start + 1, end - 1), group, mark }];
  });
}

/** The start of the run of annotation lines, with their arguments, that ends at `at`. */
function annotationsFrom(code: string, at: number): number {
  const from = Math.max(0, at - 600);
  const found = /(?:^[ \t]*(?:@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?|#\[.*\])[ \t\r]*\n)+(?![\s\S])/m.exec(
    code.slice(from, at),
  );
  return found ? from + found.index : at;
}

function namedStarts(code: string): Start[] {
  return [...code.matchAll(NAMED_START)].map(({ index, groups = {}, 0: head }) => {
    const from = annotationsFrom(code, index);
    return {
      at: index + head.length,
      from,
      name: groups.py ?? groups.group ?? groups.go ?? groups.other ?? '',
      group: groups.group !== undefined,
      mark: SKIP_MARKER.test(code.slice(from, index + head.length)) ? 'skip' : undefined,
    };
  });
}

/** A call that skips is unconditional when it stands at the depth of the body's first statement. */
function skipCall(body: string): number | undefined {
  const opening = RETURNS_AT_ONCE.exec(body)?.[0];
  if (opening !== undefined && !/\bif\b/.test(opening)) return opening.length;
  const depth = /\n([ \t]*)\S/.exec(body)?.[1];
  const found = SKIP_CALL.exec(body);
  return found && /^[ \t]*/.exec(found[0])?.[0] === depth ? found.index : undefined;
}

export const countAssertions = (code: string): number =>
  (code.match(ASSERTION)?.length ?? 0) - (code.match(TAUTOLOGY)?.length ?? 0);
export const wordsOf = (code: string): Set<string> => new Set(code.match(/[A-Za-z_$][\w$]*/g));

/** Reads tests from the text alone, so it works for any language, and on a file that does not parse. */
export function testCases(path: string, text: string): TestCase[] {
  const code = codeOnly(path, text);
  const starts = /\.([cm]?[jt]sx?|rb|exs|dart)$/i.test(path) ? scriptStarts(code, text) : namedStarts(code);
  const lineAt = lineCounter(code);
  const skipsFile = SKIPS_FILE.test(code);
  return starts.map(({ at, from, name, group, mark = skipsFile && !group ? 'skip' : undefined }, index) => {
    const body = code.slice(at, starts[index + 1]?.from);
    const line = lineAt(from);
    const call = mark ? undefined : skipCall(body);
    return {
      name,
      line,
      group,
      body: body.replace(/[\s;,]+/g, ''),
      text: text.slice(at, at + body.length),
      code: body,
      firstLine: lineAt(at),
      words: wordsOf(body),
      assertions: countAssertions(body),
      table: !group && TABLE.test(code.slice(from, at + body.length)),
      mark: mark ? { kind: mark, line } : call === undefined ? undefined : { kind: 'skip', line: lineAt(at + call) },
    };
  });
}
