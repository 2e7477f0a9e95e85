import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';
import { assess, places } from '../../parse/languages/support.ts';

const go = (code) => `package p; ${code}\n`;

/** Each row: a file with `«old|new»` where it is edited, the lines that break in it, and any files beside it. */
const ROWS = {
  'ts: a private function renamed': ['function «f|g»() {}\nexport const a = f();', ['2']],
  'ts: a required parameter': ['export function f(a: number«|, b: number») {}\nf(1);\nconst g = f;', ['2']],
  'ts: a callback': ['function f(a: Event«|, b: number») {}\naddEventListener("load", f);', ['2?']],
  'ts: a spread and a list': [
    'function f(a: 1«|, b: 1») {}\n(...args: [1]) => f(...args);\nconst all = [f];',
    ['2?', '3?'],
  ],
  'ts: a handler takes its event': ['function f(«|event: Event») {}\naddEventListener("load", f);', []],
  'rs: a field moves to another struct': [
    'struct A { «total: u8|» } struct B { «|total: u8» }\nfn f() { make().total; }',
    [],
  ],
  'ts: an optional parameter': ['function f(a: number«|, b = 1») {}\nf(1);', []],
  'ts: the caller follows in the same edit': ['function «f|g»() {}\n«f|g»();', []],
  'ts: a recursive call': ['function «f|g»(n: number) {\nf(n); }', ['2']],
  'ts: a type': ['interface «A|B» { a: 1 }\nlet x: A;', ['2']],
  'ts: an export list': ['const «f|g» = 1;\nexport { f };\nexport default f;', ['2', '3']],
  'tsx: a component': ['const «Row|Line» = () => null;\nexport const a = <Row />;', ['2']],
  'tsx: a second parameter': ['const Row = (props: {}«|, n: number») => null;\n<Row />;', ['2']],
  'ts: names that hide it': [
    "function «T|U»() {}\nconst a = (T) => T;\nfunction b<T>(x: T) {}\nconst c = function T() { T(); };\nfunction d() { type T = 1; let x: T; }\nconst e = { T: 'T' }.T; // T",
    [],
  ],
  'ts: moved out and imported': [
    "«function f() {}|import { f } from './lib';»\nf();",
    [],
    { 'lib.ts': 'export function f() {}' },
  ],
  'ts: moved out with a new parameter': [
    "«function f() {}|import { f } from './lib';»\nf();",
    ['2'],
    { 'lib.ts': 'export function f(a: 1) {}' },
  ],
  'ts: only the import is renamed': [
    "import { «f|g» } from './lib';\nf();",
    ['2'],
    { 'lib.ts': 'export function g() {}' },
  ],
  'ts: an import goes with its use': [
    "«import { f } from './lib';|»\n«f();|»",
    [],
    { 'lib.ts': 'export function f() {}' },
  ],
  'ts: an import of what may be a global': ["«import { it } from 'vitest';|»\nit('a');\nexport {};", ['2?']],
  'ts: an import of a built-in': ["«import { URL } from 'node:url';|»\nnew URL('a');", []],
  'ts: an inner function renamed': ['export function a() { const «f|g» = () => 1;\nreturn f(); }', ['2']],
  'tsx: a prop no longer taken': ['export const Row = ({ a«, b|» }) =>\n<i id={a}>{b}</i>;', ['2']],
  'ts: a local goes with its use': ['export function a() { «const f = 1;|»\nreturn «f|1» + a.f; }', []],
  'ts: a local that hid a global': ["export function a() { «const URL = 1;|»\nreturn new URL('a'); }", []],
  'ts: a local moves to the top': ['«|const f = 1; »export function a() { «const f = 1; f;|»\nreturn f; }', []],
  'ts: a local in top-level code': ["test('a', () => { «const made = 1;|»\nexpect(made); });", ['2']],
  'js: a local becomes a var in a block': [
    'function a(b) { «let f; if (b) f = 1;|if (b) { var f = 1; }»\nreturn f; }',
    ['2?'],
  ],
  'py: an inner function renamed': ['def a():\n  def «f|g»(): pass\n  return f()', ['3']],
  'py: a parameter removed': ['def a(b«, c|»):\n  return b + c', ['2']],
  'py: a local that hid a built-in': ['def a():\n  «id = 1|pass»\n  return id', []],
  'py: a local becomes a walrus': ['def a(b):\n  «f = b(); f|(f := b())»\n  return f', []],
  'go: a local renamed': [go('func a() int { «f|g» := 1\nreturn f }'), ['2']],
  'go: a local moves to the package': [go('func a() int { «f := 1|»\nreturn f }'), [], { 'b.go': go('var f = 1') }],
  'rs: a closure renamed': ['fn a() { let «f|g» = || 1;\nf(); }', ['2']],
  'java: a local renamed': ['class A { int a() { int «f|g» = 1;\nreturn f; } }', ['2?']],
  'py: a package is no longer imported': ['«import os|»\nprint(os.sep)', ['2']],
  'go: a package is no longer imported': [go('«import "fmt"|»\nfunc a() { fmt.Println() }'), ['2?']],
  'java: a method of its interface renamed': [
    'class A implements B {\npublic void «run|walk»() {} }',
    ['1'],
    { 'B.java': 'interface B { void run(); }' },
  ],
  'java: a method that its interface supplies': [
    'class A implements B {\n«public void run() {}|» }',
    [],
    { 'B.java': 'interface B { default void run() {} }' },
  ],
  'java: a method moves to the base class': [
    'class A «|extends C »implements B {\n«public void run() {}|» }',
    [],
    { 'B.java': 'interface B { void run(); }', 'C.java': 'class C { public void run() {} }' },
  ],
  'rs: a method of its trait gains a parameter': [
    'trait T { fn run(&self); } struct A;\nimpl T for A { fn run(&self«|, n: u8») {} }',
    ['2'],
  ],
  'py: an abstract method is no longer supplied': [
    'from lib import B\nclass A(B):\n  def «run|walk»(self): pass',
    ['2'],
    { 'lib.py': 'from abc import ABC, abstractmethod\nclass B(ABC):\n  @abstractmethod\n  def run(self): ...' },
  ],
  'rs: a crate needs no import': ['«use log;|»\nfn a(level: log::Level) {}', []],
  'rs: an item of a crate does': ['«use log::Level;|»\nfn a(level: Level) {}', ['2?']],
  "tsx: React's types need no import": ["«import * as React from 'react';|»\nexport let a: React.FC;", []],
  'py: an import removed': ['«from lib import f|»\nf()', ['2'], { 'lib.py': 'def f(): pass' }],
  'py: an import moves into a function': ['«import os|»\ndef f():\n  «pass|import os»\n  return os.sep', []],
  'py: an import becomes optional': ['«import a|try: import a\nexcept ImportError: a = None»\nprint(a)', []],
  'py: a star import takes over': ['from lib import «f|*»\nf()', [], { 'lib.py': 'def f(): pass' }],
  'js: a polyfill removed': ['«const structuredClone = (x) => x;|»\nstructuredClone(1);', []],
  'js: it may have moved to another script': ['«function draw() {}|»\ndraw();', ['2?']],
  'ts: private members': [
    'export class A { private «f|g»() {} #h(«|a: 1») {}\nrun() { this.f();\n[1].map(() => this.#h());\nreturn { m() { this.f(); } }; } }',
    ['2', '3'],
  ],
  'ts: a private method of a subclass': ['class A extends B { private «f|g»() {}\nrun() { this.f(); } }', ['2']],
  'ts: an override removed': ['class A extends B { «save() {}|»\nrun() { this.save(); } }', []],
  'js: a field that is still assigned': ['class A { «size = 0;|»\nconstructor() { this.size = 1; } }', []],
  'ts: a key of a constant': ['const ROUTES = { «home|start»: 1 };\nROUTES.home;', ['2']],
  'py: a function renamed': ['def «get_user|find_user»(id): pass\ndef show(): return get_user(1)', ['2']],
  'py: a parameter': ['def _f(a«|, b»): pass\n_f(1)\n_f(1, b=2)', ['2']],
  'py: a local that hides it': ['def «f|g»(): pass\ndef a(f): return f()\ndef b():\n  f = 1\n  return f', []],
  'py: methods': [
    'class A:\n  def «_f|_g»(self): pass\n  def h(self«|, n»): pass\n  def run(self):\n    self._f()\n    self.h()',
    ['5', '6'],
  ],
  'py: a method renamed in a subclass': [
    'from x import B\nclass A(B):\n  def «tidy|clean»(self): pass\n  def run(self): self.tidy()',
    ['4?'],
  ],
  'py: moved under the main guard': ['«args = 1|»\nif __name__ == "__main__":\n  «|args = 1»\n  print(args)', []],
  'py: assigned as a global': ['«cache = None|»\ndef f():\n  global cache\n  cache = 1\ndef g(): return cache', []],
  'py: a built-in takes over': ['«def sum(x): pass|»\nsum([1])', []],
  'py: a star import may have it': ['from outside import *\n«def f(): pass|»\nf()', ['3?']],
  'go: a function': [go('func «f|g»() {}\nfunc a() { f() }'), ['2']],
  'go: a method': [go('type s struct{}; func (x *s) f(«|n int») {}\nfunc (x *s) a() { x.f() }'), ['2']],
  'go: a type that still has methods': [go('type «s|t» struct{}\nfunc (x *s) a() {}'), ['2']],
  'go: moved within the package': [go('«func f() {}|»\nfunc a() { f() }'), [], { 'b.go': go('func f() {}') }],
  'go: a type moved away from its methods': [
    go('«type s struct{ n int }|»\nfunc (x *s) a() int { return x.n }'),
    [],
    { 'b.go': go('type s struct{ n int }') },
  ],
  'rs: a private function': [
    'fn «f|g»() {}\npub fn a() { f() }\nmod tests { use super::*; fn t() {\nf() } }',
    ['2', '4'],
  ],
  'rs: private members': [
    'pub struct S { «n|m»: u8 } impl S { fn f(&self«|, a: u8») {} fn make(«|a: u8») {}\nfn a(&self) { self.f();\nself.n;\nSelf::make(); } }',
    ['2', '3', '4'],
  ],
  'rs: an inline module with its own': ['fn «f|g»() {}\nmod m { fn f() {} fn t() { f() } }\nfn a(f: u8) { f; }', []],
  'rs: a type moved away from its methods': [
    '«struct S { n: u8 }|use other::S;»\nimpl S { fn a(&self) { self.n; } }',
    [],
  ],
  'java: private members': [
    'class A { private int «n|m»; private void f(«|int a») {}\nvoid a() { f();\nthis.f();\nn++; }\nvoid b(int n) { n++; } }',
    ['2', '3', '4'],
  ],
  'java: a nested class': [
    'class A { private void «f|g»() {} static class B { B(«|int a») {} }\nRunnable r = () -> f();\nB b = new B(); }',
    ['2', '3'],
  ],
  'java: a nested class moved to the package': [
    'package one; class A { «static class B { static int n; }|»\nint n = B.n;\nB b = new B(); }',
    [],
    { 'B.java': 'package one; class B { static int n; }' },
  ],
  'java: a nested class that only another package has': [
    'package two; class A { «static class B { static int n; }|»\nint n = B.n;\nB b = new B(); }',
    ['2', '3'],
    { 'o/B.java': 'package other; class B { static int n; }' },
  ],
  'java: a method that now comes by a wildcard': [
    'package three; import static util.U.*; class A { «static void f() {}|»\nvoid a() { f(); } }',
    [],
    { 'src/main/java/util/U.java': 'package util; public class U { public static void f() {} }' },
  ],
  'java: a method that the wildcard does not have': [
    'package four; import static util.U.*; class A { «static void g() {}|»\nvoid a() { g(); } }',
    ['2'],
    { 'src/main/java/util/U.java': 'package util; public class U { public static void f() {} }' },
  ],
  'java: another overload fits': ['class A { «void f(int a) {}|» void f(long a) {}\nvoid a() { f(1); } }', []],
  'java: moved to the superclass': [
    'class A extends B { «private void f() {}|»\nvoid a() { f(); } }',
    [],
    { 'B.java': 'class B { void f() {} }' },
  ],
};

const side = (text, at) => `${text.replace(/«(.*?)\|(.*?)»/gs, (_, ...sides) => sides[at])}\n`;

test('uses in the edited file', () => {
  const rows = Object.entries(ROWS).map(([name, [text, lines, beside = {}]], at) => {
    const files = Object.entries(beside).map(([path, content]) => [`r${at}/${path}`, content]);
    return { name, path: `r${at}/A.${name.split(':')[0]}`, text, lines, files };
  });
  const made = repo(Object.fromEntries(rows.flatMap(({ path, text, files }) => [[path, side(text, 0)], ...files])));
  const { breaks } = assess(made, Object.fromEntries(rows.map(({ path, text }) => [path, side(text, 1)])));
  for (const { name, path, lines } of rows) {
    const own = breaks.filter((found) => found.own && found.path === path);
    expect.soft(places(own), name).toEqual(lines.map((line) => `${path}:${line}`));
  }
});

describe('an edit in several steps', () => {
  const STEPS = {
    'a.ts': `function «load|fetchAll»(): void {}\nexport function run(): void {\n${'  load();\n'.repeat(45)}}`,
    'a.py': 'def «load|fetch_all»(): pass\ndef run():\n  load()',
    'A.java': 'class A {\n  private void «load|fetchAll»() {}\n  void run() { load(); }\n}',
  };

  test.each(Object.entries(STEPS))('in %s is left alone, and checked at Stop', (path, text) => {
    const made = repo({ [path]: side(text, 0) });
    const claude = agent(made);
    const first = claude.write(path, side(text, 1));
    expect([first.permission, first.notes, first.after.notes]).toEqual([undefined, undefined, undefined]);
    expect(claude.stop().sentBack).toMatch(new RegExp(`${path}:3 no longer fits (A.)?load`));
    claude.write(path, side(text, 1).replaceAll('load', /\|(\w+)/.exec(text)[1]));
    expect(claude.stop().message).not.toContain('broken');
  });

  test('an unrelated type error in the file is no broken use', () => {
    const text =
      'interface A { «title|name»: string }\nexport const f = (a: A, b: { title: 1 }) => b.title;\n«|let n: 1 = 2;»';
    const claude = agent(repo({ 'a.ts': side(text, 0) }));
    claude.write('a.ts', side(text, 1));
    expect(claude.stop().stdout).not.toContain('still broken');
  });

  test('a note about other files lists the edited one too', () => {
    const text = 'export function «load|read»() {}\nload();';
    const claude = agent(repo({ 'a.ts': side(text, 0), 'b.ts': "import { load } from './a';\n" }));
    const { notes, after } = claude.write('a.ts', side(text, 1));
    expect(notes ?? after.notes).toMatch(/breaks a\.ts:2 .*\n {2}breaks b\.ts:1 /);
  });
});

test('`gate dependents` lists the uses in the file itself, of a private symbol too', () => {
  const made = repo({
    'a.py': 'def _load(): pass\n_load()\n',
    'a.ts': 'const load = 1;\nexport const all = [load];\n',
  });
  expect(places(made.json('dependents a.py#_load').own_uses)).toEqual(['a.py:2']);
  expect(made.gate('dependents a.ts#load').stdout).toBe('a.ts:2  load\nOnly its own file uses it.\n');
});

test.each([
  ['1.21', []],
  ['1.20', ['a.go:2', 'b.go:2']],
])('a removed helper `min` under go %s', (version, expected) => {
  const text = go('«func min(a, b int) int { return a }|»\nvar x = min(1, 2)');
  const made = repo({
    'go.mod': `module m\ngo ${version}\n`,
    'a.go': side(text, 0),
    'b.go': go('\nvar y = min(1, 2)'),
  });
  expect(places(assess(made, { 'a.go': side(text, 1) }).breaks)).toEqual(expected);
});
