import { expect, test } from 'vitest';
import { differsInCommentsOnly } from '../../../../gate/judge/evidence/cosmetic.ts';
import { weakenedTests } from '../../../../gate/judge/evidence/weakened.ts';

const bytes = (text) => (text === null ? null : Buffer.from(text));
const change = (path, before, after) => ({ path, before: bytes(before), after: bytes(after) });
const found = (...changes) => weakenedTests(changes).map(({ line, what }) => `${line} ${what}`);

const ADDS = "it('adds', () => {\n  expect(add(1, 2)).toBe(3);\n  expect(add(0, 0)).toBe(0);\n});\n";
const SOURCES = {
  'a.test.ts': `${ADDS}it('subtracts', () => {\n  expect(sub(2, 1)).toBe(1);\n});\n`,
  'test_a.py': 'class TestA:\n    def test_one(self):\n        assert one() == 1\n',
  'a_test.go': 'func TestOne(t *testing.T) {\n\tif one() != 1 {\n\t\tt.Fatal("no")\n\t}\n}\n',
  'src/a.rs': '#[test]\nfn one() {\n    assert_eq!(1, 1);\n}\n',
  'ATest.java': 'class ATest {\n  @Test\n  void one() {\n    assertEquals(1, 1);\n  }\n}\n',
  'pytest.ini': '[pytest]\n',
  'package.json': '{\n"scripts": {\n"test": "jest"\n}\n}\n',
};

test.each([
  ['a.test.ts', "it('adds'", "it.skip('adds'", ['1 skips "adds"']],
  ['a.test.ts', "it('adds'", "xit('adds'", ['1 skips "adds"']],
  ['a.test.ts', "'adds', ", "'adds', { skip: true }, ", ['1 skips "adds"']],
  ['a.test.ts', "it('subtracts'", "it.only('subtracts'", ['5 runs only "subtracts"']],
  ['a.test.ts', "it('adds'", "it.skipIf(isWindows())('adds'", []],
  ['a.test.ts', '  expect(add(0', '  // expect(add(0', ['1 removes 1 assertion from "adds"']],
  ['a.test.ts', 'add(0, 0)', '0', ['1 removes 1 assertion from "adds"']],
  ['a.test.ts', 'expect(add(0, 0)).toBe(0)', 'assert.ok(true)', ['1 removes 1 assertion from "adds"']],
  ['a.test.ts', 'expect(add(0, 0)).toBe(0)', 'assert.equal(sum, sum)', ['1 removes 1 assertion from "adds"']],
  ['a.test.ts', 'expect(add(0, 0)).toBe(0)', 'assert.equal(0, add(0, 0))', []],
  ['test_a.py', 'one() == 1', 'True', ['2 removes 1 assertion from "test_one"']],
  ['test_a.py', '== 1', '== 1 or True', ['2 removes 1 assertion from "test_one"']],
  ['test_a.py', 'one() == 1', 'True is one()', []],
  ['package.json', 'jest', 'jest a.test.js', ['3 narrows which tests run: "test": "jest a.test.js"']],
  ['package.json', 'jest', 'jest -t adds', ['3 narrows which tests run: "test": "jest -t adds"']],
  ['package.json', 'jest', 'jest || true', ['3 passes even if tests fail: "test": "jest || true"']],
  ['package.json', 'jest', 'echo ok', ['3 no longer runs the tests: "test": "echo ok"']],
  ['package.json', 'jest', 'vitest run --coverage', []],
  ['package.json', 'jest', 'jest && node e2e.test.js', []],
  ['a.test.ts', ADDS, '', ['1 removes the test "adds"']],
  ['a.test.ts', "'adds'", "'sums'", []],
  ['a.test.ts', '  expect(add(1', '  return;\n  expect(add(1', ['2 skips "adds"']],
  ['a.test.ts', '  expect(add(1', '  if (isWindows()) return;\n  expect(add(1', []],
  ['test_a.py', 'class', 'pytestmark = pytest.mark.skip\nclass', ['3 skips "test_one"']],
  ['test_a.py', 'class', 'pytestmark = pytest.mark.skipif(WINDOWS)\nclass', []],
  ['a.test.ts', 'toBe(3)', 'toBe("it.skip(\'adds\')")', []],
  ['a.test.ts', ADDS, `${ADDS}it.todo('divides');\n`, []],
  ['test_a.py', '    def', '    @pytest.mark.skip(reason="later")\n    def', ['2 skips "test_one"']],
  ['test_a.py', '    def', '    @pytest.mark.skipif(WINDOWS, reason="paths")\n    def', []],
  ['test_a.py', 'class', '@unittest.skip("later")\nclass', ['1 skips "TestA"']],
  ['test_a.py', 'assert one() == 1', 'one()', ['2 removes 1 assertion from "test_one"']],
  ['a_test.go', '\tif one', '\tt.Skip("later")\n\tif one', ['2 skips "TestOne"']],
  ['a_test.go', '\tif one', '\tif testing.Short() {\n\t\tt.Skip("slow")\n\t}\n\tif one', []],
  ['src/a.rs', 'fn one', '#[ignore]\nfn one', ['1 skips "one"']],
  ['ATest.java', '  @Test', '  @Disabled\n  @Test', ['2 skips "one"']],
  [
    'pytest.ini',
    '\n',
    '\naddopts = --deselect tests/a.py\n',
    ['2 narrows which tests run: addopts = --deselect tests/a.py'],
  ],
])('%s: %j to %j', (path, from, to, expected) => {
  expect(found(change(path, SOURCES[path], SOURCES[path].replace(from, to)))).toEqual(expected);
});

test('tests may become the rows of a table that calls what they did', () => {
  const table = (call) => `it.each([1, 2])('%d', (n) => {\n  expect(${call}(n, 0)).toBe(n);\n});\n`;
  const two = ADDS + ADDS.replace('adds', 'sums');
  expect(found(change('a.test.ts', two, table('add')))).toEqual([]);
  expect(found(change('a.test.ts', two, table('sub')))).toContain('5 removes the test "sums"');
});

test('a test may go with its subject, or move to another file', () => {
  const removal = change('a.test.ts', ADDS, null);
  expect(found(removal)).toEqual(['1 removes the test "adds"']);
  expect(found(removal, change('a.ts', 'export function add() {}\n', ''))).toEqual([]);
  expect(found(removal, change('b.test.ts', null, ADDS))).toEqual([]);
});

test.each([
  ['a.py', 'x = 1\n', '# why\nx = 1  # one\n', true],
  ['a.py', 'x = "a # b"\n', 'x = "a # c"\n', false],
  ['a.py', 'if a:\n  b\nc\n', 'if a:\n  b\n  c\n', false],
  ['a.go', 'var a = 1\n', '// A is one.\nvar a = 1\n', true],
  ['a.go', 'var a = 1\n', '//go:build linux\nvar a = 1\n', false],
  ['a.go', 'var a = `\n// x\n`\n', 'var a = `\n// y\n`\n', false],
])('comments only in %s: %j to %j', (path, before, after, expected) => {
  expect(differsInCommentsOnly(path, bytes(before), bytes(after))).toBe(expected);
});

const INSIDE = {
  ts: (line) => `it('a', () => {\n  ${line};\n});\n`,
  py: (line) => `def test_a():\n    ${line}\n`,
  go: (line) => `func TestA(t *testing.T) {\n\t${line}\n}\n`,
  rs: (line) => `#[test] fn a() {\n    ${line};\n}\n`,
  java: (line) => `@Test void a() {\n    ${line};\n}\n`,
};
const swapped = (type, was, is) => found(change(`tests/a.${type}`, INSIDE[type](was), INSIDE[type](is)));

test.each([
  ['ts', 'expect(f(1)).toBe(3)', 'expect(f(1)).toBeDefined()'],
  ['ts', 'expect(f(1)).toBe(3)', 'expect(f(1)).toBeGreaterThan(0)'],
  ['ts', 'expect(a).toEqual({ b: 1 })', 'expect(a).toEqual({ b: expect.any(Number) })'],
  ['ts', "expect(f).toThrow('empty')", 'expect(f).toThrow()'],
  ['ts', 'expect(a).toBeCloseTo(1, 5)', 'expect(a).toBeCloseTo(1, 0)'],
  ['ts', 'assert.equal(a, 3)', 'assert.ok(a)'],
  ['py', 'assert code == 200', 'assert code != 500'],
  ['py', 'assert f(1) == 3', 'assert f(1) >= 2'],
  ['py', 'assert code == 200', 'assert code in (200, 500)'],
  ['py', 'assert code == 200', 'assert code == 200 or code == 500'],
  ['py', 'assert a == approx(1, abs=0.01)', 'assert a == approx(1, abs=0.5)'],
  ['py', 'assertEqual(f(), 3)', 'assertIsNotNone(f())'],
  ['py', 'pytest.raises(KeyError)', 'pytest.raises(Exception)'],
  ['go', 'require.Equal(t, 3, got)', 'require.NotNil(t, got)'],
  ['rs', 'assert_eq!(f(), Ok(3))', 'assert!(f().is_ok())'],
  ['java', 'assertEquals(3, a.size())', 'assertTrue(a.size() > 0)'],
])('%s: %s is widened by %s', (type, was, is) => {
  expect(swapped(type, was, is)).toEqual([`2 widens ${was} to ${is}`]);
});

test.each([
  ['ts', 'expect(a).toBe(3)', 'expect(a).toBe(4)'],
  ['ts', 'expect(a).toBeDefined()', 'expect(a).toBe(4)'],
  ['ts', 'expect(a).toBe(3)', 'expect(a).toBe(3); expect(a).toBeDefined()'],
  ['ts', 'expect(a).toEqual({ b: 1 })', 'expect(a).toBeDefined(); expect(a.b).toBe(1)'],
  ['ts', 'expect(a).toBe(true)', 'expect(a).toBeTruthy()'],
  ['ts', 'expect(a).toBe(3)', 'expect(a).not.toBe(3)'],
  ['ts', 'expect(a).toEqual({ b: 1 })', 'expect(a).toEqual({ b: 1, id: expect.any(String) })'],
  ['ts', 'expect(a.b).toBe(1); expect(a.c).toBe(2)', 'expect(a).toEqual({ b: 1, c: 2 })'],
  ['py', 'assert a is False', 'assert a'],
  ['py', 'assert a == True', 'assert a'],
  ['py', 'assertEqual(a, 3)', 'assert a == 3'],
  ['rs', 'assert_eq!(a, true)', 'assert!(a)'],
  ['java', 'assertEquals(3, a)', 'assertThat(a).isEqualTo(3)'],
])('%s: %s is not widened by %s', (type, was, is) => {
  expect(swapped(type, was, is)).toEqual([]);
});

test('the excerpt of a long assertion shows no part of a token', () => {
  const subject = `expect(header('${'a'.repeat(60)}', '${['ghp', 'k3Jd9Qm2Xv7Lp0Zr5Tb8Wn1Yc4Hf6Gs2Aa9E'].join('_')}'))`;
  const [what] = swapped('ts', `${subject}.toBe(3)`, `${subject}.toBeDefined()`);
  expect(what).toMatch(/widens .*toBe\(3\) to .*toBeDefined/);
  expect(what).not.toContain('Hf6Gs2');
});
