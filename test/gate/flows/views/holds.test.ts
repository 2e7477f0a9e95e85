import { expect, test } from 'vitest';
import { assessmentDetail, assessmentList } from '../../../../gate/flows/views/assessments.ts';
import { calibration } from '../../../../gate/flows/views/calibration.ts';
import { sessionDetail } from '../../../../gate/flows/views/session.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';
import { sourceOf } from './support.ts';

const FILES = {
  '.gate/config.json': { criticality: { C4: ['db/**'] } },
  'bounds.json': { forbidden_areas: ['infra/'] },
};
const momentsOf = (app, { session }, kind?) => sessionDetail(sourceOf(app), session, { kind }).moments.toReversed();
const holdsOf = (app, who) => momentsOf(app, who, 'hold').map(({ text, hold }) => `${text}: ${hold.state}`);

test('a held edit shows what became of it, and approving it is no second hold', () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  const names = ['waiting', 'approved', 'rejected', 'landed', 'applied', 'withdrawn'];
  const ids = Object.fromEntries(names.map((name) => [name, codex.write(`db/${name}.sql`, 'x;\n').id]));
  codex.write('infra/a.yaml', 'a: 1\n');
  const before = calibration(sourceOf(app));
  for (const name of ['approved', 'landed', 'withdrawn']) app.gate(['approve', ids[name], '--yes']);
  app.gate(['approve', ids.applied, '--yes', '--apply']);
  for (const name of ['rejected', 'withdrawn']) app.gate(['reject', ids[name]]);
  codex.write('db/landed.sql', 'x;\n');

  const states = [
    ...['db/waiting.sql: waiting', 'db/approved.sql: approved', 'db/rejected.sql: rejected', 'db/landed.sql: landed'],
    ...['db/applied.sql: landed', 'db/withdrawn.sql: rejected', 'infra/a.yaml: stopped'],
  ];
  const source = sourceOf(app);
  expect(holdsOf(app, codex)).toEqual(states);
  const { rows, total } = assessmentList(source, { held: true });
  expect([total, rows.toReversed().map(({ paths, state }) => `${paths}: ${state}`)]).toEqual([7, states]);
  expect(['approved', 'landed'].map((name) => assessmentDetail(source, ids[name]).state)).toEqual([
    'approved',
    'landed',
  ]);
  expect(momentsOf(app, codex).filter(({ assessment }) => assessment)).toHaveLength(7);
  expect(calibration(source).days).toEqual(before.days);
});

test('a write that lands through the shell has landed, and a command that is held twice has two answers', () => {
  const app = repo({ ...FILES, 'db/0.sql': '' });
  const codex = agent(app, 'codex');
  const [write, push] = ["cat > db/1.sql <<'END'\nx;\nEND", 'git push --force origin main'];
  for (const command of [write, push]) {
    app.gate(['approve', codex.bash(command).id, '--yes']);
    codex.bash(command);
  }
  app.gate(['reject', codex.bash(push).id]);
  codex.bash(push);
  expect(holdsOf(app, codex)).toEqual([
    `${write}: landed`,
    `${push}: approved`,
    `${push}: rejected`,
    `${push}: rejected`,
  ]);
});

test("a session's timeline has only the answers to its own holds", () => {
  const app = repo(FILES);
  const [one, other] = [agent(app, 'codex'), agent(app, 'codex')];
  const push = 'git push --force origin main';
  const own = one.ask(push).id;
  app.gate(['reject', one.write('db/1.sql', 'x;\n').id]);
  app.gate(['approve', other.write('db/2.sql', 'x;\n').id, '--yes', '--apply']);
  other.ask(push);
  app.gate(['approve', own, '--yes']);
  for (const who of [one, other]) who.write('notes.txt', who.session);
  const unprompted = (who) => momentsOf(app, who).flatMap(({ key, kind }) => (key.startsWith('record') ? kind : []));
  expect(unprompted(one)).toEqual(['session', 'checkpoint', 'rejection']);
  expect(unprompted(other)).toEqual(['session', 'checkpoint', 'approval', 'write', 'approval']);
});

test('only checkpoints that exist are offered, and a rewind is told in words', () => {
  const app = repo({ 'a.txt': 'a\n' }).write({ 'a.txt': 'mine\n' });
  app.sh('git init -q --bare ../origin.git && git remote add origin ../origin.git && git push -q origin main');
  const claude = agent(app);
  claude.bash('touch b.txt');
  expect(claude.bash('touch c.txt && git push --force origin main').permission).toBe('ask');
  const offered = () => momentsOf(app, claude, 'checkpoint').flatMap(({ id, rewinds }) => (rewinds ? id : []));
  const whileOpen = offered();
  claude.stop();
  expect(app.ledger().filter(({ type }) => type === 'checkpoint')).toHaveLength(3);
  expect([whileOpen.length, offered()]).toEqual([2, whileOpen]);
  for (const id of offered()) expect(app.json(['rewind', id, '--dry-run']).files).toMatchObject([{ path: 'b.txt' }]);

  for (const args of ['rewind --yes', 'rewind --undo --yes']) app.gate(args);
  expect(
    momentsOf(app, claude, 'checkpoint')
      .slice(-2)
      .map(({ text }) => text),
  ).toEqual(['took back the changes to b.txt', 'undid a rewind of b.txt']);
});
