import { relative } from 'node:path';
import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { folder, repo } from '../../support/repo.ts';
import { holds, joined, oneOf, parserKit, SAVED } from '../support.ts';

const { gate, put, root } = parserKit();

/** Lines that a diff or a patch could take for its own. */
const LINES = [
  'a',
  'b',
  '',
  ' ',
  '\tc ',
  'é',
  '-- a/x',
  '++ b/x',
  '@@ -1 +1 @@',
  '\\ No newline',
  'diff --git a b',
  '*** End Patch',
  '$&',
];
const NAMES = ['a.txt', 'a/b.txt', 'b c.txt', 'é.txt', 'q"uote', 'b/ta\tb'];
const line = oneOf(...LINES);

/** Two versions of a file, as lines, which mostly agree. */
const versions = (one) =>
  fc
    .array(fc.tuple(one, oneOf(' ', ' ', ' ', ' ', '-', '+')), { maxLength: 30, size: 'max' })
    .map((rows) => ['+', '-'].map((other) => rows.filter(([, mark]) => mark !== other).map(([text]) => text)));

const ended = fc.tuple(
  fc.oneof(
    line.map((text) => Buffer.from(text).toString('latin1')),
    oneOf('\xff', '\f', '\x85', 'a\rb'),
  ),
  oneOf('\n', '\n', '\n', '\r\n'),
);
const bytePair = fc
  .tuple(versions(ended.map((parts) => parts.join(''))), oneOf('', '', 'end'), oneOf('', '', 'end'))
  .map(([sides, ...ends]) => sides.map((lines, side) => Buffer.from(lines.join('') + ends[side], 'latin1')));

const written = (base, writes) =>
  Object.fromEntries(
    writes.map(({ absolute, after }) => [relative(base, absolute), after?.toString('latin1') ?? null]),
  );

test('a diff made by git or diff gives the bytes that it was made from', () => {
  const app = repo();
  const tools = [
    ...['-U0', '-U1', '-U3', '--no-prefix', '--patience'].map((flag) => (name) => ['git', ['diff', flag, '--', name]]),
    (name) => ['diff', ['-u', '../old', name]],
  ];
  holds(50, [bytePair, oneOf(...NAMES), oneOf(...tools)], ([before, after], name, tool) => {
    fc.pre(!before.equals(after));
    app.write({ [name]: before, '../old': before }).run('git', ['add', name]);
    const diff = app.write({ [name]: after }).run(...tool(name), { encoding: 'buffer' }).stdout;
    const sides = () => gate.changesFromDiff(app, diff, 'it').versions([name], true);
    expect(sides()).toEqual([{ path: name, before, after }]);
    app.write({ [name]: before });
    expect(written(app.root, gate.writesOfDiff(app, diff, 'it'))).toEqual({ [name]: after.toString('latin1') });
  });
});

const textPair = versions(line).map((sides) => sides.map((lines) => lines.map((text) => `${text}\n`).join('')));

test('a diff that was saved in another encoding gives the same bytes', () => {
  const app = folder();
  holds(30, [textPair, oneOf(...Object.keys(SAVED))], ([before, after], way) => {
    fc.pre(before !== after);
    const diff = app.write({ 'a.txt': after, old: before }).run('diff', ['-u', 'old', 'a.txt']).stdout;
    const [write] = gate.writesOfDiff(app.write({ 'a.txt': before }), SAVED[way](diff), 'it');
    expect(write.after.toString()).toBe(after);
  });
});

test('a Codex patch gives the text that it was made from, with the line ends of the file', () => {
  // A patch has no line numbers, so each line is made to differ from the others.
  const pair = fc
    .array(fc.tuple(line, oneOf(' ', ' ', ' ', '-', '+')), { maxLength: 30, size: 'max' })
    .map((rows) =>
      ['+', '-'].map(
        (other) => `first\n${rows.map(([text, mark], n) => (mark === other ? '' : `${text}${n}\n`)).join('')}`,
      ),
    );
  holds(200, [pair, oneOf(1, 3), oneOf('\n', '\r\n'), fc.boolean()], ([before, after], context, end, moves) => {
    fc.pre(before !== after);
    put('a.txt', before.replaceAll('\n', end));
    const { hunks } = structuredPatch('a', 'a', before, after, '', '', { context });
    const body = hunks.map(({ lines }) => `@@\n${lines.join('\n')}\n`).join('');
    const patch = `*** Begin Patch\n*** Update File: a.txt\n${moves ? '*** Move to: b.txt\n' : ''}${body}*** End Patch`;
    const bytes = Buffer.from(after.replaceAll('\n', end)).toString('latin1');
    expect(written(root, gate.planPatch(patch, root).writes)).toEqual(
      moves ? { 'a.txt': null, 'b.txt': bytes } : { 'a.txt': bytes },
    );
  });
});

test("an Edit changes only what it names, and keeps the file's encoding and line ends", () => {
  const text = joined(fc.oneof(line, oneOf('\n', "'", '$1', '😀')), 10);
  const way = oneOf('a byte-order mark', 'UTF-16LE', 'CRLF', 'UTF-16LE and CRLF');
  holds(300, [text, text, text, text, way], (head, old, now, tail, saved) => {
    const file = (middle) => SAVED[saved](`first\n${head}${middle}${tail}`);
    const edit = { old_string: `<${old}>`, new_string: `[${now}]` };
    expect(gate.predictEdits(file(edit.old_string), [edit])).toEqual({ kind: 'exact', bytes: file(edit.new_string) });
    expect(gate.predictEdits(file(edit.old_string.repeat(2)), [edit]).kind).toBe('refused');
  });
});

test('a JSON request gives its bytes', () => {
  holds(100, [oneOf(...NAMES.slice(1)), fc.string({ unit: 'binary' }), fc.uint8Array()], (path, content, bytes) => {
    const files = [
      { path, content },
      { path: 'data', content_base64: Buffer.from(bytes).toString('base64').replace(/.{4}/g, '$&\n') },
    ];
    const { writes } = gate.readRequest({ root }, JSON.stringify({ files }), 'it');
    expect(writes.map(({ after }) => after)).toEqual([Buffer.from(content), Buffer.from(bytes)]);
  });
});

test('a code-mode cell gives the strings that JavaScript would, and no call that is only text', () => {
  const value = joined(
    fc.oneof(fc.string({ unit: 'binary', maxLength: 2 }), oneOf(...'"\'`\\\n\b\f\t', '//', '/*', 'tools.b()')),
  );
  const literals = [
    JSON.stringify,
    (text) => `'${text.replace(/['\\]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r')}'`,
    (text) => `\`${text.replace(/[`\\$]/g, '\\$&').replaceAll('\r', '\\r')}\``,
    (text) => `"${[...text].map((char) => `\\u{${char.codePointAt(0).toString(16)}}`).join('')}"`,
  ];
  const noise = oneOf('', "// it's tools.b()\n", '/* "tools.b() */', 'text("tools.b()");');
  holds(300, [value, oneOf(...literals), noise, fc.boolean()], (cmd, literal, before, named) => {
    const cell = named
      ? `const cmd = ${literal(cmd)}; ${before} await tools.a({ cmd })`
      : `${before} await tools.a({ more: [{ cmd: "b" }], "cmd": ${literal(cmd)} })`;
    expect(gate.cellCalls(cell)).toEqual([{ name: 'a', argument: { cmd } }]);
  });
});
