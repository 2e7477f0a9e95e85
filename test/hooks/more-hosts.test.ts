import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { MORE, playing, replyOf } from '../support/more-hosts.ts';
import { LAUNCHER, repo } from '../support/repo.ts';

const FILES = {
  'a.txt': 'one\ntwo\nthree\n',
  'vault/key.txt': 'key\n',
  'bounds.json': { editable_paths: ['*.txt', 'src/'], forbidden_areas: ['vault/'] },
};
const STRICT = { ...FILES, '.gate/config.json': { mode: 'strict' } };
const added = (app, turn = '') => app.gate(`diff ${turn}`.trim()).stdout.match(/^\+\w+/gm);
const idIn = (denial) => /gate (?:assess|approve) ([0-9a-f]{12})/.exec(denial)[1];

describe.each(MORE)('%s', (name) => {
  test('edits of one file that run together are recorded once, when the file is at rest', () => {
    const app = repo(FILES);
    const host = playing(app, name);
    const edits = [host.edit(app, 'a.txt', 'one', 'uno'), host.edit(app, 'a.txt', 'uno\ntwo', 'uno\ndos')];
    expect(edits.map((edit) => host.before(edit).denial)).toEqual([undefined, undefined]);
    app.write({ 'a.txt': '' });
    expect(host.after(edits[0]).shown).toBeUndefined();
    app.write({ 'a.txt': 'uno\ndos\nthree\n' });
    expect(host.after(edits[1]).shown).toBeUndefined();
    expect(app.ledger().filter(({ type }) => type === 'landed')).toMatchObject([{ match: 'input' }]);
    expect(added(app)).toEqual(['+uno', '+dos']);
    expect([app.gate('rewind --yes').status, app.read('a.txt')]).toEqual([0, FILES['a.txt']]);
  });

  test('an edit and a command that change one file together count each line once', () => {
    const app = repo(FILES);
    const host = playing(app, name);
    const [append, edit] = [host.shell('echo four >> a.txt'), host.edit(app, 'a.txt', 'one', 'uno')];
    for (const call of [append, edit]) host.before(call);
    app.write({ 'a.txt': 'uno\ntwo\nthree\n' });
    host.after(edit);
    app.sh('echo four >> a.txt');
    host.after(append);
    expect(app.json('report').files).toMatchObject([{ path: 'a.txt', added: 2, removed: 1 }]);
    expect([app.gate('rewind --yes').status, app.read('a.txt')]).toEqual([0, FILES['a.txt']]);
    expect(app.json('report').files).toEqual([]);
  });

  test('in strict, of two approved edits of one file that come at once, only one runs', async () => {
    const app = repo(STRICT);
    const host = playing(app, name);
    const edits = [host.edit(app, 'a.txt', 'one', 'uno'), host.edit(app, 'a.txt', 'three', 'tres')];
    for (const edit of edits) expect(app.gate(`assess ${idIn(host.before(edit).denial)}`).status).toBe(0);
    const replies = edits.map(async (edit) => {
      const child = spawn(process.execPath, [LAUNCHER, '--host', name], { cwd: app.root, env: app.env });
      child.stdin.end(JSON.stringify(host.beforeEvent(edit)));
      return replyOf({ stdout: await text(child.stdout), status: 0 });
    });
    expect((await Promise.all(replies)).filter(({ denial }) => denial === undefined)).toHaveLength(1);
  });

  test('an edit that matches only loosely is assessed once it has landed', () => {
    const source = (value) => `export function f() {\n    return ${value};\n}\n`;
    const app = repo({ 'src/a.ts': source('1') });
    const host = playing(app, name);
    const edit = host.edit(app, 'src/a.ts', '\treturn  1;', '\treturn (1;');
    expect(host.before(edit).denial).toBeUndefined();
    app.write({ 'src/a.ts': source('(1') });
    expect(host.after(edit)).toMatchObject({ notes: expect.stringContaining('does not parse'), shown: undefined });
    expect(app.json('report').scope.reasons.join()).toContain('src/a.ts');
  });

  test('other bytes than the predicted ones are reported, and notes reach the agent', () => {
    const app = repo(FILES);
    const host = playing(app, name);
    const write = host.write(app, 'notes.md', 'a\n');
    const { notes: early = '' } = host.before(write);
    app.write({ 'notes.md': 'b\n' });
    const { notes, shown } = host.after(write);
    expect(shown).toContain('differs from what was checked');
    expect(name === 'copilot' ? early : notes).toContain("notes.md is outside the task's editable paths");
  });

  test("each prompt but gate's own begins a turn", () => {
    const app = repo(FILES);
    const host = playing(app, name);
    for (const [index, prompt] of ['First.', 'gate: before you finish:\n  this', 'Second.'].entries()) {
      const write = host.write(app, `${index}.txt`, `line${index}\n`);
      host.send('prompt', { prompt });
      host.before(write);
      app.write({ [`${index}.txt`]: `line${index}\n` });
      host.after(write);
    }
    expect(app.json('checkpoints').turns.reverse()).toMatchObject([
      { prompt: 'First.', changed: ['0.txt', '1.txt'] },
      { prompt: 'Second.', changed: ['2.txt'] },
    ]);
    expect(added(app, '--turn 2')).toEqual(['+line2']);
  });

  test('an approved command that comes twice at once runs once', () => {
    const app = repo(FILES).write({ 'a.txt': 'mine\n' });
    const host = playing(app, name);
    const reset = () => host.before(host.shell('git reset --hard')).denial;
    expect(app.gate(`approve ${idIn(reset())} --yes`).status).toBe(0);
    expect([reset(), reset()]).toEqual([undefined, expect.stringContaining('gate approve')]);
  });

  test('an MCP tool that writes meets the path rules', () => {
    const app = repo(FILES);
    const tool = { copilot: 'my-fs-write_file', gemini: 'mcp_fs_write_file', opencode: 'fs_write_file' }[name];
    const input = { path: app.path('vault/key.txt'), content: 'x' };
    expect(playing(app, name).before({ tool, input }).denial).toContain('forbidden area');
  });

  test('a call with a damaged input still meets the path rules', () => {
    const app = repo(FILES);
    const host = playing(app, name);
    const { tool, input } = host.write(app, 'vault/new.txt', 7);
    expect(host.before({ tool, input }).denial).toContain('forbidden');
  });
});

describe('calls with no id', () => {
  const line = (type, data) => ({ type, data, timestamp: new Date().toISOString() });
  const started = (toolCallId, { tool, input }) =>
    line('tool.execution_start', { toolCallId, toolName: tool, arguments: input });
  const refused = (toolCallId) =>
    line('tool.execution_complete', { toolCallId, success: false, error: { code: 'denied' } });

  test("a command that the host refused does not make the person's later edit the session's", () => {
    const app = repo(FILES);
    const host = playing(app, 'copilot');
    const build = host.shell('./tool');
    host.log(started('c1', build));
    host.before(build);
    host.log(refused('c1'));
    app.write({ 'a.txt': 'mine\n' });
    host.log(started('c2', build));
    host.before(build);
    app.write({ 'out.txt': 'built\n' });
    host.after(build);
    expect([added(app), app.sh('ls .git/gate/calls')]).toEqual([['+built'], '']);
  });

  test('what an interrupted command changed is in the diff, and a later edit is not', () => {
    const app = repo(FILES);
    const host = playing(app, 'copilot');
    const build = host.shell('./tool');
    host.log(started('c1', build));
    host.before(build);
    app.write({ 'out.txt': 'built\n' });
    host.log(line('abort', { reason: 'user_initiated' }));
    app.sh('sleep 2.2; echo mine >> a.txt');
    expect([added(app), app.sh('ls .git/gate/calls')]).toEqual([['+built'], '']);
    expect(app.json('report').scope.changed_files).toEqual(['out.txt']);
  });

  test("a command that is interrupted at the host's prompt has changed nothing", () => {
    const app = repo(FILES);
    const host = playing(app, 'copilot');
    const build = host.shell('./tool');
    host.log(started('c1', build));
    host.before(build);
    host.log(line('permission.requested', { requestId: 'r1', permissionRequest: { toolCallId: 'c1' } }));
    app.write({ 'a.txt': 'mine\n' });
    host.log(line('permission.completed', { requestId: 'r1', result: { kind: 'cancelled' } }), line('abort', {}));
    expect([added(app), app.sh('ls .git/gate/calls')]).toEqual([null, '']);
  });

  test('the refusal of one of two like calls does not end the other', () => {
    const app = repo(FILES);
    const host = playing(app, 'copilot');
    const build = host.shell('./tool');
    host.log(started('c1', build), started('c2', build));
    host.before(build);
    host.log(refused('c2'));
    host.before(host.shell('touch b.txt'));
    app.write({ 'out.txt': 'built\n' });
    host.after(build);
    expect(added(app)).toEqual(['+built']);
  });
});

test.each(['copilot', 'opencode'])('%s: every path in a patch meets the path rules, however it is written', (name) => {
  const app = repo(FILES);
  const host = playing(app, name);
  for (const header of [
    '*** Add File:vault/new.txt',
    '  *** Add File:  vault/new.txt \r',
    '*** Update File: a.txt\n*** Move to:vault/new.txt',
  ])
    expect(host.before(host.patch(`*** Begin Patch\n${header}\n+x\n*** End Patch`)).denial, header).toContain(
      'forbidden area',
    );
});

test('copilot: a field that the tool does not take hides no write', () => {
  const app = repo(FILES);
  const host = playing(app, 'copilot');
  const path = app.path('vault/key.txt');
  const denial = (tool, input) => host.before({ tool, input }).denial;
  for (const stray of [{ command: 'view' }, { input: 'x' }, { patch: 'x' }]) {
    expect(denial('Write', { path: `${path}2`, file_text: 'x', ...stray })).toContain('forbidden area');
    expect(denial('Edit', { path, old_str: 'key', new_str: 'x', ...stray })).toContain('forbidden area');
  }
  const input = '*** Begin Patch\n*** Delete File: vault/key.txt\n*** End Patch';
  expect(denial('Edit', { input, command: 'view' })).toContain('forbidden area');
  expect(denial('Edit', { input, path: app.path('a.txt') })).toContain('both a path and a patch');
  expect(denial('Edit', { path, command: 'view' })).toBeUndefined();
});

test('gemini: a path that the host would change first is sent back', () => {
  const app = repo({ ...FILES, '@scope/a.txt': 'a\n' });
  const host = playing(app, 'gemini');
  const asGiven = { path: (name) => name };
  const calls = [
    ...['@vault/new.txt', 'v%61ult/new.txt', 'va\0ult/new.txt'].map((path) => host.write(asGiven, path, 'x\n')),
    host.edit(asGiven, 'key.txt', 'key', 'x'),
  ];
  for (const call of calls) expect(host.before(call).denial).toMatch(/plain absolute path/);
  for (const path of ['@scope/b.txt', '100%.txt'])
    expect(host.before(host.write(asGiven, path, 'x\n')).denial).toBeUndefined();
});

test('opencode: `..` after a symlink leads where the system takes it', () => {
  const app = repo({ ...FILES, 'vault/inner/a.txt': 'a\n' });
  app.sh('ln -s vault/inner link');
  const host = playing(app, 'opencode');
  expect(host.before(host.write({ path: (name) => `${app.root}/${name}` }, 'link/../new.txt', 'x\n')).denial).toContain(
    'forbidden area',
  );
});

test('an agent in any host needs a person to unhook one of these', () => {
  const app = repo(FILES);
  for (const name of MORE) app.gate(['install', '--host', name]);
  const host = playing(app, 'opencode');
  const gemini = JSON.parse(app.read('.gemini/settings.json'));
  const put = (path, value) =>
    host.before(host.write(app, path, typeof value === 'string' ? value : JSON.stringify(value))).denial;
  const run = (command) => host.before(host.shell(command)).denial;
  const held = [
    put('.github/hooks/gate.json', {}),
    put('.github/hooks/gate.json', { ...JSON.parse(app.read('.github/hooks/gate.json')), disableAllHooks: true }),
    put('.github/copilot/settings.local.json', { disableAllHooks: true }),
    put('.gemini/settings.json', { ...gemini, hooks: {} }),
    put('.gemini/settings.json', { ...gemini, hooksConfig: { enabled: false } }),
    put('.gemini/settings.json', { ...gemini, hooksConfig: { disabled: ['gate'] } }),
    put('.opencode/plugins/gate.js', `${app.read('.opencode/plugins/gate.js')}(`),
    put('.envrc', 'export OPENCODE_PURE=1\n'),
    ...[
      'rm .opencode/plugins/gate.js',
      'rm -r .gemini',
      'opencode run --pure x',
      'COPILOT_HOME=/tmp/h copilot -p x',
    ].map(run),
  ];
  expect(held.flatMap((denial, index) => (denial ? [] : index))).toEqual([]);
  expect(put('.gemini/settings.json', { ...gemini, ui: { theme: 'x' } })).toBeUndefined();
  expect([put('.github/hooks/lint.json', { hooks: {} }), run('opencode run x')]).toEqual([undefined, undefined]);
});
