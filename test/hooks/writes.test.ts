import { createHash } from 'node:crypto';
import { copyFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Agent, agent } from '../support/agent.ts';
import { folder, HOOK, repo } from '../support/repo.ts';

const A1 = 'export const a = 1;\n';
const A2 = 'export const a = 2;\n';
const FILES = {
  'src/a.ts': A1,
  'bounds.json': { editable_paths: ['src/'], forbidden_areas: ['migrations/', 'caf\u00e9/'] },
};
const C4 = { ...FILES, '.gate/config.json': { criticality: { C4: ['src/**'] } } };
const sha = (text) => createHash('sha256').update(text).digest('hex');
const edit = (who, path, old_string, new_string) =>
  who.call('Edit', { file_path: who.repo.path(path), old_string, new_string, replace_all: false });

describe.each(['claude', 'codex'])('%s', (host) => {
  test('an ordinary write passes in silence, and is recorded', () => {
    const app = repo(FILES);
    const { stdout, stderr, status, after } = agent(app, host).write('src/a.ts', A2);
    expect([stdout, stderr, status, after.stdout]).toEqual(['', '', 0, '']);
    expect(app.ledger().find(({ type }) => type === 'landed')).toMatchObject({
      match: 'exact',
      files: [{ path: 'src/a.ts', before: sha(A1), after: sha(A2) }],
    });
    expect(app.sh('git status --porcelain')).toBe(' M src/a.ts\n');
  });

  test('a forbidden write is denied in the form that the host obeys', () => {
    const { json, status, stderr, reason } = agent(repo(FILES), host).write('migrations/1.sql', 'x\n');
    expect(json).toEqual({
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
    });
    expect(reason).toMatch(/forbidden area migrations\.\n.*change the bounds/);
    expect([status, stderr]).toEqual(host === 'claude' ? [2, `${reason}\n`] : [0, '']);
  });

  test('a hold for the person is asked or denied, and the approved bytes land once', () => {
    const app = repo(C4);
    const who = agent(app, host);
    const held = who.write('src/a.ts', A2);
    expect(held.permission).toBe(host === 'claude' ? 'ask' : 'deny');
    app.gate(`approve ${held.id} --yes`);
    expect(who.write('src/a.ts', 'export const a = 3;\n').reason).toContain(
      `differs from approved candidate ${held.id}`,
    );
    expect(who.write('src/a.ts', A2).permission).toBe(host === 'claude' ? 'allow' : undefined);
    expect([app.read('src/a.ts'), app.json('pending').pending]).toEqual([A2, []]);
    app.write({ 'src/a.ts': A1 });
    expect(who.write('src/a.ts', A2).id).toBe(held.id);
  });

  test('a write outside the editable paths lands, and the agent is told', () => {
    const { permission, notes } = agent(repo(FILES), host).write('infra/x.yaml', 'a: 1\n');
    expect([permission, notes]).toEqual([
      undefined,
      expect.stringContaining("infra/x.yaml is outside the task's editable paths"),
    ]);
  });
});

test('every route to the same bytes is the same candidate', () => {
  const app = repo({ 'a.txt': 'one\ntwo\n' });
  const who = new Agent(app);
  const calls = [
    who.writeCall('a.txt', 'one\n2\n'),
    edit(who, 'a.txt', 'two', '2'),
    who.call('MultiEdit', {
      file_path: app.path('a.txt'),
      edits: [
        { old_string: 'two', new_string: 'x' },
        { old_string: 'x', new_string: '2' },
      ],
    }),
    who.call('apply_patch', { command: '*** Begin Patch\n*** Update File: a.txt\n@@\n-two\n+2\n*** End Patch' }),
  ];
  const ids = calls.map((call) => app.json('check', JSON.stringify(who.event('PreToolUse', call))).candidate);
  expect(app.exists('.git/gate')).toBe(false);
  ids.push(app.json('assess -', '--- a/a.txt\n+++ b/a.txt\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n').id);
  expect(new Set(ids)).toEqual(new Set([sha(JSON.stringify([['a.txt', sha('one\ntwo\n'), sha('one\n2\n')]]))]));
});

test('a file of any size gets its SHA-256', () => {
  const sizes = [...Array.from({ length: 200 }, (_, size) => size), 16_385, 262_143, 262_144, 262_145];
  const contents = sizes.map((size) => Buffer.from(Array.from({ length: size }, (_, at) => (at * 131 + size) % 256)));
  const files = contents.map((bytes, index) => ({
    path: `f${1000 + index}`,
    content_base64: bytes.toString('base64'),
  }));
  expect(
    folder()
      .json('assess -', JSON.stringify({ files }))
      .files.map(({ after }) => after),
  ).toEqual(contents.map(sha));
});

test('no other spelling carries a write into a forbidden area', () => {
  const app = repo({ ...FILES, 'migrations/0.sql': '' });
  symlinkSync('../migrations', app.path('src/door'));
  symlinkSync('../migrations/new.sql', app.path('src/dangling'));
  const who = agent(app, 'codex');
  const paths = [
    'src/../migrations/1.sql',
    'src/door/1.sql',
    'src/dangling',
    'MIGRATIONS/1.sql',
    'cafe\u0301/menu',
    app.path('migrations/1.sql'),
  ];
  expect(paths.map((path) => who.pre(who.writeCall(path, 'x\n')).permission)).toEqual(paths.map(() => 'deny'));
  const move = '*** Begin Patch\n*** Update File: migrations/0.sql\n*** Move to: src/0.sql\n@@\n+x\n*** End Patch';
  expect(who.pre(who.call('apply_patch', { command: move })).permission).toBe('deny');
  expect(who.write('src/migrations-notes.md', 'x\n').permission).toBeUndefined();
});

test('a change that is only cosmetic passes at C4', () => {
  expect(agent(repo(C4)).write('src/a.ts', `// The answer.\n${A1}`).stdout).toBe('');
});

test.each([
  ['a.ts', A1, 'export const a = (;\n'],
  ['a.jsx', 'export const a = <b />;\n', 'export const a = <b>;\n'],
  ['a.json', '{"a": 1}\n', '{"a": 1,}\n'],
])('a new syntax error in %s is held once, then lands as an obligation', (path, before, after) => {
  const app = repo({ [path]: before });
  const who = agent(app);
  expect(who.write(path, after).reason).toMatch(/revise_safer \(syntax\.new-error\).*no longer parse/);
  expect(app.read(path)).toBe(before);
  expect(who.write(path, after).permission).toBeUndefined();
  expect(who.stop().sentBack).toContain(`${path}:`);
  who.write(path, before);
  expect(who.stop().sentBack).toBeUndefined();
});

test('a new file, a file that was already broken, and comments in a tsconfig are not held for syntax', () => {
  const who = agent(repo({ 'old.ts': 'const = ;\n', 'tsconfig.json': '{}\n' }));
  const writes = [
    who.write('new.ts', 'const = ;\n'),
    who.write('old.ts', 'const = = ;\n'),
    who.write('tsconfig.json', '{\n// why\n}\n'),
  ];
  expect(writes.map(({ permission }) => permission)).toEqual([undefined, undefined, undefined]);
});

test('when other bytes land than were assessed, agent and person are told', () => {
  const app = repo(FILES);
  const who = agent(app);
  const { after } = who.perform(
    who.writeCall('src/a.ts', A2),
    () => void app.write({ 'src/a.ts': 'export const a = 9;\n' }),
  );
  expect([after.notes, after.message]).toEqual([expect.stringContaining('src/a.ts differs'), after.notes]);
  expect(who.stop().message).toMatch(/scope WARN.*other bytes landed/s);
});

test('a question counts as approved only if the call ran', () => {
  const app = repo(C4);
  const who = agent(app);
  who.write('src/a.ts', A2);
  who.stop();
  expect([app.json('pending').pending.length, app.ledger().some(({ type }) => type === 'approval')]).toEqual([
    1,
    false,
  ]);
  who.write('src/a.ts', A2, { yes: true });
  expect([app.json('pending').pending.length, app.ledger().some(({ type }) => type === 'approval')]).toEqual([0, true]);
});

test('where line ends cannot be predicted they are left out of the comparison, and that is recorded', () => {
  const app = repo({ 'a.txt': 'a\r\nb\nc\n' });
  const who = agent(app);
  expect(who.perform(edit(who, 'a.txt', 'b', 'B'), () => void app.write({ 'a.txt': 'a\r\nB\nc\n' })).after.stdout).toBe(
    '',
  );
  expect(app.ledger().at(-1)).toMatchObject({ type: 'landed', match: 'line-ends' });
});

test('a notebook edit is bound by its input', () => {
  const app = repo({ 'n.ipynb': '{"cells":[]}', '.gate/config.json': { mode: 'strict' } });
  const who = agent(app);
  const cell = (new_source) =>
    who.call('NotebookEdit', { notebook_path: app.path('n.ipynb'), cell_id: 'c1', new_source });
  const { id } = who.pre(cell('x = 2'));
  expect(app.json(`assess ${id}`).missing_evidence).toEqual([expect.stringContaining('bound by its input')]);
  expect(app.gate(`apply ${id}`).stderr).toContain('only the host knows');
  expect(who.pre(cell('x = 3')).permission).toBe('deny');
  const { stdout, after } = who.perform(cell('x = 2'), () => void app.write({ 'n.ipynb': '{"cells": [2]}' }));
  expect([stdout, after.stdout, app.ledger().at(-1).match]).toEqual(['', '', 'input']);
});

test('the first write into another checkout is held once, with the path in this one', () => {
  const app = repo(FILES);
  app.sh('git worktree add -q .claude/worktrees/w1');
  const who = agent(app.at(app.path('.claude/worktrees/w1')));
  expect(who.write(app.path('src/a.ts'), A2).reason).toMatch(/inspect_first.*in this worktree that file is src\/a\.ts/);
  expect(who.write(app.path('src/a.ts'), A2).permission).toBeUndefined();
  expect(who.write(app.path('src/b.ts'), A2).permission).toBeUndefined();
  expect(who.write(app.path('migrations/1.sql'), 'x\n').permission).toBe('deny');
});

test('plan, memory and temp files pass in silence, in strict too', () => {
  const app = repo({ ...FILES, '.gate/config.json': { mode: 'strict' } });
  const who = agent(app);
  const paths = [
    join(app.env.TMPDIR, 'x.key'),
    join(app.env.CLAUDE_CONFIG_DIR, 'plans/p.md'),
    join(app.env.CLAUDE_CONFIG_DIR, 'projects/x/memory/m.md'),
  ];
  expect(paths.map((path) => who.write(path, 'x\n').stdout)).toEqual(['', '', '']);
  expect(who.stop().stdout).toBe('');
});

test('observe holds nothing, and reports what it would have held', () => {
  const app = repo({ ...FILES, '.gate/config.json': { mode: 'observe' } });
  const who = agent(app);
  expect(who.write('migrations/1.sql', 'x\n').permission).toBeUndefined();
  expect(who.ask('gate off').permission).toBeUndefined();
  const { message, sentBack } = who.stop();
  expect([message, sentBack]).toEqual([expect.stringMatching(/would have held.*migrations\/1\.sql/), undefined]);
});

test('the hook copied alone applies the rules, says what evidence it lacks, and handles Stop', () => {
  const app = repo(FILES);
  const who = new Agent(app);
  who.hookFile = join(app.base, 'alone.cjs');
  copyFileSync(HOOK, who.hookFile);
  expect([who.write('migrations/1.sql', 'x\n').permission, who.ask('npx gate approve 1').permission]).toEqual([
    'deny',
    'deny',
  ]);
  expect(who.write('src/a.ts', 'export const a = (;\n').permission).toBeUndefined();
  expect(
    app
      .ledger()
      .findLast(({ type }) => type === 'assessment')
      .assessment.missing_evidence.join(),
  ).toContain('src/a.ts');
  expect(who.stop().message).toContain('1 file +1 -1');
});

test('a forbidden area can be a glob', () => {
  const who = agent(repo({ 'bounds.json': { forbidden_areas: ['**/*.sql'] } }));
  expect([who.write('db/1.sql', 'x\n').permission, who.write('db/1.txt', 'x\n').stdout]).toEqual(['deny', '']);
});

describe('with permissions bypassed, where Claude Code can ignore a question', () => {
  const bypass = (who, call) => who.event('PreToolUse', { permission_mode: 'bypassPermissions', ...call });

  test.each([
    ['a command', (who) => who.call('Bash', { command: 'rm -f .git/index.lock && git reset --hard' })],
    ['a write', (who) => who.writeCall('.claude/settings.local.json', '{"disableAllHooks":true}')],
  ])('%s that needs a person is denied, and waits for their approval', (_, make) => {
    const app = repo(FILES).write({ 'src/a.ts': A2 });
    const who = agent(app);
    expect(who.pre(make(who)).permission).toBe('ask');
    const held = who.send(bypass(who, make(who)));
    expect(held).toMatchObject({ permission: 'deny', status: 2 });
    expect(held.reason).not.toContain('prompt');
    expect(app.json('check', JSON.stringify(bypass(who, make(who)))).permission).toBe('deny');
    who.stop();
    expect(app.gate(`approve ${held.id} --yes`).status).toBe(0);
    expect(who.send(bypass(who, make(who))).permission).toBe('allow');
  });

  test('so is a call that gate could check only in part', () => {
    const who = agent(repo(FILES));
    const call = who.call('Bash', { command: 'git push --force origin main' });
    expect(who.send(JSON.stringify(who.event('PreToolUse', call)).slice(0, -1)).permission).toBe('ask');
    expect(who.send(JSON.stringify(bypass(who, call)).slice(0, -1)).permission).toBe('deny');
  });
});
