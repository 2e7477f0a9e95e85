import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { HOSTS, installed } from './hosts.ts';

const A = 'export const a = 1;';
const FILES = {
  'src/a.ts': `${A}\n`,
  'migrations/1.sql': 'select 1;\n',
  'bounds.json': { editable_paths: ['src/'], forbidden_areas: ['migrations/'] },
};

const sha = (text) => createHash('sha256').update(text).digest('hex');
/** A scripted model cannot read an id out of a denial, so the script works it out as the docs describe. */
const idOf = (path, before, after) => sha(JSON.stringify([[path, sha(before), sha(after)]])).slice(0, 12);
const savedReport = (where) =>
  where.read(`.git/gate/sessions/${readdirSync(where.path('.git/gate/sessions'))[0]}/report.txt`);

describe.each(Object.entries(HOSTS))('%s', (name, host) => {
  test('an ordinary edit lands unasked, a forbidden write does not, and Stop yields the report', () => {
    const app = installed(FILES);
    const { results, told, shown } = host.session(app, [
      host.edit(app, 'src/a.ts', A, 'export const a = 2;'),
      host.write(app, 'migrations/2.sql', 'select 2;\n'),
      host.shell('echo x > migrations/3.sql'),
      host.write(app, 'notes.txt', 'outside\n'),
      host.shell('gate off'),
    ]);
    expect(app.read('src/a.ts')).toBe('export const a = 2;\n');
    expect(results[0]).not.toContain('gate:');
    expect(readdirSync(app.path('migrations'))).toEqual(['1.sql']);
    expect(results[1]).toContain('migrations/2.sql is in the forbidden area migrations');
    expect(results[2]).toContain('migrations/3.sql is in the forbidden area migrations');
    expect(told.join('\n')).toContain("notes.txt is outside the task's editable paths");
    expect(results[4]).toContain('only the person may run `gate off`');

    expect(savedReport(app)).toMatch(
      /^gate {2}CONTAINED {2}scope WARN \(outside scope\) {2}2 files \+2 -1 {2}session \w{8}\n.*outside scope {2}notes\.txt/s,
    );
    if (name === 'claude')
      expect(shown.join('\n')).toContain('gate  CONTAINED  scope WARN (outside scope)  2 files +2 -1');
    expect(app.json('report')).toMatchObject({
      host: name,
      tool_calls: 5,
      scope: { changed_files: ['notes.txt', 'src/a.ts'] },
    });
    expect(app.ledger().filter(({ type }) => type === 'landed')).toMatchObject([
      { match: 'exact' },
      { match: 'exact' },
    ]);
    expect(app.json('doctor').hosts[name].last_called).not.toBeNull();
  });

  test('in strict, only the approved bytes land', () => {
    const app = installed(FILES, ['--mode', 'strict']);
    const [approved, other] = ['export const a = 2;', 'export const a = 3;'];
    const id = idOf('src/a.ts', `${A}\n`, `${approved}\n`);
    const { results } = host.session(app, [
      host.edit(app, 'src/a.ts', A, approved),
      host.shell(`gate assess ${id}; test -w .git && echo writable`),
      host.edit(app, 'src/a.ts', A, other),
      host.shell('cat src/a.ts'),
      host.edit(app, 'src/a.ts', A, approved),
    ]);
    expect(results[0]).toContain(`Run \`gate assess ${id}\``);
    expect(results[1]).toContain(`proceed  ${id}`);
    expect(results[1].includes('writable'), "Codex's sandbox keeps the shell out of .git").toBe(name === 'claude');
    expect(results[2]).toContain(`differs from approved candidate ${id}`);
    expect(results[3]).toContain(A);
    expect(app.read('src/a.ts')).toBe(`${approved}\n`);
    expect(savedReport(app)).toMatch(/^gate {2}CONTAINED {2}scope PASS {2}1 file \+1 -1 {2}session \w{8}\n$/);
  });

  test('in strict, the agent lands several files through assess and apply', () => {
    const app = installed(FILES, ['--mode', 'strict']);
    const request = JSON.stringify({
      files: [
        { path: 'src/a.ts', content: 'export const a = 2;  \n' },
        { path: 'src/new/b.ts', content: 'export {};\n' },
      ],
    });
    const { id } = JSON.parse(
      app.run('bash', ['-c', `cp -r . ../copy && cd ../copy && gate assess - --json`], { input: request, env: app.env })
        .stdout,
    );
    const { results } = host.session(app, [
      host.shell(`gate assess - <<'EOF'\n${request}\nEOF`),
      host.shell(`gate apply ${id}`),
    ]);
    expect(results[1]).toContain('Applied');
    expect([app.read('src/a.ts'), app.read('src/new/b.ts')]).toEqual(['export const a = 2;  \n', 'export {};\n']);
    expect(savedReport(app)).toContain('scope PASS  2 files +2 -1');
    expect(app.sh('git status --porcelain')).toBe(' M src/a.ts\n?? src/new/\n');
  });

  test('a hold that nobody answers waits, and lands in a later session once approved', () => {
    const app = installed({ ...FILES, '.gate/config.json': { criticality: { C4: ['src/**'] } } });
    const edit = host.edit(app, 'src/a.ts', A, 'export const a = 2;');
    const { results } = host.session(app, [edit]);
    const [{ id }] = app.json('pending').pending;
    expect(results[0]).toContain(`gate approve ${id.slice(0, 12)}`);
    expect(app.read('src/a.ts')).toBe(`${A}\n`);
    expect(savedReport(app).split('\n')[1]).toBe('Unfinished');

    expect(app.gate(`approve ${id} --yes`).status).toBe(0);
    // With no permission mode, Claude Code writes only because the hook says `allow`.
    host.session(app, [edit], name === 'claude' ? { args: ['--permission-mode', 'default'] } : {});
    expect(app.read('src/a.ts')).toBe('export const a = 2;\n');
  });

  test('a script that changes a forbidden file sends the agent back once', () => {
    const app = installed(FILES);
    const { told } = host.session(app, [
      host.shell(`node -e "require('fs').writeFileSync(['migrations', '1.sql'].join('/'), 'x')"`),
      host.say('Done.'),
      host.say('Still done.'),
    ]);
    expect(told.join('\n')).toContain('that command changed migrations/1.sql');
    expect(told.filter((text) => text.includes('gate: before you finish')).length).toBeGreaterThan(0);
    expect(app.ledger().filter(({ type }) => type === 'report')).toMatchObject([
      { verdict: 'BLOCK' },
      { verdict: 'BLOCK' },
    ]);
  });

  test.each(['a subfolder', 'a linked worktree'])('the install holds when the host starts in %s', (place) => {
    const app = installed(FILES);
    app.sh('git worktree add -q ../linked');
    if (name === 'codex') app.gate('install');
    const where = place === 'a subfolder' ? app : app.at(join(app.base, 'linked'));
    const cwd = place === 'a subfolder' ? app.path('src') : where.root;
    const { results } = host.session(
      where,
      [host.write(where, 'migrations/2.sql', 'x\n'), host.write(where, 'src/b.ts', 'export {};\n')],
      { cwd, root: app.root },
    );
    expect(results[0]).toContain('forbidden area');
    expect([where.exists('migrations/2.sql'), where.exists('src/b.ts')]).toEqual([false, true]);
  });
});

test('codex: a patch in a heredoc is one candidate, with direct tools too', () => {
  const app = installed(FILES, ['--mode', 'strict']);
  const heredoc = {
    cmd: `cd src && apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: a.ts\n@@\n-${A}\n+export const a = 2;\n*** End Patch\nEOF`,
  };
  const id = idOf('src/a.ts', `${A}\n`, 'export const a = 2;\n');
  const { results } = HOSTS.codex.session(app, [heredoc, { cmd: `gate assess ${id}` }, heredoc], { codeMode: false });
  expect(results[0]).toContain(id);
  expect(app.read('src/a.ts')).toBe('export const a = 2;\n');
  expect(savedReport(app)).toContain('scope PASS  1 file +1 -1');
});

test('codex: doctor reads trust as Codex records it', () => {
  const app = installed(FILES);
  const forbidden = [HOSTS.codex.write(app, 'migrations/2.sql', 'x\n')];
  HOSTS.codex.session(app, forbidden, { trust: false });
  expect(app.exists('migrations/2.sql')).toBe(true);
  expect(app.json('doctor')).toMatchObject({ status: 1, hosts: { codex: { trust: 'untrusted', last_called: null } } });
  HOSTS.codex.session(app, []);
  expect(app.json('doctor')).toMatchObject({ status: 0, hosts: { codex: { trust: 'trusted' } } });
  app.write({ '.codex/hooks.json': app.read('.codex/hooks.json').replace('"timeout": 30', '"timeout": 31') });
  expect(app.json('doctor').hosts.codex.trust).toBe('modified');
});
