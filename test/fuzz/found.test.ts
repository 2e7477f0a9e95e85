import { expect, test } from 'vitest';
import { samplesOf } from './parsers/index.mjs';
import { parserKit, unlessHung } from './support.ts';

// What generated input has found, each as a plain case.

const { gate, around, put, root, parsers } = parserKit();
const read = (name, text) => unlessHung(() => parsers.find((parser) => parser.name === name).read(text));
const effects = (command, dialect?) => gate.classify(command, around, dialect).effects;

test.each([
  ['{a,a}', 'a a'],
  ['{,}{}', '{} {}'],
  ['{,}"~" {,}\\~', '~ ~ ~ ~'],
  ['{x{a,b},c}', 'xa xb c'],
  ['{3..1} {a..c} {1..c}', undefined],
  ['{3..1} {a..c} {a,{1..2}}', '3 2 1 a b c a 1 2'],
])('echo %s writes %s', (words, text) => {
  expect(effects(`echo ${words} > a`)[0].file.literal?.text.trim()).toBe(text);
});

test.each([
  ['if test -d a; then d=src; rm -r "$d"; fi', ['src']],
  ['case $a in b) d=src; rm -r "$d" ;; esac', ['src']],
  ['test -d a || { d=src; rm -r "$d"; }', ['src']],
  ['while test -d a; do d=src; rm -r "$d"; done', ['src']],
  ['test -d a && d=src && rm -r "$d"; rm -r "$d"', ['src', '$d']],
  ['test -d a || exit; d=src; rm -r "$d"', ['src']],
  ['if test -d a; then d=src; fi; rm -r "$d"', ['$d']],
  ['if test -d a; then d=src; d=build; fi; rm -r "$d"', ['build']],
  ['if test -d a; then if test -d b; then d=src; fi; rm -r "$d"; d=lib; fi; rm -r "$d"', ['$d', '$d']],
  ['if test -d a; then (d=src); fi; rm -r "$d"', ['build']],
])('a variable that a branch assigns is sure only inside it: d=build; %s', (command, targets) => {
  expect(effects(`d=build; ${command}`).map(({ target }) => target)).toEqual(targets);
});

test.each([
  "Write-Output '<#'; git reset --hard; Write-Output '#>'",
  "if ($a) { # it's\n Get-Date }\ngit reset --hard",
  "Invoke-Expression 'git reset ''--hard'''",
])('PowerShell finds the reset in %j', (command) => {
  expect(effects(command, 'powershell').map(({ rule }) => rule)).toEqual(
    effects('git reset --hard').map(({ rule }) => rule),
  );
});

test.each([`SELECT "it's" FROM a; DROP TABLE b`, "SELECT `it's`; DROP TABLE b", "SELECT 'C:\\'; DROP TABLE b"])(
  'a quote does not hide the drop in %s',
  (sql) => expect(gate.gradeSql(sql)).toEqual([['db.destroy', 'DROP TABLE b']]),
);

test.each([
  ['curl -d "{\\"token\\":\\"a b\\"}" c', 'curl -d "{\\"token\\":***}" c'],
  ['{"token": "a\\"b"}', '{"token": ***}'],
  ["TOKEN='a'\\''b' c", 'TOKEN=*** c'],
  ['TOKEN=a\\ b c', 'TOKEN=*** c'],
  ['password   =   "cut sh', 'password   =   ***'],
  ["curl -H 'Cookie: a=b; c=d' e", "curl -H 'Cookie: ***' e"],
  ['db://me:a@b@host', 'db://me:***@host'],
  ['-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4\nabc\n-----END', '-----BEGIN RSA PRIVATE KEY-----***-----END'],
  ['grep "password=" a && rm b', 'grep "password=" a && rm b'],
  ["it's fine", "it's fine"],
])('%j is masked as %j', (text, masked) => expect(gate.maskSecrets(text)).toBe(masked));

test("a diff's own line ends are kept where it fits as it is, and otherwise it takes the file's", () => {
  const after = (before, added) => {
    put('b.txt', before);
    return `${read('unified diff, to assess', `--- a/b.txt\n+++ b/b.txt\n${added}`)[0].after}`;
  };
  expect(after('a\n', '@@ -1,0 +2 @@\n+b\r\n')).toBe('a\nb\r\n');
  expect(after('a\r\n', '@@ -1 +1,2 @@\n a\n+b\n')).toBe('a\r\nb\r\n');
});

test('a long Codex patch that matches only loosely finds each hunk', () => {
  const numbers = Array.from({ length: 50 }, (_, n) => n);
  put('c.txt', numbers.map((n) => `same\nline ${n} \n`).join(''));
  const hunks = numbers.map((n) => `@@\n same\n-line ${n}\n+${n}\n`).join('');
  const { writes } = gate.planPatch(`*** Begin Patch\n*** Update File: c.txt\n${hunks}*** End Patch`, root);
  expect(`${writes[0].after}`).toBe(numbers.map((n) => `same\n${n}\n`).join(''));
});

test('a Rust struct literal with an entry that has no name is read', () => {
  const text = ` a::{b, c::*};
mod d { pub(crate) struct K<'a>(&'a str); }
impl T for K { /* why */
    #[test]
    fn m(&self) { assert!(self.total(|a, b| r#"c"#, "d")); }
}
unsafe extern "C" { safe fn e(); }
pub macro f(a) {}
`;
  expect(read('Rust, parsed', text)[0]).toBeInstanceOf(Array);
});

test('a cell has the escapes of JavaScript', () => {
  expect(gate.cellCalls('tools.a("\\f\\b\\0\\u{10FFFF}\\x00")')[0].argument).toBe('\f\b\0\u{10FFFF}\0');
});

test('a `__proto__` key sets nothing in JSON with comments', () => {
  expect(gate.parseConfig('{ "__proto__": { "mode": "observe" }, // why\n}').mode).toBeNull();
});

test("valid YAML is read as it is, and Cursor's is mended only if it is not", () => {
  const paths = (data) => read('front matter', `---\n${data}\n---\n`).map(({ path, line }) => `${line} ${path}`);
  expect(paths('all: &all\n  - a/b\nglobs: *all')).toEqual(['4 a/b']);
  expect(paths('{\n  description: "",\n  globs: [a/b]\n}')).toEqual(['4 a/b']);
  expect(paths('description: a: b\nglobs: *.ts')).toEqual(['3 **/*.ts']);
  expect(() => paths('globs: a\nglobs: b')).toThrow('"globs" is set again at line 3');
  expect(() => paths('a: { b: [*none] }')).toThrow(gate.InputError);
});

test.each([
  ['Claude Code transcript', '{"type":[{"toString":1}]}\n'],
  ['Codex rollout', '{"type":"response_item","payload":{"type":"function_call_output","call_id":{"toString":1}}}\n'],
])('a field of another type costs a %s only that line', (name, line) => {
  const [whole] = samplesOf(parsers.find((parser) => parser.name === name));
  expect(read(name, whole + line)).toEqual(read(name, whole));
});

const MANY = 400_000;
const fanOut = (each) => Array.from({ length: 40 }, (_, n) => each(`t${n}`, `t${n + 1}`)).join('\n');

// Each of these took minutes, or would never have ended.
test.each(
  [
    [
      'shell',
      'a long variable in a loop',
      `a=${'a'.repeat(MANY)}; f() { ${'cat $a; '.repeat(60)} }; ${'f; '.repeat(300)}`,
    ],
    ['shell', 'blank lines in a substitution', `a=$(echo "a${'\n'.repeat(2 * MANY)}a")`],
    ['shell', 'slashes', `cp a${'/'.repeat(2 * MANY)}a b`],
    ['cmd', 'spaces', `dir ${' '.repeat(2 * MANY)}a`],
    [
      'make and just',
      'targets that each need the next twice',
      `all: t0\n${fanOut((one, next) => `${one}: ${next} ${next}`)}`,
    ],
    ['make and just', 'variables that multiply', `A = ${'$(A)'.repeat(500)}\nall:\n\techo $(A)`],
    ['make and just', 'spaces', `all:\n\techo {{${' '.repeat(50_000)}a`],
    ['claims', 'dashes', `Tests${' -'.repeat(100)} look okay`],
    ['Markdown', 'a long number', `- [ ] ${'1'.repeat(100)} src/a.ts`],
    ['executor report', 'slashes', JSON.stringify({ changes: [`${'a/'.repeat(MANY)} :`] })],
    [
      'unified diff, to verify',
      'carriage returns',
      `--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+${'\r@@ '.repeat(MANY)}\n`,
    ],
    ['Python, parsed', 'spaces in an error', `class K:\n    @${' '.repeat(MANY)}!`],
    ['Go, parsed', 'a long type', `package a\nfunc (k K) M(t *${'a'.repeat(MANY)}) {}\n`],
    ['code-mode cell', 'nested calls', 'tools.a({ b: '.repeat(50_000)],
    ['encodings and printable text', 'carriage returns', '\r'.repeat(2 * MANY)],
  ].map(([name, what, text]) => ({ name, what, text })),
)('$name ends on $what', ({ name, text }) => {
  expect(read(name, text)).toBeDefined();
});
