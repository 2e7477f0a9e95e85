import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from './support.ts';

const MODULE = { 'go.mod': 'module example.com/app\n\ngo 1.22\n' };
const lib = (code) => `package lib\n${code}\n`;
const user = (code) => `package main\nimport "example.com/app/lib"\nfunc main() {\n${code}\n}\n`;

/** Each row: the package before and after, statements that start on line 4, and the kind and broken lines that follow. */
const ROWS = {
  'a body': ['func F() int { return 1 }', 'func F() int { return 2 }', 'lib.F()', 'behavioural', []],
  'layout and comments': [
    'func F(a int) {}',
    '// F does nothing.\nfunc F(\n\ta int,\n) {\n}',
    'lib.F(1)',
    'cosmetic',
    [],
  ],
  'a directive': ['func F() {}', '//go:noinline\nfunc F() {}', 'lib.F()', 'behavioural', []],
  'the C code above a cgo import': [
    '// int n = 1;\nimport "C"\nfunc F() {}',
    '// int n = 2;\nimport "C"\nfunc F() {}',
    'lib.F()',
    'behavioural',
    [],
  ],
  "a parameter's name": ['func F(a int) {}', 'func F(b int) {}', 'lib.F(1)', 'behavioural', []],
  'an unexported function': ['func F() {}\nfunc g() {}', 'func F() {}\nfunc g(a int) {}', 'lib.F()', 'behavioural', []],
  'a new parameter': ['func F(a int) {}', 'func F(a, b int) {}', 'lib.F(1)\n_ = lib.F', 'contract', ['4']],
  'a variadic parameter': ['func F(a int) {}', 'func F(a int, b ...int) {}', 'lib.F(1)', 'contract', []],
  'no longer variadic': [
    'func F(a ...int) {}',
    'func F(a int) {}',
    'lib.F(1)\nlib.F(1, 2)\nlib.F()',
    'contract',
    ['5', '6'],
  ],
  'a literal of another type': ['func F(a int) {}', 'func F(a string) {}', 'lib.F(1)', 'contract', ['4']],
  'a new result': [
    'func F() int { return 1 }',
    'func F() (int, error) { return 1, nil }',
    'lib.F()\nn := lib.F()',
    'contract',
    ['5'],
  ],
  'a function that is unexported': ['func F() {}', 'func f() {}', 'lib.F()', 'contract', ['4']],
  'a field': [
    'type T struct{ A, B int }',
    'type T struct{ A int }',
    '_ = lib.T{A: 1}\n_ = []lib.T{{B: 1}}\nvar t lib.T\nt.B++',
    'contract',
    ['5', '7'],
  ],
  'an unexported field, whose name another package uses': [
    'type T struct{ a int }',
    'type T struct{}',
    'var t lib.T\nother(t).a++',
    'contract',
    [],
  ],
  'a method, on values of a known type and of an unknown one': [
    'type T struct{}\nfunc New() *T { return nil }\nfunc (t *T) Run() {}',
    'type T struct{}\nfunc New() *T { return nil }\nfunc (t *T) Run(n int) {}',
    't := lib.New()\nt.Run()\nlib.New().Run()\nall()[0].Run()\n// t.Run()',
    'contract',
    ['5', '6', '7?'],
  ],
};

test.each(Object.entries(ROWS))('%s', (_, [before, after, use, kind, lines]) => {
  const made = repo({ ...MODULE, 'lib/lib.go': lib(before), 'main.go': user(use) });
  const { files, breaks, missing_evidence } = assess(made, { 'lib/lib.go': lib(after) });
  expect([files[0].kind, places(breaks), missing_evidence]).toEqual([kind, lines.map((line) => `main.go:${line}`), []]);
});

test('uses are found in the package, through every form of import, and nowhere else', () => {
  const made = repo({
    ...MODULE,
    'lib/price.go': lib('func Price() int { return 1 }'),
    'lib/other.go': lib('func Other() int {\nreturn Price()\n}'),
    'lib/unrelated.go': lib('func Unrelated() {}'),
    'lib/shadow.go': lib('func a(Price int) int { return Price } // Price\nvar s = T{Price: "Price()"}'),
    'lib/price_test.go': lib('func TestPrice() { Price() }'),
    'lib/outside_test.go': 'package lib_test\nimport "example.com/app/lib"\nfunc TestOther() { lib.Other() }\n',
    'plain/a.go': user('lib.Price()\nlib := 1\nlib.Price()\nUnrelated()'),
    'alias/a.go': 'package a\nimport l "example.com/app/lib"\nvar v = l.Price()\n',
    'dot/a.go': 'package a\nimport . "example.com/app/lib"\nvar v = Price()\n',
    'own/a.go': 'package a\nfunc Price() {}\n',
    'own/b.go': 'package a\nimport "example.com/elsewhere/lib"\nvar v, w = Price(), lib.Price()\n',
    'nested/go.mod': 'module example.com/nested\nreplace example.com/app => ../\n',
    'nested/a.go': user('lib.Price()'),
    'odd/a.go': 'package even\nfunc Two() {}\n',
    'misnamed/a.go': 'package a\nimport "example.com/app/odd"\nvar v = even.Two()\n',
  });
  const { dependents, affected_tests } = made.json('dependents lib/price.go');
  expect(places(dependents)).toEqual([
    'alias/a.go:3',
    'dot/a.go:3',
    'lib/other.go:3',
    'lib/price_test.go:2',
    'nested/a.go:4',
    'plain/a.go:4',
  ]);
  expect(affected_tests).toEqual(['lib/outside_test.go', 'lib/price_test.go']);
  expect(usersOf(made, 'odd/a.go#Two')).toEqual(['misnamed/a.go:3']);
});

test('a function may move within its package, and a deleted file breaks only the uses of its own names', () => {
  const made = repo({
    ...MODULE,
    'lib/a.go': lib('func A() {}'),
    'lib/b.go': lib('func B() {}'),
    'main.go': user('lib.A()\nlib.B()'),
  });
  expect(assess(made, { 'lib/a.go': null, 'lib/c.go': lib('func A() {}') }).breaks).toEqual([]);
  expect(places(assess(made, { 'lib/a.go': null }).breaks)).toEqual(['main.go:4']);
});

test('a method may move within its package, and a type is gone though some of its methods are left', () => {
  const made = repo({
    ...MODULE,
    'lib/a.go': lib('type T struct{}\nfunc (T) Run() {}'),
    'lib/b.go': lib('func (T) Stop() {}'),
    'main.go': user('var t lib.T\nt.Run()\nt.Stop()'),
  });
  const moved = { 'lib/a.go': lib('type T struct{}'), 'lib/b.go': lib('func (T) Stop() {}\nfunc (T) Run() {}') };
  expect(assess(made, moved).breaks).toEqual([]);
  expect(places(assess(made, { 'lib/b.go': null }).breaks)).toEqual(['main.go:6']);
  expect(places(assess(made, { 'lib/a.go': lib('func (T) Run() {}') }).breaks)).toEqual([
    'lib/a.go:2',
    'lib/b.go:2',
    'main.go:4',
  ]);
});

test('the implementers of a changed interface are found by their methods', () => {
  const methods = (type, ...more) =>
    ['Get(k lib.Key) error', ...more].map((own) => `func (${type}) ${own} { return nil }`).join('\n');
  const file = (code) => `package other\nimport "example.com/app/lib"\n${code}\n`;
  const store = (more) => lib(`type Key string\ntype Store interface {\nGet(key Key) error\n${more}\n}`);
  const made = repo({
    ...MODULE,
    'lib/store.go': store('Put() error'),
    'asserted/a.go': file(`type A struct{}\n${methods('A', 'Put() error')}\nvar _ lib.Store = (*A)(nil)`),
    'silent/a.go': file(`type B struct{}\n${methods('B', 'Put() error')}`),
    'ready/a.go': file(`type C struct{}\n${methods('C', 'Put() error')}`),
    'ready/b.go': file('func (C) Drop() {}'),
    'unlike/a.go': file(`type D struct{}\n${methods('D', 'Put(n int) error')}`),
  });
  const broken = (more) => places(assess(made, { 'lib/store.go': store(more) }).breaks);
  expect(broken('Put() error\nDrop()')).toEqual(['asserted/a.go:4', 'silent/a.go:4?']);
  expect(broken('Put(force bool) error')).toEqual(['asserted/a.go:5', 'ready/a.go:5?', 'silent/a.go:5?']);
  expect(broken('')).toEqual([]);
});

test("a method's users are told from others of its name by the declared types on the way", () => {
  const made = repo({
    ...MODULE,
    'lib/conn.go': lib('type Conn struct{}\ntype File struct{}\nfunc (File) Flush() {}'),
    'lib/flush.go': lib('func (c *Conn) Flush() {}'),
    'lib/pool.go': lib(
      'type Pool struct{ *Conn; Log File }\nfunc Open() *Pool { return nil }\nfunc (p *Pool) Next() *Conn { return nil }',
    ),
    'main.go': user('p := lib.Open()\np.Flush()\np.Next().Flush()\np.Log.Flush()\nvar c lib.Conn\nall(c)[0].Flush()'),
  });
  expect(usersOf(made, 'lib/flush.go#Conn.Flush')).toEqual(['main.go:5', 'main.go:6', 'main.go:9?']);
});
