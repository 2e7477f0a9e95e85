import { readdirSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { rows, withHistory } from '../gate/flows/learning/support.ts';
import { Agent, agent } from '../support/agent.ts';
import { diskOf } from '../support/disk.ts';
import { FILES, FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { repo } from '../support/repo.ts';
import { atEachPoint, cli, hook, recordsOf, request } from './support.ts';

if (process.env.GATE_FAULT_POINTS === 'all') vi.setConfig({ testTimeout: 3_600_000 });

const TREE = { '.gitignore': '*.local\n', a: 'a\n', b: 'b\n', 'src/c': 'c\n' };

const saysWritten = ({ status, stderr }) => status === 0 || stderr.includes('the files were written');

function succeeds(app, command) {
  const { status, stdout, stderr } = app.gate(command);
  expect(status, `gate ${command}: ${stdout}${stderr}`).toBe(0);
}

describe.each(['kill', 'full'])('with a %s at any point', (fault) => {
  test('apply writes all of its files and is on record, or neither', () => {
    const app = repo(TREE);
    const { id } = app.json('assess -', request({ a: 'A\n', b: null, 'src/c': 'C\n', 'new/deep/d': 'D\n' }));
    const old = diskOf(app.root);
    const disk = () => diskOf(app.root);
    atEachPoint(app, cli(`apply ${id}`), fault, disk, (applied, result) => {
      succeeds(app, 'pending');
      const landed = recordsOf(app, 'landed').length;
      expect([disk(), app.exists('new')]).toEqual(landed ? [applied, true] : [old, false]);
      if (fault === 'full') expect(saysWritten(result)).toBe(landed === 1);
      if (!landed) succeeds(app, `apply ${id}`);
      expect([disk(), recordsOf(app, 'landed').length]).toEqual([applied, 1]);
      const { approvals } = JSON.parse(app.read('.git/gate/approvals.json'));
      expect(approvals.flatMap(({ files }) => files.filter(({ spent }) => !spent))).toEqual([]);
    });
  });

  test('rewind takes back one whole turn or nothing, even where a file and a folder trade places', () => {
    const app = repo(TREE);
    const who = agent(app);
    who.write('earlier', 'stays\n');
    who.stop();
    who.bash('echo A | tee a; rm -r b src; mkdir b; echo x | tee b/inner src; ln -s a link');
    const old = diskOf(app.root);
    const disk = () => diskOf(app.root);
    atEachPoint(app, cli('rewind --yes'), fault, disk, (rewound, result) => {
      expect(Object.keys(rewound).sort()).toEqual([...Object.keys(TREE), 'earlier'].sort());
      succeeds(app, 'pending');
      const done = recordsOf(app, 'rewind').length;
      expect(disk()).toEqual(done ? rewound : old);
      if (fault === 'full') expect(saysWritten(result)).toBe(done === 1);
      succeeds(app, done ? 'rewind --undo --yes' : 'rewind --yes');
      expect(disk()).toEqual(done ? old : rewound);
    });
  });

  test.each(['SessionStart', 'PreToolUse'])('the checkpoint at %s is whole when it is taken again', (name) => {
    const app = repo(TREE).write({ a: 'mine\n', 'notes.local': 'ignored\n' });
    const who = name === 'SessionStart' ? new Agent(app) : agent(app);
    const old = diskOf(app.root);
    const command = 'rm a notes.local';
    const event = who.event(name, name === 'SessionStart' ? { source: 'startup' } : who.call('Bash', { command }));
    atEachPoint(app, hook(event), fault, Object, (_, { status, stdout }) => {
      if (fault === 'full') expect([status, stdout]).toEqual([0, expect.stringContaining('disk is full')]);
      if (name === 'SessionStart') expect(who.start().message).toBeUndefined();
      else who.log(event, { is_error: true, content: 'blocked' }, { toolDenialKind: 'permission-rule' });
      expect(who.bash(command, { yes: true })).toMatchObject({ message: undefined, after: { stdout: '' } });
      succeeds(app, 'rewind --yes');
      expect(diskOf(app.root)).toEqual(old);
    });
  });

  test.each([
    ['a command', (who) => who.call('Bash', { command: 'rm a notes.local; sed -i s/b/B/ b' }), '3 files +1 -3'],
    ['a write', (who) => who.writeCall('a', 'A\n'), '1 file +1 -1'],
  ])('the checkpoint of %s outlives its PostToolUse', (_, make, summary) => {
    const app = repo(TREE).write({ a: 'mine\n', 'notes.local': 'ignored\n' });
    const who = agent(app);
    const old = diskOf(app.root);
    const call = make(who);
    const { command, content } = call.tool_input;
    who.pre(call);
    command ? app.sh(command) : app.write({ a: content });
    atEachPoint(app, hook(who.event('PostToolUse', { ...call, tool_response: {} })), fault, Object, () => {
      // The files were copied back just now, so the call ends now.
      writeFileSync(who.transcript, '');
      who.log(call, { content: '' });
      expect(who.stop().message).toContain(summary);
      succeeds(app, 'rewind --yes');
      expect(diskOf(app.root)).toEqual(old);
    });
  });

  test.each(['index', 'index --rebuild'])('%s leaves nothing that a later answer rests on wrongly', (command) => {
    const user = (name) => `import { ${name} } from './${name}';\n${name}();\n`;
    const library = Object.fromEntries(['f', 'g', 'h'].map((name) => [`${name}.ts`, `export function ${name}() {}\n`]));
    const app = repo({ ...library, 'one.ts': user('f'), 'two.ts': user('f') });
    app.gate('index');
    app.write({ 'one.ts': user('g'), 'three.ts': user('g') });
    const users = (path) => [...new Set(app.json(`dependents ${path}`).dependents.map((use) => use.path))].sort();
    atEachPoint(app, cli(command), fault, Object, () => {
      app.write({ 'three.ts': user('f'), 'two.ts': null });
      expect(app.json('index')).toMatchObject({ files: 5, status: 0 });
      expect([users('f.ts'), users('g.ts')]).toEqual([['three.ts'], ['one.ts']]);
      expect(readdirSync(app.path('.git/gate/index')).filter((name) => name.includes('-'))).toHaveLength(1);
    });
  });

  test('install leaves each host as it was or guarded, and is finished by running it again', () => {
    const app = repo(FORBIDS).write({ [FILES.claude]: '{ "model": "x" }', [FILES.codex]: '{"hooks":{}}' });
    const old = diskOf(app.root);
    const runtime = () => readdirSync(app.path('.git/gate/runtime')).filter((name) => !name.endsWith('.cache'));
    const whole = () => [diskOf(app.root), runtime(), app.read('.git/info/exclude')];
    atEachPoint(app, cli('install --host all'), fault, whole, (installed) => {
      for (const [host, file] of Object.entries(FILES)) {
        const replies = fire(app, [app.path(file)], 'PreToolUse', forbiddenWrite(app, host));
        expect([diskOf(app.root)[file], replies.map(({ permission }) => permission)]).toEqual(
          replies.length > 0 ? [installed[0][file], ['deny']] : [old[file], []],
        );
      }
      succeeds(app, 'install --host all');
      expect(whole()).toEqual(installed);
      succeeds(app, 'uninstall');
      expect(diskOf(app.root)).toEqual(old);
    });
  });

  test.each([
    ['learn', [], 'shadow'],
    ['promote', ['learn'], 'promoted'],
    ['promote --rollback', ['learn', 'promote'], 'promoted'],
  ])('%s leaves the old facts or the new', (command, earlier, field) => {
    const app = withHistory(repo(), rows(600));
    for (const step of earlier) succeeds(app, step);
    const facts = () => app.json('scorecard')[field]?.id ?? null;
    const old = facts();
    atEachPoint(app, cli(command), fault, facts, (changed) => {
      expect(changed).not.toBe(old);
      if (facts() === changed) return;
      expect(facts()).toBe(old);
      succeeds(app, command);
      expect(facts()).toBe(changed);
    });
  });
});
