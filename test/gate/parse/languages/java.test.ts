import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from './support.ts';

const MAIN = 'src/main/java';
const [A, USER] = [`${MAIN}/lib/A.java`, `${MAIN}/app/User.java`];
const lib = (code) => `package lib;\npublic ${code}\n`;
const user = (code) => `package app;\nimport lib.*;\nclass User { void use(A a) {\n${code}\n} }\n`;

/** Each row: type `A` before and after, statements that start on line 4, and the kind and broken lines that follow. */
const ROWS = {
  'a body': [
    'class A { public int f() { return 1; } }',
    'class A { public int f() { return 2; } }',
    'a.f();',
    'behavioural',
    [],
  ],
  'layout and comments': ['class A { void f() {} }', 'class A {\n/** None. */\nvoid f() {\n}\n}', '', 'cosmetic', []],
  'what is private, and the order of overloads': [
    'class A { private int n; public void f() {} public void f(int a) {} }',
    'class A { private void g() {} public void f(int b) {} public void f() {} }',
    'a.f();',
    'behavioural',
    [],
  ],
  'a new parameter, on values of a known type and of an unknown one': [
    'class A { public void send(int a) {} }',
    'class A { public void send(int a, int b) {} }',
    'a.send(1);\nvar b = new A(); b.send(1);\nall[0].send(1);\nRunnable r = a::send;\n// a.send(1);',
    'contract',
    ['4', '5', '6?'],
  ],
  'one of the overloads': [
    'class A { public static void f() {} public static void f(int a) {} public static void f(String a) {} }',
    'class A { public static void f() {} public static void f(String a) {} }',
    'A.f();\nA.f(1);\nA.f("a");\nA.f(x);',
    'contract',
    ['5'],
  ],
  'no longer variadic': [
    'class A { public void f(int... a) {} }',
    'class A { public void f(int a) {} }',
    'a.f(1);\na.f(1, 2);\na.f();',
    'contract',
    ['5', '6'],
  ],
  'a first constructor': [
    'class A {}',
    'class A { public A(int n) {} }',
    'new A();\nclass B extends A { B() {\nsuper(); } }',
    'contract',
    ['4', '6'],
  ],
  'a component of a record': [
    'record A(int x) {}',
    'record A(int y, int z) {}',
    'new A(1);\na.x();',
    'contract',
    ['4', '5'],
  ],
  'a constant of an enum': [
    'enum A { X, Y }',
    'enum A { X }',
    'f(A.X);\nf(A.Y);\nswitch (a) { case Y: }',
    'contract',
    ['5', '6'],
  ],
  'a method kept within the package': [
    'class A { public void f() {} }',
    'class A { void f() {} }',
    'a.f();',
    'contract',
    ['4'],
  ],
  'a method of a nested class': [
    'class A { public static class B { public void f() {} public void g() {} } }',
    'class A { public static class B { public void g() {} } }',
    'A.B b = new A.B();\nb.f();\nb.g();',
    'contract',
    ['5'],
  ],
  'an override that goes': [
    'class A extends Thread { @Override public void start() {} }',
    'class A extends Thread {}',
    'a.start();',
    'contract',
    [],
  ],
  'an inherited call': [
    'class A { protected void f() {} }',
    'class A { protected void f(int n) {} }',
    'class B extends A { void g() {\nf();\nsuper.f(); } }',
    'contract',
    ['5', '6'],
  ],
  'a new method of an interface': [
    'interface A { void f(); }',
    'interface A { void f(); void g(); }',
    'class B implements A { public void f() {} }\nabstract class C implements A {}\nnew A() { public void f() {} };\nclass D extends E implements A {}',
    'contract',
    ['4', '6'],
  ],
  'a default method': [
    'interface A { void f(); }',
    'interface A { void f(); default void g() {} }',
    'class B implements A { public void f() {} }',
    'contract',
    [],
  ],
  'an overridden method that goes': [
    'interface A { void f(); }',
    'interface A {}',
    'class B implements A { @Override public void f() {} }\nclass C implements A { public void f() {} }',
    'contract',
    ['4'],
  ],
};

test.each(Object.entries(ROWS))('%s', (_, [before, after, use, kind, lines]) => {
  const made = repo({ [A]: lib(before), [USER]: user(use) });
  const { files, breaks, missing_evidence } = assess(made, { [A]: lib(after) });
  expect([files[0].kind, places(breaks), missing_evidence]).toEqual([kind, lines.map((line) => `${USER}:${line}`), []]);
});

test('uses are found in the package, through every form of import and across modules, and nowhere else', () => {
  const made = repo({
    'core/pom.xml': '<project/>',
    [`core/${A}`]: lib('class A { public static int f() { return 1; } }'),
    [`core/${MAIN}/lib/Same.java`]: lib('class Same {\nA a; }'),
    [`core/${MAIN}/lib/Hidden.java`]: lib('class Hidden<A> { A a; String s = "A.f()"; }'),
    [`core/${MAIN}/lib/Other.java`]: 'package lib;\nimport other.A;\nclass Other { A a; }\n',
    'core/src/test/java/lib/SameTest.java': 'package lib;\nclass SameTest { Same same; }\n',
    'core/src/test/java/lib/OtherTest.java': 'package lib;\nclass OtherTest { Other other; }\n',
    [`web/${MAIN}/app/Full.java`]: 'package app;\nclass Full { int n = lib.A.f(); }\n',
    [`web/${MAIN}/app/Named.java`]: 'package app;\nimport lib.A;\nclass Named {\nint n = A.f(); }\n',
    [`web/${MAIN}/app/Static.java`]: 'package app;\nimport static lib.A.f;\nclass Static {\nint n = f(); }\n',
    [`web/${MAIN}/app/Stars.java`]: 'package app;\nimport static lib.A.*;\nclass Stars {\nint n = f(); }\n',
    [`web/${MAIN}/app/Unused.java`]: 'package app;\nimport lib.*;\nclass Unused {}\n',
    [`twin/${A}`]: lib('class A {}'),
    [`twin/${MAIN}/lib/Own.java`]: lib('class Own { A a; }'),
  });
  const short = (found) => found.map((place) => place.replace(/.*\/|\.java/g, ''));
  const { dependents, affected_tests } = made.json(`dependents core/${A}#A`);
  expect(short(places(dependents))).toEqual([
    'Same:3',
    'Full:2',
    'Named:2',
    'Named:4',
    'Stars:2',
    'Static:2',
    'Static:4',
  ]);
  expect(short(affected_tests)).toEqual(['SameTest']);
  expect(short(usersOf(made, `core/${A}#A.f`))).toEqual(['Full:2', 'Named:4', 'Stars:4', 'Static:2', 'Static:4']);
});

test('a method may move up to a supertype, a class to a file of its own, and a deleted class breaks its uses', () => {
  const [BASE, B, SAME] = ['Base', 'B', 'Same'].map((name) => `${MAIN}/lib/${name}.java`);
  const made = repo({
    [BASE]: lib('class Base {}'),
    [A]: lib('class A extends Base { public void send() {} }\nclass B {}'),
    [SAME]: lib('class Same { B b; }'),
    [USER]: user('a.send();'),
  });
  const broken = (files) => places(assess(made, files).breaks);
  const emptied = { [A]: lib('class A extends Base {}') };
  expect(broken(emptied)).toEqual([`${USER}:4`, `${SAME}:2`]);
  expect(broken({ ...emptied, [BASE]: lib('class Base { public void send() {} }'), [B]: lib('class B {}') })).toEqual(
    [],
  );
  expect(broken({ [A]: null })).toEqual([`${USER}:3`, `${SAME}:2`]);
});

test('declared types lead to the owner of a method', () => {
  const made = repo({
    [A]: lib('class A { public static A make() {} public B other() {} public void send() {} }'),
    [`${MAIN}/lib/B.java`]: lib('class B { public void send() {} }'),
    [`${MAIN}/lib/C.java`]: lib('class C extends A {}'),
    [USER]: user('A.make().send();\na.other().send();\nnew C().send();\n"".send();\nString s; s.send();'),
  });
  expect(usersOf(made, `${A}#A.send`)).toEqual([`${USER}:4`, `${USER}:6`, `${USER}:7?`]);
});

test('complexity counts the paths that a change adds', () => {
  const file = (body) => lib(`class A { void f(int n) {\n${'g();\n'.repeat(80)}${body} }\nvoid g() { if (a) {} } }`);
  const made = repo({ [A]: file('if (n > 0) {}') });
  const branching = 'if (n > 0 || n < 9) {} for (int a : b) {} try {} catch (E e) { n = n > 0 ? 1 : 2; }';
  expect(assess(made, { [A]: file(branching) }).complexity_delta).toBe(4);
});

test('what Lombok may write is not taken to be gone', () => {
  const made = repo({
    [A]: lib('class A { public A(int n) {} public int getN() { return 1; } }'),
    [USER]: user('new A(1).getN();'),
  });
  expect(
    assess(made, { [A]: 'package lib;\nimport lombok.Data;\n@Data public class A { final int n; }' }).breaks,
  ).toEqual([]);
});

const BEYOND_THE_GRAMMAR = `package lib;
import module java.base;
public class A {
  A(String @Nullable ... names) { check(names); this(0_7); }
  int f(Object o) {
    if (o instanceof Shape.Circle(final var r)) return 1;
    return switch (o) { case B _, C _ -> 1; case final D d when d.is(e.f()) -> 2; case E.F(var g) -> 3; };
  }
}
`;

test('a new syntax error is held, and valid code that the grammar lacks is not', () => {
  const made = repo({ [A]: lib('class A {}') });
  expect(assess(made, { [A]: BEYOND_THE_GRAMMAR })).toMatchObject({ decision: 'proceed', missing_evidence: [] });
  for (const text of [lib('class A {'), lib('class A { int n = 1 }'), `${BEYOND_THE_GRAMMAR}}`])
    expect(assess(made, { [A]: text }).rule).toBe('syntax.new-error');
});

test('a test is affected whatever its package is called', () => {
  const path = 'src/test/java/util/ATest.java';
  const made = repo({ [A]: lib('class A {}'), [path]: 'package util;\nimport lib.A;\nclass ATest { A a; }\n' });
  expect(made.json(['dependents', A]).affected_tests).toEqual([path]);
});

test('a call still fits an inherited overload when the subclass overrides another', () => {
  const doc = (method) => `class Doc extends Node { @Override ${method} {} }`;
  const node = (first) => `class Node { void html(${first}) {} void html(Map<A, B> out) {} }`;
  const made = repo({
    'Node.java': node(''),
    'Doc.java': doc('void html()'),
    'Use.java': 'class Use { void run(Doc doc) {\ndoc.html(); } }',
  });
  const changed = { 'Doc.java': doc('void html(Map<A, B> out)') };
  expect(assess(made, changed).breaks).toEqual([]);
  expect(places(assess(made, { ...changed, 'Node.java': node('int a, int b') }).breaks)).toContain('Use.java:2');
});
