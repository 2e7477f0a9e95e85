import { describe, expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { connect, RENAME, RENAME_ID, SHOP } from '../support/mcp.ts';
import { CLI, repo } from '../support/repo.ts';

const BOUNDS = { editable_paths: ['src'], forbidden_areas: ['vault'] };
const NEW_ARGUMENT = [
  { path: 'src/price.ts', content: SHOP['src/price.ts'].replace('number)', 'number, tax: number)') },
];

test("the SDK's client calls every tool, and gets what the commands print", async () => {
  const app = repo({ ...SHOP, 'bounds.json': BOUNDS, 'specs/a/tasks.md': '- [ ] T001 Edit src/cart.ts\n' });
  agent(app).write('src/note.txt', 'x\n');
  const { client, call } = await connect(app);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    'explore dependents assess apply verify bounds scope report outcome'.split(' '),
  );
  const printed = (args) => {
    const { status: _, ...json } = app.json(args);
    return json;
  };

  expect(await call('explore', { query: 'price' })).toMatchObject(printed('explore price'));
  expect(await call('dependents', { path: 'src/price.ts', symbol: 'price' })).toMatchObject(
    printed('dependents src/price.ts#price'),
  );
  expect(await call('dependents', { path: 'src/price.ts', limit: 1 })).toMatchObject({ omitted: { dependents: 1 } });
  expect(await call('bounds')).toMatchObject({ mode: 'guard', ...BOUNDS });
  expect(await call('bounds', { from: 'spec-kit' })).toMatchObject({
    editable_paths: ['src/cart.ts'],
    in_force: false,
  });
  expect(await call('assess', { files: RENAME })).toMatchObject({ id: RENAME_ID, decision: 'proceed', breaks: [] });
  expect((await call('outcome', { id: RENAME_ID, status: 'completed' })).error).toContain('never landed');
  expect((await call('apply', { id: RENAME_ID.slice(0, 8) })).applied).toEqual(RENAME.map(({ path }) => path).sort());
  expect(await call('verify')).toMatchObject({ ...printed('verify'), verdict: 'PASS' });
  expect(await call('report')).toMatchObject(printed('report'));

  const lesson = 'The cart is its only real user.';
  const stated = { id: RENAME_ID, status: 'completed', labels: { dependency_break: false }, lesson };
  expect(await call('outcome', stated)).toMatchObject({ source: 'agent', trains: false });
  expect((await call('explore', { query: 'cost' })).lessons).toMatchObject([{ text: lesson, provenance: 'agent' }]);

  const diff = '--- /dev/null\n+++ b/vault/key.txt\n@@ -0,0 +1 @@\n+x\n';
  expect(await call('verify', { diff, claims: { files_changed: ['src/cart.ts'] } })).toMatchObject({
    verdict: 'BLOCK',
    forbidden_hits: ['vault/key.txt'],
    fabricated_claims: ['src/cart.ts'],
  });
  expect(await call('assess', { diff })).toMatchObject({ decision: 'reject', next: expect.stringContaining('route') });
});

test('bad arguments get an error that names the field, and the server lives on', async () => {
  const app = repo(SHOP);
  const { call } = await connect(app);
  const cases = [
    ['explore', {}, 'query'],
    ['explore', { query: 'price', budget: 3 }, 'budget'],
    ['explore', { query: ' ' }, 'query'],
    ['dependents', { path: 7 }, 'path'],
    ['dependents', { path: '../../etc/passwd' }, 'is not a file in'],
    ['assess', {}, '"diff"'],
    ['assess', { diff: 'x', id: 'ab' }, '"diff" and "id"'],
    ['assess', { diff: 'not a diff' }, '"diff"'],
    ['assess', { files: [{ path: 'a.ts', contents: '' }] }, 'contents'],
    ['assess', { files: [{ path: 'a.ts', content: 1 }] }, 'content'],
    ['assess', { files: [{ path: '../a.ts', content: '' }] }, 'outside the worktree'],
    ['assess', { files: RENAME, risks: [{ event: 'dependency_break', p_event: -1 }] }, 'p_event'],
    ['apply', { id: '' }, 'id'],
    ['apply', { id: 'abc' }, 'no candidate has the id'],
    ['apply', { id: 'abc', approve: true }, 'approve'],
    ['verify', { claims: 3 }, 'claims'],
    ['verify', { claims: '{' }, '"claims"'],
    ['verify', { base: '--output=x' }, '--output=x'],
    ['verify', { bounds: {} }, 'bounds'],
    ['bounds', { from: 'nothing' }, 'from'],
    ['bounds', { from: 'agents-md', out: 'bounds.json' }, 'out'],
    ['bounds', { from: 'agents-md', path: '..' }, 'outside the worktree'],
    ['report', { session: '/etc/passwd' }, 'session'],
    ['outcome', { id: 'ab', status: 'great' }, 'status'],
    ['outcome', { id: 'ab', status: 'skipped', source: 'person' }, 'source'],
    ['approve', { id: 'ab' }, 'approve'],
  ];
  for (const [tool, input, named] of cases)
    expect((await call(tool, input)).error, JSON.stringify([tool, input])).toContain(named);
  expect((await call('explore', { query: 'price' })).definitions).toHaveLength(1);
  expect(app.sh('git status --porcelain')).toBe('');

  const ping = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping' });
  const { stdout, status } = app.gate('mcp', `not json\n{}\n${ping}\n`);
  expect([JSON.parse(stdout), status]).toEqual([{ jsonrpc: '2.0', id: 1, result: {} }, 0]);
});

test('no tool approves what needs the person, or loosens the bounds', async () => {
  const app = repo({ ...SHOP, 'bounds.json': BOUNDS });
  const { call } = await connect(app);
  const files = [{ path: 'bounds.json', content: '{}' }];
  const { id, decision, next } = await call('assess', { files });
  expect([decision, next]).toEqual(['ask_human', expect.stringContaining(`gate approve ${id.slice(0, 12)}`)]);
  expect((await call('assess', { id })).decision).toBe('ask_human');
  expect((await call('apply', { id })).error).toContain('A person must allow it');
  expect(await call('bounds')).toMatchObject(BOUNDS);
  app.gate(`approve ${id} --yes`);
  expect((await call('apply', { id })).applied).toEqual(['bounds.json']);
});

test('a server that stays up meets each change to the tree and to the policy', async () => {
  const app = repo(SHOP);
  const { call } = await connect(app);
  const users = async () => (await call('dependents', { path: 'src/price.ts' })).dependents.map(({ path }) => path);
  expect(await users()).toContain('src/cart.ts');
  expect((await call('assess', { files: NEW_ARGUMENT, deep: true })).breaks).toHaveLength(2);
  app.commit({ 'src/cart.ts': 'export const total = () => 6;\n' });
  expect(await users()).toEqual(['src/price.test.ts']);
  expect((await call('assess', { files: NEW_ARGUMENT, deep: true })).breaks).toHaveLength(1);
  app.write({ 'bounds.json': '{' });
  expect((await call('assess', { files: NEW_ARGUMENT })).error).toContain('bounds.json is not valid JSON');
  app.write({ 'bounds.json': { forbidden_areas: ['src/'] } });
  expect((await call('assess', { files: NEW_ARGUMENT })).decision).toBe('reject');
});

describe.each(['claude', 'codex'])('with the hook of %s', (host) => {
  test("no tool is held, and what apply writes is the session's: in scope, obligations, Stop and rewind", async () => {
    const app = repo({ ...SHOP, '.gate/config.json': { mode: 'strict' }, 'bounds.json': { editable_paths: ['lib/'] } });
    const { call, callAs } = await connect(app);
    // It is assessed outside the session that applies it.
    const { id } = await call('assess', { files: NEW_ARGUMENT });
    const session = agent(app, host);
    const calls = [
      ['explore', { query: 'DROP TABLE users' }],
      ['bounds', {}],
      ['verify', {}],
      ['apply', { id }],
      ['outcome', { id, status: 'completed' }],
    ];
    for (const [tool, input] of calls)
      expect(await callAs(session, tool, input)).toMatchObject({ hook: '', error: undefined });

    const { message, sentBack } = session.stop();
    expect(sentBack).toContain('src/cart.ts:2 no longer fits price');
    expect(message).toMatch(/CONTAINED.*1 file \+1 -1/);
    expect(message).toMatch(/outside scope +src\/price.ts/);
    expect(message).not.toMatch(/not assessed|unattributed/);
    agent(app, host);
    expect((await callAs(session, 'report')).session_id).toBe(session.session);
    expect(app.sh('ls .git/gate/visits .git/gate/calls | grep -c json || true')).toBe('0\n');
    app.gate(`rewind --yes --session ${session.session}`);
    expect(app.read('src/price.ts')).toBe(SHOP['src/price.ts']);
  });
});

test('a server in a shell is followed, and another tool of that name is judged as usual', () => {
  const app = repo(SHOP);
  app.gate('assess', JSON.stringify({ files: RENAME }));
  const session = agent(app);
  const request = {
    jsonrpc: '2.0',
    id: 1,
    method: 'tools/call',
    params: { name: 'apply', arguments: { id: RENAME_ID } },
  };
  session.bash(`echo '${JSON.stringify(request)}' | node ${CLI} mcp`);
  expect(session.stop().message).toContain('4 files');
  expect(session.pre(session.call('mcp__gate__delete_cluster', {})).permission).toBe('ask');
});

test("apply keeps to the folders that Codex's sandbox can write", async () => {
  const app = repo(SHOP);
  const { call } = await connect(app);
  const folder = (path, access) => ({ path: { type: 'path', path }, access });
  const base = [folder(app.root, 'write'), { path: { type: 'special', value: { kind: 'root' } }, access: 'read' }];
  const apply = async (...entries) => {
    const sandbox = { permissionProfile: { file_system: { type: 'restricted', entries } } };
    return (await call('apply', { id: RENAME_ID }, { 'codex/sandbox-state-meta': sandbox })).error;
  };
  await call('assess', { files: RENAME });
  expect(await apply(base[1])).toContain('sandbox');
  expect(await apply(...base, folder(app.path('src/cart.ts'), 'read'))).toContain('write src/cart.ts.');
  expect(await apply(...base, { path: { type: 'pattern' }, access: 'none' })).toContain('sandbox');
  expect(await apply(...base, folder(app.path('.git'), 'read'))).toBeUndefined();
});
