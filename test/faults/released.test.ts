import { describe, expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { FORBIDS, fire, forbiddenWrite } from '../support/installed.ts';
import { reopen } from '../support/kept-state.ts';
import { readFixture, repo } from '../support/repo.ts';

// The release 72ae0cf wrote these fixtures. They are never regenerated: if a test here fails, mend the code.

const RELEASE = 'release-72ae0cf';

describe('its state folder', () => {
  test('has every record read, and its hold and approval still count', () => {
    const app = reopen(RELEASE);
    expect(app.gate('doctor').stdout).toMatch(/^ok +state .* with 22 ledger records$/m);
    expect(app.json('pending').pending.map(({ paths }) => paths)).toEqual([['migrations/2.sql']]);
    const who = Object.assign(new Agent(app), { session: 'released', turn: 4, calls: 100 });
    expect(who.write('migrations/1.sql', 'approved!\n').permission).toBe('ask');
    expect(who.write('migrations/1.sql', 'approved\n').permission).toBe('allow');
    expect(app.gate('approve 83e07032655e --yes --apply')).toMatchObject({ status: 0, stderr: '' });
    expect(app.read('migrations/2.sql')).toBe('held\n');
  });

  test('rewinds, one turn at a time', () => {
    const app = reopen(RELEASE);
    expect(app.json('checkpoints').checkpoints.map(({ reason }) => reason)).toEqual([
      'command',
      'command',
      'write',
      'start',
    ]);
    expect(app.gate('rewind --yes').status).toBe(0);
    expect(['a.txt', 'draft.txt'].map(app.read)).toEqual(['first\n', 'uncommitted\n']);
    expect(app.gate('rewind --yes').status).toBe(0);
    expect(app.read('a.txt')).toBe('a\n');
  });
});

test.each([
  ['clone', []],
  ['shared', ['--shared']],
  ['user', ['--user']],
])(
  'the hook commands that it installed for a %s still guard, and an upgrade replaces them in place',
  (level, flags) => {
    const app = repo(FORBIDS);
    const here = JSON.stringify(readFixture(`${RELEASE}/settings.json`)[level])
      .replaceAll('"../.c', '"../home/.c')
      .replaceAll('/home/dev/demo', app.root)
      .replaceAll('/home/dev', app.env.HOME);
    const settings = JSON.parse(here);
    const names = Object.keys(settings);
    expect(app.gate(['install', ...flags]).status).toBe(0);
    const fresh = names.map((name) => JSON.parse(app.read(name)));
    app.write(settings);
    for (const host of ['claude', 'codex']) {
      const paths = names.filter((name) => name.includes(`.${host}/`)).map((name) => app.path(name));
      expect(fire(app, paths, 'PreToolUse', forbiddenWrite(app, host)), host).toMatchObject([{ permission: 'deny' }]);
    }
    expect(app.gate('doctor').stdout).toMatch(/^warn +codex hooks .*older command/m);
    expect(app.gate(['install', ...flags]).stdout).toMatch(/Codex runs these hooks only once you trust them/);
    expect(names.map((name) => JSON.parse(app.read(name)))).toEqual(fresh);
  },
);
