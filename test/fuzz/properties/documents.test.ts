import fc from 'fast-check';
import { stringify as toml } from 'smol-toml';
import { expect, test } from 'vitest';
import { stringify as yaml } from 'yaml';
import { GROUPS, SERVER } from '../parsers/documents.mjs';
import { holds, joined, oneOf, parserKit, SAVED } from '../support.ts';

const { gate, root } = parserKit();

const path = fc
  .tuple(
    oneOf('src', 'docs', 'app/[id]', 'src/(shop)', 'src/é'),
    oneOf('a', 'b_c', 'd-e', '__init__'),
    oneOf('ts', 'py', 'md'),
  )
  .map(([folder, name, extension]) => `${folder}/${name}.${extension}`);
const paths = fc.uniqueArray(path, { minLength: 1, maxLength: 4 });
const saved = oneOf(...Object.keys(SAVED)).map((way) => (text) => gate.decodeText(SAVED[way](text)));

/** JSON with comments between its tokens, and perhaps a comma after each list's last item. */
const loose = fc
  .tuple(fc.array(oneOf('', ' ', '\n', ' // "why", }\n', '/* ] */')), fc.boolean())
  .map(([gaps, comma]) => (value) => {
    const lines = JSON.stringify(value, null, 1).split('\n');
    const closes = (at) => comma && /^\s*[\]}]/.test(lines[at + 1] ?? '');
    return lines.map((line, at) => `${line}${closes(at) ? ',' : ''}${gaps[at] ?? '\n'}`).join('');
  });

test('JSON with comments, in any encoding, gives the value of the plain JSON', () => {
  const key = fc.oneof(fc.string(), oneOf('__proto__', 'constructor'));
  const value = fc.array(fc.tuple(key, fc.jsonValue({ maxDepth: 3 }))).map(Object.fromEntries);
  holds(200, [value, loose, saved], (given, print, save) =>
    expect(JSON.stringify(gate.parseJsonFile(save(print(given)), 'it'))).toBe(JSON.stringify(given)),
  );
});

test('bounds and config cover each path that they list, however they were saved', () => {
  holds(100, [paths, loose, saved, oneOf('', './', '/'), oneOf('/', '\\')], (listed, print, save, start, slash) => {
    const spelt = listed.map((one) => (start + one).replaceAll('/', slash));
    const { forbidden } = gate.parseBounds(save(print({ forbidden_areas: spelt })), 'it');
    expect(gate.parseConfig(save(print({ criticality: { C4: spelt } }))).criticality.C4).toEqual(forbidden);
    expect([...listed, 'src/other.ts'].map((one) => gate.findPattern(forbidden, one))).toEqual([...listed, undefined]);
  });
});

test('an executor report names the same files in any of its forms', () => {
  const key = oneOf('files_modified', 'filesChanged', 'Changed Files', 'changes');
  const wrap = oneOf(
    (text) => text,
    (text) => `Done { at last }.\n\`\`\`sh\nls\n\`\`\`\n\`\`\`json\n${text}\n\`\`\`\nBye`,
    (text) => JSON.stringify({ type: 'result', result: `~~~\n${text}\n~~~` }),
  );
  holds(150, [paths, key, fc.boolean(), loose, wrap, saved], (files, name, objects, print, wrapped, save) => {
    const text = wrapped(print({ [name]: objects ? files.map((file) => ({ filePath: file })) : files }));
    expect(gate.readExecutorReport(save(text), 'it').files).toEqual(files);
  });
});

test('Markdown gives each path the bound that its sentence does, on its line', () => {
  const forms = [
    ['editable', (text) => `- [ ] T1 Add the handler in ${text}`],
    ['editable', (text) => `1. [x] Update ${text}.`],
    ['forbidden', (text) => `Do not edit ${text}.`],
    ['forbidden', (text) => `> * Never manually change ${text}!`],
    ['forbidden', (text) => `| ${text} is off-limits |`],
    [null, (text) => `<!-- Do not edit ${text} -->`],
    [null, (text) => `- [ ] Verify that ${text} works`],
  ];
  const dress = oneOf(
    (one) => `\`${one}\``,
    (one) => one,
    (one) => `**${one}**`,
    (one) => `"${one}"`,
    (one) => `${one}:12`,
  );
  holds(200, [fc.array(fc.tuple(oneOf(...forms), path, dress))], (rows) => {
    const text = rows.map(([[, form], one, dressed]) => form(dressed(one))).join('\n\n');
    expect(
      gate.readMarkdown(text, gate.presetAdapter('kiro'), gate.repositoryFilesOf(['src/z.ts']), 'it').found,
    ).toEqual(rows.flatMap(([[bound], one], at) => (bound ? { path: one, bound, line: 2 * at + 1 } : [])));
  });
});

test('front matter gives the patterns that YAML was written from', () => {
  const style = fc.record({
    collectionStyle: oneOf('block', 'flow'),
    defaultStringType: oneOf('PLAIN', 'QUOTE_DOUBLE', 'QUOTE_SINGLE'),
  });
  const globs = fc.array(fc.oneof(path, oneOf('**/*.ts', 'src/*.{ts,tsx}')), { maxLength: 4 });
  holds(150, [globs, joined(oneOf('a', ' ', ': ', '"', "'", ',', '*', '\n')), style], (given, description, options) => {
    const text = `---\n${yaml({ description, globs: given }, { ...options, defaultKeyType: 'PLAIN' })}---\nText\n---\n`;
    const found = gate.readFields(gate.splitDocument(text, 'a.mdc').data, 'a.mdc', gate.presetAdapter('cursor-rules'));
    expect(found.map((one) => one.path)).toEqual(given);
  });
});

const word = fc.stringMatching(/^[a-f]{1,4}$/);
const indent = oneOf(2, 4, '\t');
const lineEnd = oneOf('\n', '\r\n');

test("installing and uninstalling leaves a host's settings as they were", () => {
  const groups = fc.array(
    word.map((command) => ({ hooks: [{ type: 'command', command }] })),
    { minLength: 1, maxLength: 3 },
  );
  const hooks = fc.dictionary(oneOf('Stop', 'PreToolUse', 'Other'), groups, { minKeys: 1 });
  const settings = fc.record({ env: fc.jsonValue({ maxDepth: 2 }), hooks, model: word }, { requiredKeys: ['model'] });
  holds(100, [settings, indent, lineEnd], (value, space, end) => {
    const edit = (bytes, change) => Buffer.from(gate.printSettings(change(gate.parseSettings(bytes, 'it')), bytes));
    const install = (bytes) => edit(bytes, (old) => gate.withGate(old, GROUPS, ['clone']));
    const before = Buffer.from(`${JSON.stringify(value, null, space)}\n`.replaceAll('\n', end));
    const installed = install(before);
    expect(install(installed)).toEqual(installed);
    expect(edit(installed, (old) => gate.withoutGate(old, ['clone'])).toString()).toBe(before.toString());
    expect(gate.hostRules.unhooks('settings.json', installed, before)).toMatch(/^removes/);
  });
});

test('adding and removing the MCP server, or the guide, can give back every byte', () => {
  const text = joined(oneOf('a', '\n', '"', '[mcp_servers.gate]', '# ', '<!-- gate:end --> b'));
  const config = fc.record(
    { note: text, servers: fc.dictionary(word, fc.record({ command: text }), { minKeys: 1 }) },
    { requiredKeys: ['note'] },
  );
  const guide = gate.guideExtras({ root }, [gate.HOSTS.codex]).at(-1);
  holds(100, [config, indent, lineEnd, oneOf('', '\n')], ({ note, servers }, space, end, last) => {
    const ended = (body) => (body.trimEnd() + last).replaceAll('\n', end);
    for (const [file, before] of [
      [gate.JSON_SERVERS, ended(JSON.stringify({ note, mcpServers: servers }, null, space))],
      [gate.TOML_SERVERS, ended(toml({ note, mcp_servers: servers }))],
    ]) {
      const added = file.put(before, SERVER, 'it');
      expect(file.read(added, 'it')).toEqual(SERVER);
      expect(file.take(added, 'it')).toContain(before);
    }
    expect(guide.remove(guide.add(guide.add(ended(note))))).toContain(ended(note));
  });
});
