import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { fingerprint } from '../../../gate/parse/languages/javascript/nodes.ts';
import { readScript, readVersions } from '../../../gate/parse/languages/javascript/script.ts';
import { samplesOf, usualText } from '../parsers/index.mjs';
import { SOURCES } from '../parsers/sources.mjs';
import { holds, mutated, oneOf, parserKit, SAVED } from '../support.ts';

const { gate } = parserKit();

test('parsing only what an edit changed gives the trees of two whole parses', () => {
  const long = usualText(SOURCES.TypeScript, 500).replaceAll(
    '  return',
    "  used('a body long enough to be set aside');\n$&",
  );
  const before = long + SOURCES.TypeScript.samples[0];
  const facts = ({ problem, statements }) => problem ?? fingerprint(statements.map(({ node }) => node));
  holds(150, [mutated([before])], (after) => {
    const whole = [before, after].map((text) => facts(readScript('b.ts', text)));
    expect(readVersions('a.ts', before, after).map(facts)).toEqual(whole);
  });
});

describe.each(Object.entries(SOURCES).filter(([name]) => name !== 'Vue'))('%s', (name, source) => {
  const { path } = source;
  const language = gate.languageOf(path).load();
  const comment = name === 'Python' ? '#' : '//';

  test('a comment and another encoding change neither meaning nor declarations, and a new function does', () => {
    const names = (text) => [...language.read(path, text).outline.declarations.keys()];
    const remark = oneOf("it's", '"', '/* {', 'é😀', '`', 'a.total(1)');
    holds(12, [fc.nat(400), fc.nat(), remark, oneOf(...Object.keys(SAVED))], (length, place, words, way) => {
      const before = usualText(source, length);
      const lines = before.split('\n');
      const after = lines.toSpliced(place % lines.length, 0, `${comment} ${words}`).join('\n');
      const compared = (bytes) => gate.compareSyntax(path, Buffer.from(before), bytes);
      expect(compared(SAVED[way](after))).toEqual({ cosmetic: true });
      expect(names(gate.decodeText(SAVED[way](after)))).toEqual(names(before));
      expect(compared(Buffer.from(usualText(source, before.length + 1)))).toEqual({ cosmetic: false });
    });
  });

  test("a member's calls are found on their lines, with their arguments counted", () => {
    const argument = oneOf('1', '"a, b)"', 'f(a, b)', '[1, 2]', '"\\""', "','");
    const call = fc.tuple(fc.array(argument, { maxLength: 3 }), oneOf('%', '%', `${comment} %`, 'a.subtotal(1)'));
    holds(100, [fc.array(call)], (calls) => {
      const text = calls.map(([args, form]) => form.replace('%', `cart.total(${args.join(', ')})`)).join('\n');
      expect(language.accesses(text, 'total').map(({ line, args }) => [line, args.length])).toEqual(
        calls.flatMap(([args, form], at) => (form === '%' ? [[at + 1, args.length]] : [])),
      );
    });
  });

  test('blanking comments and strings moves no offset', () => {
    holds(100, [mutated(samplesOf(source))], (text) => {
      const outline = (given) => given.split('\n').map((line) => line.length);
      expect(outline(gate.codeOnly(path, text))).toEqual(outline(text));
    });
  });
});

test('go.mod gives its module and its replacements in any layout', () => {
  const go = gate.languageOf('a.go').load();
  const declared = oneOf('module a.b/c', 'module "a.b/c" // why', '  module\ta.b/c', 'module (\n\ta.b/c\n)');
  const replaced = oneOf('replace d.e/f => ./lib', 'replace (\n\td.e/f v1.0.0 => ./lib/ // why\n)');
  const noise = oneOf('', '// module x\n', '\n\n', '// replace d.e/f => ./old\n');
  holds(60, [declared, replaced, noise, oneOf('\n', '\r\n')], (module, replace, other, end) => {
    const layout = go.layout(['go.mod'], () => `${other}${module}\n${other}${replace}\n`.replaceAll('\n', end));
    expect(['a.b/c/g', 'd.e/f/g'].flatMap((from) => go.keysFor(() => layout, 'a.go', from))).toEqual([
      'go:g',
      'go:lib/g',
    ]);
  });
});
