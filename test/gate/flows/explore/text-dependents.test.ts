import { expect, test } from 'vitest';
import { repo } from '../../../support/repo.ts';
import { assess, places, usersOf } from '../../parse/languages/support.ts';

test('`gate dependents` says that nothing uses a name only when the text agrees', () => {
  const made = repo({
    'cart.ts': 'export const useCart = 1;\nexport const neverUsed = 1;\nexport const size = 1;\n',
    'page.vue': '<template><a :b="useCart" /></template>\n',
    'main.ts': 'run(box.size);\n',
    'index.html': '<script src="/main.ts"></script>\n',
    'story.rb': 'class Story\n  def short_url\n  end\nend\n',
    'show.erb': '<%= story.short_url %>\n',
  });
  const first = (target) => made.gate(['dependents', target]).stdout.split('\n')[0];
  expect(['cart.ts#useCart', 'story.rb#short_url', 'main.ts', 'cart.ts#size', 'cart.ts#neverUsed'].map(first)).toEqual([
    'page.vue:1  useCart  (approximate)',
    'show.erb:1  Story.short_url  (approximate)',
    'index.html:1  main.ts  (approximate)',
    'No use was found, but evidence is missing.',
    'Nothing in this worktree uses it.',
  ]);
});

test.each([
  {
    'go.mod': 'module shop\n',
    'store/conn.go': 'package store\ntype Conn struct{}\nfunc (c *Conn) Drain() {}\nfunc (c *Conn) Idle() {}\n',
    'app/app.go': 'package app\ntype Sink interface {\n\tDrain()\n}\nfunc Run(s Sink) { s.Drain() }\n',
  },
  {
    'conn.py': 'from app import Sink\nclass Conn(Sink):\n  def Drain(self): pass\n  def Idle(self): pass\n',
    'app.py': 'class Sink:\n  def Drain(self): pass\ndef run(sink: Sink):\n  sink.Drain()\n',
  },
  {
    'conn.py': 'class Conn:\n  def Drain(self): pass\n  def Idle(self): pass\n',
    'app.py': 'def run(any):\n  any.Drain()\n',
  },
  {
    'Conn.java': 'class Conn implements Sink {\n  public void Drain() {}\n  public void Idle() {}\n}\n',
    'Sink.java': 'interface Sink {\n  void Drain();\n  static void run(Sink sink) { sink.Drain(); }\n}\n',
  },
  {
    'Cargo.toml': '[package]\nname = "shop"\n',
    'src/conn.rs':
      'pub struct Conn;\nimpl crate::Sink for Conn {\n  fn Drain(&self) {}\n}\nimpl Conn {\n  pub fn Idle(&self) {}\n}\n',
    'src/lib.rs': 'mod conn;\npub trait Sink {\n  fn Drain(&self);\n}\npub fn run(sink: &dyn Sink) { sink.Drain(); }\n',
  },
])('a method that is called only through another type is not said to be unused (%#)', (files) => {
  const made = repo(files);
  const path = Object.keys(files).find((name) => /conn\./i.test(name));
  const said = (member) => made.gate(['dependents', `${path}#Conn.${member}`]).stdout.split('\n')[0];
  expect([said('Drain'), said('Idle')]).toEqual([
    'No use was found, but evidence is missing.',
    'Nothing in this worktree uses it.',
  ]);
});

const PRICING = { 'tools/lib/pricing.py': 'def total_price(): pass\n' };

test.each([
  [PRICING, { 'tests/test_a.py': 'import sys; sys.path.append("tools/lib"); from pricing import total_price\n' }],
  [PRICING, { 'bin/run': 'from tools.lib.pricing import total_price\n' }],
  [PRICING, { 'notes.ipynb': JSON.stringify({ cells: [{ source: ['total_price()'] }] }) }],
  [
    { 'a/src/lib.rs': '#[macro_export]\nmacro_rules! total_price { () => {} }\n' },
    { 'b/src/lib.rs': '#[macro_use] extern crate a; fn f() { total_price!(); }\n' },
  ],
])('a use that no import of the index leads to is found by its name (%#)', (home, user) => {
  const made = repo({ ...home, ...user, CHANGELOG: 'total_price is new\n' });
  const [[[path, text]], expected] = [Object.entries(home), [`${Object.keys(user)}:1?`]];
  expect(usersOf(made, `${path}#total_price`)).toEqual(expected);
  expect(places(assess(made, { [path]: text.replace('total', 'whole') }).breaks)).toEqual(expected);
});
