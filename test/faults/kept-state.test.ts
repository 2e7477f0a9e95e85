import { expect, test } from 'vitest';
import { Agent } from '../support/agent.ts';
import { reopen } from '../support/kept-state.ts';
import { readFixture } from '../support/repo.ts';

// The fixture is never regenerated. If one of these fails, mend the code.

const { committed } = readFixture('state/repository.json');
const [CODEX, CLAUDE] = ['11111111-codex', '00000002-test'];

test('every record of the kept state folder is read', () => {
  const app = reopen('state');
  expect(app.gate('doctor').stdout).toMatch(/^ok +state .* with 40 ledger records$/m);
  expect(app.gate(`log ${CODEX}`).stdout).toMatch(/session.*checkpoint.*assessment.*landed.*gap.*report.*rewind/s);
  expect(app.gate(`log ${CLAUDE}`).stdout).toMatch(/command.*run.*command-end.*hold.*rejection.*approval.*outcome/s);
  expect(app.gate('sessions').stdout).toMatch(/00000002 +claude.* 2 files/);
  expect(app.gate(`report ${CLAUDE}`).stdout).toMatch(/still broken +src\/cart\.ts:2.*passed +test +npx vitest run/s);
  expect(app.gate('explore price').stdout).toContain('The cart calls price directly.');
  expect(app.gate('recompute 37b04a').stdout).toMatch(/learned \(2627c511df8f\).*It matches the record/s);
  expect(app.json('scorecard')).toMatchObject({
    assessments: 7,
    outcomes: { person: 1, rewind: 1, tests: 1, history: 400 },
    shadow: { id: '2627c511df8f' },
    promoted: { id: '2627c511df8f' },
  });
  expect(app.json('promote --rollback')).toMatchObject({ rolled_back: '2627c511df8f', in_force: null });
});

test('its sessions go on: holds, approvals, the open call, the obligation and checkpoints all work', () => {
  const app = reopen('state');
  const who = Object.assign(new Agent(app), { session: CLAUDE, turn: 2, calls: 100 });
  expect(app.json('pending').pending.map(({ id }) => id.slice(0, 12))).toEqual(['555766b92b4d']);
  expect(who.write('migrations/2.sql', 'drop table orders;\n').reason).toContain('rejected');
  expect(who.write('vault/key', 'x\n').permission).toBe('deny');
  expect(who.stop().message).toContain('scope WARN (still broken)  3 files +3 -3');

  for (const command of [
    'approve 555766b92b4d --yes --apply',
    'apply 02589fad7c7f',
    'rewind 52a7650d8185 --undo --yes',
  ])
    expect(app.gate(command), command).toMatchObject({ status: 0, stderr: '' });
  expect(['migrations/1.sql', 'notes.txt', 'scratch.txt'].map(app.read)).toEqual([
    'create table orders (id int);\n',
    'more notes\n',
    'draft\n',
  ]);
  expect(app.gate('rewind acf23272d94d --yes').status).toBe(0);
  expect([app.read('old.txt'), app.read('src/price.ts'), app.exists('open.txt')]).toEqual([
    committed['old.txt'],
    committed['src/price.ts'],
    false,
  ]);
  expect(app.gate(`report ${CLAUDE}`).stdout).not.toContain('still broken');
});
