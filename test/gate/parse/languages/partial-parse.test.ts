import { expect, test } from 'vitest';
import { fingerprint } from '../../../../gate/parse/languages/javascript/nodes.ts';
import { outlineOf } from '../../../../gate/parse/languages/javascript/outline.ts';
import { readScript, readVersions, sameMeaning } from '../../../../gate/parse/languages/javascript/script.ts';

const LONG = `'${'.'.repeat(56)}'`;
const TEXT = `'use strict';
import { used } from './used';
let a = 1
let b = \`
c() {
  ${LONG}
}
\`;
/* d */
e(); f();
if (g) h()
i();
export class K extends L {
  async l(x) {
    if (x) await super.m(${LONG});
  }
  *n() {
    yield used(${LONG}) || 0;
  }
  p() {}
}
class S extends L {
  constructor() {
    super(${LONG});
  }
}
export const q = () => {
  return (r) => typeof r === ${LONG};
};
j();
k();
`;
const PLAIN = TEXT.replace('c() {', 'c()');

const trees = ({ statements }) => fingerprint(statements.map(({ node }) => node));
const complexity = (script) =>
  [...outlineOf(script).declarations.values()].reduce((sum, declaration) => sum + declaration.complexity(), 0);
const shapes = (script) => ['K', 'q'].map((name) => outlineOf(script).declarations.get(name)?.shape());

test('the bodies that an edit leaves alone are set aside, and a wrong guess at one is noticed', () => {
  const edited = (text) => readVersions('a.js', text, text.replace('j();', 'j(); /* why */'));
  expect([PLAIN, TEXT].map((text) => edited(text)[1].bodies?.size)).toEqual([3, undefined]);
  expect(sameMeaning(...edited(PLAIN))).toBe(true);
});

test('reading only what differs gives what two whole parses give', () => {
  const pieces = ['', '// ', '/* ', '*/', '`', '(z)', 'else y()', "'use client';", '{', '}', 'async ', '\n', 'z && '];
  let patched = 0;
  for (let at = 0; at < PLAIN.length; at++) {
    if (PLAIN.startsWith('..', at)) continue;
    for (const piece of pieces) {
      const other = PLAIN.slice(0, at) + piece + PLAIN.slice(piece ? at : at + 1);
      const texts = at % 2 === 0 ? [other, PLAIN] : [PLAIN, other];
      const quick = readVersions('a.js', ...texts);
      const whole = texts.map((text) => readScript('b.js', text));
      patched += Number(quick[0].patched === true);
      const facts = ([old, now]) => [
        other,
        [old.problem, now.problem],
        old.problem || now.problem
          ? null
          : [complexity(now) - complexity(old), sameMeaning(old, now), shapes(old), outlineOf(now).imports()],
        trees(old),
        trees(now),
      ];
      expect(facts(quick)).toEqual(facts(whole));
    }
  }
  expect(patched).toBeGreaterThan(1000);
});

test('a body that was broken already may use any name that it spells', () => {
  const broken = PLAIN.replace('|| 0', '|| ||');
  const [, now] = readVersions('a.js', broken, broken.replace('j();', ''));
  expect(outlineOf(now).imports()).toMatchObject([{ name: 'used', feeds: ['K'] }]);
});
