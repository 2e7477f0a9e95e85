import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agent } from '../support/agent.ts';
import { SHOP } from '../support/mcp.ts';
import { repo } from '../support/repo.ts';
import { begin } from '../support/shop.ts';
import { terminal } from './terminal.ts';

const FILES = { ...SHOP, '.gate/config.json': { criticality: { C4: ['db/**'] } } };
const approvals = (app) =>
  app.ledger().flatMap(({ type, by, id }) => (type === 'approval' && by === 'person' ? id.slice(0, 12) : []));
const waiting = (app) => app.json('pending').pending.map(({ id }) => id.slice(0, 12));

test("a Codex user reads each hold and answers it with a key, and the agent's next try follows the answer", async () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  const long = Array.from({ length: 60 }, (_, at) => `alter table t add c${at};\n`).join('');
  const [first, second] = [codex.write('db/1.sql', long), codex.write('db/2.sql', 'drop table t;\n')];
  const push = codex.ask('git push --force origin main');
  const screen = terminal(app, 'CI=true');

  await screen.ready(/Pending \(3\).*1 of 3.*From session \d{8}, at \d{4}-.*marked critical.*\+alter table t add c0;/s);
  screen.press('End');
  await screen.shows('+alter table t add c59;');
  screen.press('a');
  await screen.ready(new RegExp(`\\+drop table t;.*Approved ${first.id}`, 's'));
  expect(app.exists('db/1.sql')).toBe(false);
  screen.press('Right');
  await screen.ready('  $ git push --force origin main\n\n');
  screen.press('r');
  await screen.ready(new RegExp(`\\+drop table t;.*Rejected ${push.id}`, 's'));
  screen.press('w');
  await screen.shows(/Nothing is waiting.*wrote 1 file/s);

  expect([approvals(app), app.read('db/2.sql')]).toEqual([[first.id, second.id], 'drop table t;\n']);
  expect(codex.write('db/1.sql', long).permission).toBeUndefined();
  expect(codex.ask('git push --force origin main').reason).toContain('the person rejected');
  screen.press('q');
  expect((await screen.shows('ended with')).trim()).toBe('before\nended with 0');
});

test('A approves for always, and is offered only where an answer can be remembered', async () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  codex.write('db/1.sql', 'one;\n');
  const unknown = codex.ask('rm -rf "$DIR"/x');
  const screen = terminal(app);
  await screen.ready(/\+one;.*A always/s);
  screen.press('A');
  await screen.ready(/\$ rm -rf.*Always allowed: changes to db\/1.sql/s);
  expect(await screen.shows('a approve')).not.toContain('A always');
  // Keys that arrive together are taken for a paste.
  screen.press('A', ';', 'run', '-d', '0.2', ';', 'send-keys', 'q');
  await screen.shows('ended with');
  expect([waiting(app), app.json('pending --always').always.length]).toEqual([[unknown.id], 1]);
  expect(['db/1.sql', 'db/2.sql'].map((path) => codex.write(path, 'two;\n').permission)).toEqual([undefined, 'deny']);
});

test('a key answers only what is on the screen, however the queue changes', async () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  const hold = (name) => codex.write(`db/${name}.sql`, `${name};\n`).id;
  const [one, two, three, four] = ['one', 'two', 'three', 'four'].map(hold);
  const screen = terminal(app);
  await screen.shows('+one;');
  screen.press('n');
  await screen.ready('+two;');

  // The hold above it goes, and another comes.
  app.gate(`reject ${one}`);
  const five = hold('five');
  await screen.shows(new RegExp(`1 of 4.*${five}.*\\+two;`, 's'));
  // A key that is held down for two seconds. tmux keeps the time, so that a busy test process does not pause it.
  screen.press('a', ...Array(40).fill([';', 'run', '-d', '0.05', ';', 'send-keys', 'a']).flat());
  await screen.ready('+three;');
  screen.press('-l', 'a war');
  expect(approvals(app)).toEqual([two]);

  // The hold on the screen goes, and the next takes its place in the list.
  app.gate(`reject ${three}`);
  await screen.shows(/\+three;.*has left the queue/s);
  screen.press('a', 'Right');
  await screen.ready('+four;');

  // Its file changes after it was shown.
  app.write({ 'db/four.sql': 'mine;\n' });
  screen.press('w');
  expect(await screen.shows(/It cannot be approved.*Nothing was done/s)).not.toContain('a approve');
  expect([approvals(app), waiting(app), app.read('db/four.sql')]).toEqual([[two], [four, five], 'mine;\n']);
});

test('the ledger follows an agent, with details and learning, at any size', async () => {
  const app = repo(FILES);
  const screen = terminal(app);
  await screen.shows('Nothing has been recorded here yet');
  const claude = agent(app);
  claude.bash('touch notes.txt');
  claude.write('src/price.ts', SHOP['src/price.ts'].replace('number)', 'number, tax: number)'));
  await screen.shows(/live.*command +touch notes.txt.*› \S+ +landed/s);
  screen.press('Up');
  await screen.shows(/1 newer.*› \S+ +assessment/s);
  app.sh('git worktree add -q ../side');
  const side = app.at(join(app.base, 'side'));
  agent(side, 'codex').write('db/1.sql', 'x;\n');
  await screen.shows(/Pending \(1\).*› \S+ +assessment +\w+ +proceed.*1 waiting: press 1/s);
  screen.press('Enter');
  await screen.shows(/src\/cart.ts:2.*Score.*= RAU/s);
  screen.press('End');
  await screen.shows('+export function price(count: number, tax: number)');
  screen.press('3');
  await screen.shows(/3 assessments.*In force: the priors/s);

  screen.press('1');
  await screen.shows('in the worktree side');
  screen.tmux('resize-window', '-x', '30', '-y', '8');
  await screen.shows('Make the terminal larger');
  screen.press('a');
  for (const [columns, rows] of [
    [50, 12],
    [130, 40],
    [80, 24],
  ]) {
    screen.tmux('resize-window', '-x', String(columns), '-y', String(rows));
    const shown = await screen.shows(new RegExp(`^\\[1 Pending.*\\n─{${columns - 10}} 1 of 1 ──\\n[^]*\\na approve`));
    expect(shown.trimEnd().split('\n')).toHaveLength(rows - 1);
  }
  expect(approvals(app)).toEqual([]);
  await screen.ready('+x;');
  screen.press('w');
  await screen.shows('wrote 1 file');
  expect([side.exists('db/1.sql'), app.exists('db/1.sql')]).toEqual([true, false]);
});

test('turns: their files and diffs, and an undo that is done only as it was previewed', async () => {
  const text = Array.from({ length: 30 }, (_, at) => `line ${at}\n`).join('');
  const app = repo({ 'a.txt': text, 'b.txt': 'b\n' });
  const claude = begin(app, 'claude', 'first-session', 'Reword \u001b]2;taken\u0007');
  claude.bash("sed -i 's/^line 1$/one/' a.txt && printf 'b\\033[2J\\n' > b.txt && echo PLACE=cellar > .env");
  claude.stop();
  claude.bash("sed -i 's/^line 28$/late/' a.txt");
  claude.stop();
  const screen = terminal(app);
  await screen.shows('4 Turns');
  screen.press('4');
  await screen.shows(/› session first-se.*2 turns\n +turn 2 +1 file\n +turn 1 +3 files +Reword \\x1b\]2;taken/);
  screen.press('End', 'Enter');
  await screen.shows(/turn 1 ──\n› All: 3 files\n +created +.env +secret\n +modified +a.txt +\+1 -1/);
  screen.press('Enter');
  expect(await screen.shows(/secret file are not shown.*-line 1\n\+one\n.*\+b\\x1b\[2J/s)).not.toMatch(/cellar|late/);

  // One file, and the person says no.
  screen.press('Left', 'End', 'u');
  expect(await screen.shows(/Take back turn 1.*restore +b.txt.*Rewind 1 file\?/s)).not.toContain('a.txt');
  screen.press('Left', 'y', 'Left', 'u');
  await screen.shows(/delete +.env.*a.txt +\(keeps later changes\).*Rewind 3 files\?.*y rewind/s);
  expect(app.read('b.txt')).not.toBe('b\n');

  // What it would do changes before the answer.
  app.write({ 'b.txt': 'mine\n' });
  screen.press('y');
  await screen.shows(/Left as they are.*b.txt.*Rewind 2 files\?.*Nothing was done/s);
  expect(app.exists('.env')).toBe(true);
  screen.press('y');
  await screen.shows(/turn 1 +3 files, 2 rewound.*Rewound 2 files, and left 1/s);
  expect([app.exists('.env'), app.read('a.txt'), app.read('b.txt')]).toEqual([
    false,
    text.replace('line 28', 'late'),
    'mine\n',
  ]);
  expect(screen.tmux('display', '-p', '#{pane_title}')).not.toContain('taken');
});

test('escapes in commands, paths and diffs stay text, and a long line is shown whole', async () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  const title = '\u001b]2;taken\u0007';
  codex.write(`db/${title}.sql`, `a\u001b[2K\u009b1A\u202eb\n${'漢'.repeat(70)}${' '.repeat(90)}hidden;\n`);
  codex.ask(`git push --force origin main # ${title}\r\u001b[8m`);
  const screen = terminal(app);
  const diff = await screen.shows('1 file: db/\\x1b]2;taken\\x07.sql');
  expect(diff).toContain('+a\\x1b[2K\\x9b1A\\u202eb');
  expect([diff.match(/漢/g).length, diff.includes('hidden;')]).toEqual([70, true]);
  screen.press('n');
  await screen.shows('  $ git push --force origin main # \\x1b]2;taken\\x07\\r\\x1b[8m');
  screen.press('2');
  await screen.shows(/assessment.*db\/\\x1b\]2;taken/);
  screen.press('Enter');
  await screen.shows(/^command {5}git push.*\\x1b\]2;taken/m);
  expect(screen.tmux('display', '-p', '#{pane_title}')).not.toContain('taken');
});

test('damaged state is named, and the rest still works', async () => {
  const app = repo(FILES);
  const codex = agent(app, 'codex');
  codex.bash('touch kept.txt');
  appendFileSync(app.path('.git/gate/ledger.jsonl'), 'not a record\n');
  codex.bash('touch altered.txt');
  app.write({ '.git/gate/ledger.jsonl': app.read('.git/gate/ledger.jsonl').replace('touch altered', 'touch forged') });
  const screen = terminal(app);
  expect(await screen.shows(/touch kept.txt.*2 damaged ledger lines left out/s)).not.toContain('forged');
  app.write({ '.git/gate/approvals.json': '{' });
  await screen.shows(/approvals.json is.*damaged.*Move/s);
  app.write({ '.git/gate/approvals.json': null });
  codex.write('db/1.sql', 'x;\n');
  await screen.shows('1 waiting');
});

test('without a terminal it names the commands to use, and an agent may not start it', () => {
  const app = repo(FILES);
  expect(app.gate('tui')).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/needs an interactive terminal.*`gate pending`/),
  });
  expect(agent(app, 'codex').ask('gate tui').permission).toBe('deny');
});
