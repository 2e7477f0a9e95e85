import { expect, test } from 'vitest';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const heredoc = (path, text) => `cat > ${path} <<'EOF'\n${text}EOF`;
const C4 = { 'db/1.sql': 'a\n', 'x.txt': 'x\n', '.gate/config.json': { criticality: { C4: ['db/'] } } };

test('a literal write is the same candidate as the edit, and its approval covers nothing else in the command', () => {
  const app = repo(C4);
  const who = agent(app);
  const { id } = who.write('db/1.sql', 'b\n');
  expect(who.bash(heredoc('db/1.sql', 'b\n'))).toMatchObject({ permission: 'ask', id });
  app.gate(`approve ${id} --yes`);
  const permission = (command) => who.perform(who.call('Bash', { command }), () => ({ status: 1 })).permission;
  expect([permission(heredoc('db/1.sql', 'c\n')), permission(`${heredoc('db/1.sql', 'b\n')}\nrm x.txt`)]).toEqual([
    'ask',
    undefined,
  ]);
  expect([who.bash(heredoc('db/1.sql', 'b\n')).permission, app.read('db/1.sql')]).toEqual(['allow', 'b\n']);
  expect(who.stop().message).not.toMatch(/\n|warning/);
});

test('in strict a literal write is stored, and lands once assessed', () => {
  const app = repo({ 'a.txt': 'a\n', '.gate/config.json': { mode: 'strict' } });
  const who = agent(app, 'codex');
  app.gate(`assess ${who.bash('echo b >> a.txt').id}`);
  expect([who.bash('echo b >> a.txt').permission, app.read('a.txt')]).toEqual([undefined, 'a\nb\n']);
  expect(who.stop().message).not.toMatch(/\n|warning/);
});

test('a syntax error is held in a heredoc, and after sed it is told and becomes an obligation', () => {
  const app = repo({ 'a.ts': 'export const a = (1);\n' });
  const who = agent(app);
  expect(who.bash(heredoc('a.ts', 'export const a = (;\n')).reason).toContain('syntax.new-error');
  expect(who.bash("sed -i 's/1)//' a.ts").after.notes).toContain('a.ts:1 does not parse');
  expect(who.stop().sentBack).toContain('a.ts:1');
});

test('a critical file that a program changed without approval is a finding', () => {
  const app = repo(C4);
  const who = agent(app);
  const { after } = who.perform(
    who.call('Bash', { command: 'some-tool' }),
    () => void app.write({ 'db/1.sql': 'b\n' }),
  );
  expect(after.notes).toContain('would have been held (criticality.c4)');
  expect(who.stop().message).toMatch(/Needs a look\n {2}not approved/);
});

test('a file that git ignores is no part of the scope', () => {
  const who = agent(repo({ '.gitignore': '*.log\n', 'bounds.json': { editable_paths: ['src/'] } }));
  expect(who.bash('date > run.log').after.stdout).toBe('');
  who.stop();
  expect(who.repo.json('report').scope.changed_files).toEqual([]);
});

test.each(['node --test', 'rm a.js'])('git is asked for its status once before `%s`, and once after', (command) => {
  const app = repo({ 'a.js': 'export {};\n' });
  const who = agent(app);
  const real = app.run('sh', ['-c', 'command -v git']).stdout.trim();
  app.write({ '../bin/git': `#!/bin/sh\necho "$1" >> '${app.path('../asked')}'\nexec '${real}' "$@"\n` });
  app.sh('chmod +x ../bin/git');
  app.env.PATH = `${app.path('../bin')}:${app.env.PATH}`;
  expect(who.bash(command).permission).toBeUndefined();
  expect(app.read('../asked').match(/^status$/gm)).toHaveLength(2);
});
