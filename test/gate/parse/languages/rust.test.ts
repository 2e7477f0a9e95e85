import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from './support.ts';

const manifest = (name, more = '') => `[package]\nname = "${name}"\nversion = "0.1.0"\nedition = "2021"\n${more}\n`;
const CRATE = { 'Cargo.toml': manifest('app'), 'src/lib.rs': 'pub mod a;\nmod user;\n' };

/** Each row: module `a` before and after, statements that start on line 3, and the kind and broken lines that follow. */
const ROWS = {
  'a body': ['pub fn f() -> u8 { 1 }', 'pub fn f() -> u8 { 2 }', 'f();', 'behavioural', []],
  'layout and comments': ['pub fn f(a: u8) {}', '/// Nothing.\npub fn f(\n  a: u8,\n) {\n}', 'f(1);', 'cosmetic', []],
  'the comma of a tuple': ['pub fn f() { g((1,)) }', 'pub fn f() { g((1)) }', 'f();', 'behavioural', []],
  'what is private': [
    'pub struct T { n: u8 }\nimpl T { fn g(&self) {} }\nfn h() {}',
    'pub struct T { n: u16, m: u8 }\nimpl T { fn g(&self, n: u8) {} }\nfn h(n: u8) {}',
    'let t: T;',
    'behavioural',
    [],
  ],
  'a new parameter': [
    'pub fn f(a: u8) {}',
    'pub fn f(a: u8, b: u8) {}',
    'f(1);\nlet g = f;\nassert_eq!(f(g(1, 2)), ());\nlet f = |n| n; f(1);',
    'contract',
    ['3', '5'],
  ],
  'a literal of another type': ['pub fn f(a: u8) {}', 'pub fn f(a: &str) {}', 'f(1);\nf(x);', 'contract', ['3']],
  'a function made private': ['pub fn f() {}', 'fn f() {}', 'f();', 'contract', ['3']],
  'a function kept within the crate': ['pub fn f() {}', 'pub(crate) fn f() {}', 'f();', 'contract', []],
  'a new field': [
    'pub struct T { pub a: u8 }',
    'pub struct T { pub a: u8, pub b: u8 }',
    'let t = T { a: 1 };\nT { a: 1, ..t };\nlet T { a } = t;\nlet T { a, .. } = t;',
    'contract',
    ['3', '5'],
  ],
  variants: [
    'pub enum E { A(u8), B, C }',
    'pub enum E { A(u8, u8), C }',
    'match e {\nE::A(n) => 1,\nE::A(..) => 2,\nE::B => 3,\nE::C => 4 };',
    'contract',
    ['4', '6'],
  ],
  'a method, on values of a known type and of an unknown one': [
    'pub struct T;\nimpl T { pub fn new() -> T { T }\npub fn run(&self) {} }',
    'pub struct T;\nimpl T { pub fn new() -> T { T }\npub fn run(&self, n: u8) {} }',
    'let t = T::new();\nt.run();\nT::run(&t);\nall[0].run();\n// t.run()',
    'contract',
    ['4', '5', '6?'],
  ],
  'an impl replaced by a derive': [
    'pub struct T;\nimpl Default for T { fn default() -> T { T } }',
    '#[derive(Default)]\npub struct T;',
    'T::default();',
    'contract',
    [],
  ],
  'a type parameter': ['pub struct T<A>(A);', 'pub struct T<A, B>(A, B);', 'let t: T<u8>;', 'contract', ['3']],
  'a required method of a trait': [
    'pub trait S { fn a(&self); }',
    'pub trait S { fn a(&self); fn b(&self); }',
    'impl S for X { fn a(&self) {} }\nimpl S for Y { fn a(&self) {} fn b(&self) {} }\nlet s: &dyn S;',
    'contract',
    ['3'],
  ],
  'a provided method of a trait': [
    'pub trait S { fn a(&self); }',
    'pub trait S { fn a(&self); fn b(&self) {} }',
    'impl S for X { fn a(&self) {} }',
    'contract',
    [],
  ],
  "a trait's method that changes, and one that goes": [
    'pub trait S { fn a(&self) {} fn b(&self) {} }',
    'pub trait S { fn a(&self, n: u8) {} }',
    'impl S for X { fn a(&self) {} }\nimpl S for Y { fn b(&self) {} }\nimpl S for Z {}',
    'contract',
    ['3', '4'],
  ],
  'an inline module': [
    'pub mod m { pub fn f() {} pub fn g() {} }',
    'pub mod m { pub fn f(n: u8) {} pub fn g() {} }',
    'm::f();\nm::g();\ncrate::a::m::f();',
    'contract',
    ['3', '5'],
  ],
  'a macro': ['macro_rules! m { () => {} }', 'macro_rules! n { () => {} }', 'm!();\nm();', 'contract', ['3']],
  'an item that a macro is now given by name': ['pub struct T;', 'define_id!(T);', 'T::new();', 'contract', []],
  'an item that moves to an inline module': [
    'pub fn f() {}',
    'mod m { pub fn f() {} }\npub use m::*;',
    'f();',
    'contract',
    [],
  ],
  'an item that a macro now writes': ['pub struct T;', 'flags! { pub struct T: u8 {} }', 'T::A;', 'contract', []],
};

test.each(Object.entries(ROWS))('%s', (_, [before, after, use, kind, lines]) => {
  const made = repo({ ...CRATE, 'src/a.rs': before, 'src/user.rs': `use crate::a::*;\nfn main() {\n${use}\n}\n` });
  const { files, breaks, missing_evidence } = assess(made, { 'src/a.rs': after });
  const expected = lines.map((line) => `src/user.rs:${line}`);
  expect([files[0].kind, places(breaks), missing_evidence]).toEqual([kind, expected, []]);
});

test('uses are found by every form of path, through re-exports and across a workspace, and nowhere else', () => {
  const made = repo({
    'Cargo.toml': '[workspace]\nmembers = ["*"]\n[workspace.dependencies]\nmy-shop = { path = "shop" }\n',
    'shop/Cargo.toml': manifest('my-shop'),
    'shop/src/lib.rs':
      'pub mod cart;\nmod other;\n#[path = "odd/place.rs"]\nmod moved;\npub use cart::price::total as sum;\npub mod prelude {\n    pub use crate::cart::*;\n}\n',
    'shop/src/cart/mod.rs': 'pub mod price;\nmod tax;\npub use self::price::*;\n',
    'shop/src/cart/price.rs': 'pub fn total() {}\n',
    'shop/src/cart/tax.rs':
      'fn a() { super::price::total() }\n#[cfg(test)]\nmod tests {\nuse super::*;\n#[test]\nfn b() { a() }\n}\n',
    'shop/src/other.rs':
      'use crate::cart::*;\nfn total() {}\nfn a() { total(); "total()"; }\nfn b() { crate::moved::odd() }\n',
    'shop/src/odd/place.rs': 'pub fn odd() {}\n',
    'shop/tests/cart.rs':
      'mod common;\nuse my_shop::{cart::{self, price::{total}}};\nfn a() {\ntotal();\ncart::total();\ncommon::set_up();\n}\n',
    'shop/tests/common/mod.rs': 'pub fn set_up() {}\n',
    'till/Cargo.toml': manifest('till', '[dependencies]\nmy-shop.workspace = true'),
    'till/src/main.rs': 'use my_shop::prelude::*;\nfn main() {\ntotal();\nprintln!("{:?}", my_shop::sum());\n}\n',
    'renamed/Cargo.toml': manifest('renamed', '[dependencies]\nstore = { package = "my-shop", path = "../shop" }'),
    'renamed/src/lib.rs': 'pub use store as inner;\nmod deep;\n',
    'renamed/src/deep.rs': 'fn a() { crate::inner::sum() }\n',
    'apart/Cargo.toml': manifest('apart', '[dependencies]\nmy-shop = "1"'),
    'apart/src/lib.rs': 'fn a() { my_shop::sum() }\n',
  });
  const { dependents, affected_tests } = made.json('dependents shop/src/cart/price.rs#total');
  expect(places(dependents)).toEqual([
    'renamed/src/deep.rs:1',
    'shop/src/cart/tax.rs:1',
    'shop/src/lib.rs:5',
    'shop/tests/cart.rs:2',
    'shop/tests/cart.rs:4',
    'shop/tests/cart.rs:5',
    'till/src/main.rs:3',
    'till/src/main.rs:4',
  ]);
  expect(affected_tests).toEqual(['shop/src/cart/tax.rs', 'shop/tests/cart.rs']);
  expect(usersOf(made, 'shop/src/odd/place.rs#odd')).toEqual(['shop/src/other.rs:4']);
  expect(usersOf(made, 'shop/tests/common/mod.rs#set_up')).toEqual(['shop/tests/cart.rs:6']);
});

test('a library and a program in one folder each have their own modules, in the 2015 edition too', () => {
  const made = repo({
    'Cargo.toml': '[package]\nname = "app"\n',
    'src/lib.rs': 'mod a;\nmod b;\npub fn run() {}\n',
    'src/a.rs': 'use b::Kept;\nfn a(_: Kept) { crate::run() }\n',
    'src/b.rs': 'pub struct Kept;\n',
    'src/main.rs': 'mod cli;\nfn run() {}\n',
    'src/cli.rs': 'fn a() { super::run() }\nfn b() { app::run() }\n',
  });
  expect(usersOf(made, 'src/lib.rs#run')).toEqual(['src/a.rs:2', 'src/cli.rs:2']);
  expect(usersOf(made, 'src/main.rs#run')).toEqual(['src/cli.rs:1']);
  expect(usersOf(made, 'src/b.rs#Kept')).toEqual(['src/a.rs:2']);
});

test('items and methods may move between files, and a deleted module breaks its declaration', () => {
  const made = repo({
    ...CRATE,
    'src/a.rs': 'mod one;\nmod two;\npub use one::*;\npub use two::*;\n',
    'src/a/one.rs': 'pub fn f() {}\npub struct T;\nimpl T {\n  pub fn stop(&self) {}\n}\n',
    'src/a/two.rs': 'use super::T;\nimpl T {\n  pub fn run(&self) {}\n}\n',
    'src/user.rs': 'fn main(t: crate::a::T) {\ncrate::a::f();\nt.run();\nt.stop();\n}\n',
  });
  const broken = (files) => places(assess(made, files).breaks);
  const moved = {
    'src/a/one.rs': 'pub struct T;\n',
    'src/a/two.rs': 'pub fn f() {}\nimpl super::T {\n  pub fn run(&self) {}\n  pub fn stop(&self) {}\n}\n',
  };
  expect(broken(moved)).toEqual([]);
  expect(broken({ 'src/a/one.rs': moved['src/a/one.rs'] })).toEqual(['src/user.rs:2', 'src/user.rs:4']);
  expect(broken({ 'src/a/two.rs': 'use super::T;\nimpl T { pub fn run(&self, n: u8) {} }' })).toEqual([
    'src/user.rs:3',
  ]);
  expect(broken({ 'src/a/two.rs': null })).toEqual(['src/a.rs:2', 'src/user.rs:3']);
});

test('declared types lead to the owner of a method', () => {
  const made = repo({
    ...CRATE,
    'src/a.rs':
      'pub struct T;\npub struct U;\npub trait S { fn stop(&self); }\nimpl S for U { fn stop(&self) {} }\n' +
      'impl T {\n  pub fn open() -> Result<Self> {}\n  pub fn other(&self) -> U {}\n  pub fn run(&self) {}\n}\nimpl U { pub fn run(&self) {} }\n',
    'src/user.rs': [
      'use crate::a::{S, T};',
      'struct Own { t: Box<T> }',
      'impl Own { fn f<X: S>(&self, x: X, v: Vec<u8>) {',
      'self.t.run();',
      'T::open()?.run();',
      'self.t.other().run();',
      'v.run();',
      'x.stop();',
      'self.t.other().stop();',
      '} }',
    ].join('\n'),
  });
  expect(usersOf(made, 'src/a.rs#T.run')).toEqual(['src/user.rs:4', 'src/user.rs:5']);
  expect(usersOf(made, 'src/a.rs#S.stop')).toEqual(['src/user.rs:8', 'src/user.rs:9']);
});

test("a file's own tests are affected by it, and can be weakened", () => {
  const file = (body, mark = '') =>
    `pub fn f(n: u8) {\n${'g();\n'.repeat(80)}${body}\n}\n\n#[cfg(test)]\nmod tests {\n${mark}#[test]\nfn a() { assert!(f(r#"")"#)); }\n}\n`;
  const made = repo({ ...CRATE, 'src/a.rs': file('if n > 0 {}') });
  const branching = 'if n > 0 && n < 9 {}\nfor _ in 0..n {}\nmatch n { 0 => 1, 1 => 2, _ => 3 };';
  const changed = assess(made, { 'src/a.rs': file(branching) });
  expect([changed.affected_tests, changed.complexity_delta, changed.decision]).toEqual([['src/a.rs'], 4, 'proceed']);
  expect(assess(made, { 'src/a.rs': file('if n > 0 {}', '#[ignore]\n') }).weakened_tests).toMatchObject([
    { what: 'skips "a"' },
  ]);
});

test('a crate outside loses what is kept within the crate', () => {
  const made = repo({ ...CRATE, 'src/a.rs': 'pub fn f() {}', 'tests/t.rs': 'fn t() { app::a::f() }' });
  expect(assess(made, { 'src/a.rs': 'pub(crate) fn f() {}' }).breaks).toMatchObject([
    { path: 'tests/t.rs', why: 'is no longer visible there' },
  ]);
});

test('a manifest or a user that does not parse is missing evidence', () => {
  const made = repo({
    ...CRATE,
    'Cargo.toml': '[package',
    'src/a.rs': 'pub fn f() {}',
    'src/user.rs': 'use crate::a::f;\nfn g( {',
  });
  expect(made.json('dependents src/a.rs#f').missing_evidence).toEqual([
    'dependents of src/a.rs: Cargo.toml is not valid TOML, so some imports may be missed',
    'dependents of src/a.rs: src/user.rs does not parse, so some uses are unknown',
  ]);
});

const BEYOND_THE_GRAMMAR = `unsafe extern "C" { pub safe fn a(); unsafe static X: u8; }
fn b<T: Copy + >(f: fn(&_) -> u8, g: Box<dyn 'static + Send>, h: Offset<-1>) where (): Sized {
  let raw = str!["a"]; g(&raw, try!(f()));
  let S { #[cfg(unix)] a, 0: b, .. } = s;
  S { a, .. } = s;
  m!(a ~ $);
}
impl const Default for S {}
pub macro c($a:tt) { $a }
const WIDE: [char; 3000] = [${"'𐲝',".repeat(3000)}];
`;

test('a new syntax error is held, and valid code that the grammar lacks is not', () => {
  const made = repo({ ...CRATE, 'src/a.rs': 'pub fn f() {}\n' });
  expect(assess(made, { 'src/a.rs': BEYOND_THE_GRAMMAR })).toMatchObject({ decision: 'proceed', missing_evidence: [] });
  for (const text of ['pub fn f() {', 'pub fn f() { let a = 1 let b = 2; }', `${BEYOND_THE_GRAMMAR}fn f() { ~1; }`])
    expect(assess(made, { 'src/a.rs': text }).rule).toBe('syntax.new-error');
});

test('`crate` is the library for one module and the binary for the one beside it', () => {
  const [library, binary] = ['mod a;\npub fn two() {}\n', 'mod b;\nfn main() {}\n'];
  const made = repo({
    'Cargo.toml': manifest('app'),
    'src/lib.rs': `${library}pub fn one() {}\n`,
    'src/main.rs': `${binary}pub fn two() {}\n`,
    'src/a.rs': 'fn f() { crate::one(); }\n',
    'src/b.rs': 'fn g() { crate::two(); }\n',
  });
  const { breaks } = assess(made, { 'src/lib.rs': library, 'src/main.rs': binary });
  expect(places(breaks)).toEqual(['src/a.rs:1', 'src/b.rs:1']);
});

test('a module that becomes a folder still has its items', () => {
  const link = 'pub struct Config;\n';
  const made = repo({
    'Cargo.toml': '[package]\nname = "app"\nedition = "2021"\n',
    'src/lib.rs': 'mod link;\nmod path;\n',
    'src/link.rs': link,
    'src/path.rs': 'use crate::link::{self, Config};\nfn f(a: Config, b: link::Config) {}\n',
  });
  expect(assess(made, { 'src/link.rs': null, 'src/link/mod.rs': link }).breaks).toEqual([]);
  expect(places(assess(made, { 'src/link.rs': null, 'src/link/mod.rs': '' }).breaks)).toContain('src/path.rs:2');
});
