import { chmodSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { CLI, repo } from '../../../support/repo.ts';

const STRICT = { 'a.txt': 'a\n', 'b.txt': 'b\n', '.gate/config.json': { mode: 'strict' } };
const C4 = { 'a.txt': 'a\n', '.gate/config.json': { criticality: { C4: ['a.txt'] } } };
const request = (files) =>
  JSON.stringify({
    files: Object.entries(files).map(([path, content]) =>
      content === null ? { path, delete: true } : { path, content },
    ),
  });

describe('strict', () => {
  test('a write is denied and stored, lands once assessed, and one other byte is denied', () => {
    const app = repo(STRICT);
    const who = agent(app);
    const { permission, id } = who.write('a.txt', 'A\n');
    expect(permission).toBe('deny');
    expect(app.json(`assess ${id}`)).toMatchObject({
      status: 0,
      schema_version: 1,
      decision: 'proceed',
      requires_confirmation: false,
      breaks: [],
    });
    expect(who.write('a.txt', 'B\n').permission).toBe('deny');
    expect([who.write('a.txt', 'A\n').stdout, app.read('a.txt')]).toEqual(['', 'A\n']);
  });

  test('where the host strips trailing spaces, the denial names gate apply', () => {
    const app = repo(STRICT);
    const { id } = app.json('assess -', request({ 'a.txt': 'A  \n' }));
    expect(agent(app).write('a.txt', 'A\n').reason).toMatch(
      new RegExp(`trailing spaces.*gate apply ${id.slice(0, 12)}`),
    );
  });

  test('the files of one candidate land one call each, and half of them is a finding', () => {
    const app = repo(STRICT);
    const who = agent(app);
    app.gate('assess -', request({ 'a.txt': 'A\n', 'b.txt': 'B\n' }));
    expect(who.write('a.txt', 'A\n').stdout).toBe('');
    expect(who.stop().message).toMatch(/half landed.*b\.txt/);
    expect(who.write('b.txt', 'B\n').stdout).toBe('');
    expect(who.stop().message).not.toMatch(/\n|warning/);
  });

  test('an approval lapses when HEAD moves, and is no good in another worktree', () => {
    const app = repo(STRICT);
    app.gate('assess -', request({ 'a.txt': 'A\n' }));
    app.sh('git worktree add -q ../other');
    expect(agent(app.at(app.path('../other'))).write('a.txt', 'A\n').permission).toBe('deny');
    app.commit();
    expect(agent(app).write('a.txt', 'A\n').reason).toContain('lapsed when HEAD moved');
  });

  test('of 16 calls at once one gets the approval, and no record is lost', async () => {
    const app = repo(STRICT);
    const who = agent(app);
    app.gate('assess -', request({ 'a.txt': 'A\n' }));
    const same = await Promise.all(
      Array.from({ length: 16 }, () => who.sendSoon(who.event('PreToolUse', who.writeCall('a.txt', 'A\n')))),
    );
    expect(same.filter(({ stdout }) => stdout === '')).toHaveLength(1);
    expect(app.ledger().filter(({ type }) => type === 'hold')).toHaveLength(15);
  });

  test('an approval is released when its call fails, whether PostToolUse or the transcript says so', () => {
    const app = repo(STRICT);
    const who = agent(app);
    app.gate('assess -', request({ 'a.txt': 'A\n' }));
    expect(who.perform(who.writeCall('a.txt', 'A\n'), () => ({ status: 1 })).stdout).toBe('');
    const refused = who.writeCall('a.txt', 'A\n');
    expect(who.pre(refused).stdout).toBe('');
    who.log(refused, { is_error: true, content: 'No thanks' }, { toolDenialKind: 'permission-rule' });
    expect([who.write('a.txt', 'A\n').stdout, app.read('a.txt')]).toEqual(['', 'A\n']);
  });

  test('the shell may not write tracked files, and a program that does is a BLOCK at Stop', () => {
    const app = repo({ ...STRICT, '.gitignore': '*.log\n' });
    const who = agent(app);
    expect(who.bash('sed -i s/a/A/ a.txt').reason).toContain('strict');
    expect(who.bash('date > run.log').permission).toBeUndefined();
    who.bash(`node -e "fs.writeFileSync(process.argv[1] + '.txt', 'x')" b`);
    expect(who.stop().message).toMatch(/ BLOCK .*not assessed +b\.txt/s);
  });

  test("an agent's own gate assess counts once, although both the hook and the CLI see it", () => {
    const app = repo({ ...STRICT, 'a.json': '{}\n' });
    app.sh(`mkdir ../bin && ln -s '${CLI}' ../bin/gate`);
    app.env.PATH += `:${app.path('../bin')}`;
    const who = agent(app, 'codex');
    const { id } = who.write('a.json', '{\n');
    expect(who.bash(`gate assess ${id}`).output).toMatch(/^revise_safer/);
    expect(who.write('a.json', '{\n').permission).toBe('deny');
    expect(who.bash(`gate assess ${id}`).output).toMatch(/^proceed/);
    expect(who.write('a.json', '{\n').permission).toBeUndefined();
  });
});

describe("the person's answer", () => {
  test('an approval carries over a move of HEAD in guard, and never over a new forbidden area', () => {
    const app = repo(C4);
    const who = agent(app);
    app.gate(`approve ${who.write('a.txt', 'A\n').id} --yes`);
    app.commit();
    const check = () => app.json('check', JSON.stringify(who.event('PreToolUse', who.writeCall('a.txt', 'A\n'))));
    expect(check()).toMatchObject({ status: 0, permission: 'allow', rule: 'approval.match' });
    app.write({ 'bounds.json': { forbidden_areas: ['a.txt'] } });
    expect(check()).toMatchObject({ status: 1, permission: 'deny', rule: 'scope.forbidden' });
  });

  test('a rejected candidate leaves the list and is denied, until it is approved after all', () => {
    const app = repo(C4);
    const who = agent(app);
    const { id } = who.write('a.txt', 'A\n');
    expect(app.json('pending').pending).toMatchObject([{ decision: 'ask_human', paths: ['a.txt'] }]);
    expect([app.gate(`reject ${id.slice(0, 4)}`).status, app.json('pending').pending]).toEqual([0, []]);
    expect(who.write('a.txt', 'A\n')).toMatchObject({
      permission: 'deny',
      reason: expect.stringContaining('the person rejected it'),
    });
    expect([app.gate(`approve ${id} --yes --apply`).status, app.read('a.txt')]).toEqual([0, 'A\n']);
  });

  test('approve shows the diff as text and asks, and without a terminal approves nothing', () => {
    const app = repo(C4);
    const { id } = agent(app).write('a.txt', 'A\u001b[2J\n');
    const piped = app.gate(`approve ${id}`, 'y\n');
    expect([piped.status, piped.stdout, piped.stderr]).toEqual([
      2,
      expect.stringContaining('-a\n+A\\x1b[2J'),
      expect.stringContaining('--yes'),
    ]);
    expect(app.gate(`apply ${id}`).status).toBe(1);
  });

  test('a command is approved for its exact text, once, and its secrets are not stored', () => {
    const app = repo({ '.env': 'A=1\n' });
    const who = agent(app, 'codex');
    const command = 'API_TOKEN=hunter2hunter2 sed -i s/1/2/ .env';
    app.gate(`approve ${who.ask(command).id} --yes`);
    expect([`${command} `, command, command].map((text) => who.ask(text).permission)).toEqual([
      'deny',
      undefined,
      'deny',
    ]);
    expect(app.run('grep', ['-r', 'hunter2', '.git/gate']).stdout).toBe('');
  });
});

describe('assess and apply', () => {
  test('bytes and modes are kept exactly', () => {
    const app = repo({ 'run.sh': 'a\r\n', gone: 'x', 'old name': 'moved\n' });
    chmodSync(app.path('run.sh'), 0o750);
    const binary = Buffer.from([0, 255, 13, 10, 254]);
    const files = [
      { path: 'run.sh', content: '\ufeffb  \r\nc' },
      { path: 'deep/er/bin', content_base64: binary.toString('base64') },
      { path: 'gone', delete: true },
    ];
    expect(app.json(`apply ${app.json('assess -', JSON.stringify({ files })).id}`).applied).toEqual([
      'deep/er/bin',
      'gone',
      'run.sh',
    ]);
    expect([app.read('run.sh'), statSync(app.path('run.sh')).mode & 0o777, app.exists('gone')]).toEqual([
      '\ufeffb  \r\nc',
      0o750,
      false,
    ]);
    expect(app.run('cat', ['deep/er/bin'], { encoding: 'buffer' }).stdout).toEqual(binary);
  });

  test("git's own diff comes back as the tree that it was made from", () => {
    const app = repo({
      'é "q".txt': 'a\n',
      'latin.txt': Buffer.from('caf\xe9\r\nb\r\n', 'latin1'),
      'old.sh': 'one\ntwo\nthree\n',
      gone: 'x\n',
      mode: 'm\n',
    });
    app.write({
      'é "q".txt': 'no newline',
      'latin.txt': Buffer.from('caf\xe9\r\nB\r\n', 'latin1'),
      gone: null,
      'new file': 'n\n',
      empty: '',
    });
    const wanted = app.sh(
      'git mv old.sh new.sh && chmod +x mode "new file" && git add -A && git diff --cached > ../change.diff && git write-tree',
    );
    app.sh('git reset -q --hard');
    app.gate(`apply ${app.json('assess ../change.diff').id}`);
    expect(app.sh('git add -A && git write-tree')).toBe(wanted);
  });

  test('apply refuses without an approval, on a changed file, and a second time', () => {
    const app = repo({ ...C4, 'b.txt': 'b\n', 'c.txt': 'c\n' });
    const held = app.json('assess -', request({ 'a.txt': 'A\n' }));
    expect([held.status, held.decision, app.gate(`apply ${held.id}`).status]).toEqual([1, 'ask_human', 1]);
    const { id } = app.json('assess -', request({ 'b.txt': 'B\n', 'c.txt': 'C\n' }));
    app.write({ 'c.txt': 'mine\n' });
    expect([app.gate(`apply ${id}`).stderr, app.read('b.txt')]).toEqual([
      expect.stringContaining('c.txt changed after'),
      'b\n',
    ]);
    app.write({ 'c.txt': 'c\n' });
    expect(app.gate(`apply ${id}`).status).toBe(0);
    app.write({ 'b.txt': 'b\n', 'c.txt': 'c\n' });
    expect(app.gate(`apply ${id}`).stderr).toContain('not approved');
  });

  test('a failure on the last file undoes the others', () => {
    const app = repo({ 'a.txt': 'a\n', z: 'a file\n' });
    const { status } = app.gate(
      `apply ${app.json('assess -', request({ 'a.txt': 'A\n', 'new/b': 'b', 'z/under-a-file': 'x' })).id}`,
    );
    expect([status, app.sh('git status --porcelain --ignored'), app.exists('new')]).toEqual([2, '', false]);
  });

  test.each([1, 2, 3, 4, 5, 6, 7, 8, 9])('killed at its file operation %i, apply leaves all or nothing', (step) => {
    const app = repo({ a: 'a', b: 'b', c: 'c' });
    const { id } = app.json('assess -', request({ a: 'A', b: null, c: 'C', 'new/d': 'D' }));
    const killer = `const fs = require('fs'); let n = 0;
      for (const name of ['renameSync', 'linkSync', 'fsyncSync']) { const real = fs[name];
        fs[name] = (...args) => { real(...args); if (!String(args[0]).includes('.git/') && ++n === ${step}) process.kill(process.pid, 'SIGKILL'); }; }`;
    app.write({ '../killer.cjs': killer });
    expect(app.run(process.execPath, ['-r', '../killer.cjs', CLI, 'apply', id]).signal).toBe('SIGKILL');
    // No gate command runs: the watcher alone must clear up.
    app.sh('for i in $(seq 300); do [ -e .gate-apply.json ] || exit 0; sleep 0.1; done; exit 1');
    expect(app.sh('git status --porcelain --ignored')).toBe(step === 9 ? ' M a\n D b\n M c\n?? new/\n' : '');
  });

  test('a risk that the agent declares can raise the loss and never lower it', () => {
    const app = repo({ 'a.txt': 'a\n' });
    const loss = (risks) =>
      app.json('assess -', JSON.stringify({ files: [{ path: 'a.txt', content: 'A\n' }], risks })).scores.expected_loss;
    expect(loss([{ event: 'test_regression', p_event: 0, disutility: 0 }])).toBe(loss([]));
    expect(loss([{ event: 'migration_failure', p_event: 0.5 }])).toBeCloseTo(loss([]) + 0.45);
  });

  test.each([
    ['', 'is empty'],
    ['hello', 'no file changes'],
    ['{"files": [', 'not valid JSON'],
    ['{"files": [{"path": 3}]}', '"files.0.path" must be a string'],
    ['{"files": [{"path": "a.txt"}]}', 'exactly one change'],
    [request({ 'a.txt': 'a\n' }), 'changes nothing'],
    [request({ '../x': 'x' }), 'outside the worktree'],
    [request({ 'out/x': 'x' }), 'outside the worktree'],
    ['--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-zzz\n+b\n', 'does not match'],
    ['*** Begin Patch\n*** Update File: a.txt\n@@\n-zzz\n*** End Patch', 'does not apply'],
  ])('assess names what is wrong with %j', (input, cause) => {
    const app = repo({ 'a.txt': 'a\n' });
    symlinkSync(app.base, app.path('out'));
    const { status, stderr } = app.gate('assess -', input);
    expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  });
});

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['a code fence', (text) => `\`\`\`diff\n${text}\`\`\`\n`],
  ['blank lines after it', (text) => `${text}  \n\n`],
])('a diff saved with %s is the same candidate', (_, saved) => {
  const app = repo({ 'a.txt': 'a\n' });
  expect(app.json('assess -', saved('--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-a\n+b\n')).id).toBe(
    app.json('assess -', request({ 'a.txt': 'b\n' })).id,
  );
});
