import { describe, expect, test } from 'vitest';
import { lostLines, tokenLines, without } from '../../../../gate/judge/command/lost-lines.ts';
import { agent } from '../../../support/agent.ts';
import { repo } from '../../../support/repo.ts';

const BASE = 'export const price = (item) => Math.round(item.cents);\n';
const NEXT = 'export const price = (item) => Math.round(item.cents * item.count);\n';
const DRAFT = "export const draft = 'two hours of work';\n";

describe('at Stop', () => {
  const dirty = (path = 'a.js') => repo({ [path]: BASE, 'b.js': 'export {};\n' }).write({ [path]: BASE + DRAFT });
  const rowsOf = (bot) => (bot.stop().message ?? '').split('\n').filter((row) => row.includes('work overwritten'));
  const edit = (bot, old_string, new_string) =>
    bot.perform(bot.call('Edit', { file_path: bot.repo.path('a.js'), old_string, new_string }), () => {
      bot.repo.write({ 'a.js': bot.repo.read('a.js').replace(old_string, new_string) });
    });

  test("a write that drops the person's line is reported once, with the rewind that brings it back", () => {
    const app = dirty('my cart.js');
    const bot = agent(app);
    bot.write('b.js', 'export const b = 1;\n');
    bot.write('my cart.js', NEXT);
    const { message, sentBack } = bot.stop();
    expect(sentBack).toBeUndefined();
    const [, id] =
      /\n {2}work overwritten {2}my cart\.js lost 1 uncommitted line of yours: gate rewind (\w{12}) --path 'my cart\.js'\n/.exec(
        message,
      );
    bot.write('my cart.js', `${NEXT}export const more = 1;\n`);
    expect(rowsOf(bot)).toEqual([]);
    const kinds = () => app.json('report').scope.findings.map(({ kind }) => kind);
    expect(kinds()).toEqual(['work overwritten']);

    expect(app.gate(['rewind', id, '--path', 'my cart.js', '--yes']).status).toBe(0);
    expect([app.read('my cart.js'), app.read('b.js')]).toEqual([BASE + DRAFT, 'export const b = 1;\n']);
    expect(kinds()).toEqual([]);
  });

  test.each([
    ['a redirect', (bot) => bot.bash('git show HEAD:a.js > a.js')],
    ['a heredoc', (bot) => bot.bash(`cat > a.js <<'E'\n${NEXT}E`)],
    ['a copy', (bot) => bot.bash('cp b.js a.js')],
    ['a loop over a pattern', (bot) => bot.bash('for f in *.js; do git show "HEAD:$f" > "$f"; done')],
    ['a write after an edit', (bot) => [edit(bot, 'round', 'floor'), bot.write('a.js', NEXT)]],
    ['a write that is then committed', (bot) => [bot.write('a.js', NEXT), bot.bash('git commit -qam Count')]],
  ])('%s is reported', (_, act) => {
    const bot = agent(dirty());
    act(bot);
    expect(rowsOf(bot)).toEqual([expect.stringContaining('a.js lost 1 uncommitted line')]);
  });

  test("the person's line in a file that the agent made is theirs, and the agent's lines are not", () => {
    const app = repo({ 'b.js': 'export {};\n' });
    const first = agent(app);
    first.write('a.js', BASE);
    first.write('c.js', BASE);
    app.write({ 'a.js': BASE + DRAFT, 'c.js': `${BASE}export const rate = 20;\n` });
    first.write('a.js', 'export const tax = 1;\n');
    expect(rowsOf(first)).toEqual([expect.stringContaining('a.js lost 1 uncommitted line')]);
    const second = agent(app);
    second.write('c.js', 'export const rate = 20;\n');
    expect(rowsOf(second)).toEqual([]);
  });

  test('a file outside the project has no checkpoint to compare', () => {
    const app = repo({}, { name: 'home/app' }).write({ '../notes.txt': DRAFT });
    const bot = agent(app);
    bot.write('../notes.txt', BASE);
    expect(bot.stop().message).toMatch(/\nNotes\n {2}outside the project {2}\S+notes\.txt\nReview/);
  });

  test.each([
    ['keeps the line', (bot) => bot.write('a.js', NEXT + DRAFT)],
    ['moves it to another file', (bot) => [bot.write('a.js', NEXT), bot.write('c.js', DRAFT)]],
    ['removes it by name', (bot) => [edit(bot, DRAFT, ''), bot.write('a.js', NEXT)]],
    ['commits it first', (bot) => [bot.bash('git commit -qam Draft'), bot.write('a.js', NEXT)]],
    ['puts it back', (bot) => [bot.write('a.js', NEXT), edit(bot, NEXT, NEXT + DRAFT)]],
    ['replaces a clean file', (bot) => bot.write('b.js', 'export const b = 1;\n')],
  ])('an agent that %s is not', (_, act) => {
    const bot = agent(dirty());
    act(bot);
    expect(bot.stop().message).toMatch(/^gate {2}CONTAINED[^\n]*$/);
  });
});

describe('lost lines', () => {
  const TAX =
    'function tax(cents) {\n  const rate = rates.standard;\n  const owed = cents * rate;\n  return owed;\n}\n';
  const SHIP = 'function ship(parcel) {\n  if (parcel.heavy) book(courier);\n  else post(stamp);\n}\n';
  const FLOOR = BASE.replace('round', 'floor');

  test.each([
    ['dropped', BASE + DRAFT, NEXT, 1],
    ['replaced by something else', BASE + DRAFT, `${BASE}export const total = 3;\n`, 1],
    ['changed back', FLOOR, BASE, 1],
    ['changed back, and edited', FLOOR, NEXT, 1],
    ['a comment taken off a line', BASE.replace('\n', ' // half up, as the law asks\n'), BASE, 1],
    ['one function of two', BASE + TAX + SHIP, NEXT + TAX, 3],
    ['moved', BASE + DRAFT, DRAFT + NEXT, 0],
    ['reformatted', BASE + DRAFT, `${BASE}export const draft =\r\n\t"two hours of work"\r\n`, 0],
    ['given another value', `${BASE}const rate = 5;\n`, `${BASE}const rate = 7;\n`, 0],
    ['edited further', FLOOR, NEXT.replace('round', 'floor'), 0],
    ['split and edited', BASE + DRAFT, `${BASE}export const draft = [\n  'two hours',\n  'of play',\n];\n`, 0],
    ['reworked', BASE + TAX, `${BASE}function tax(cents) {\n  return cents * rates.standard;\n}\n`, 0],
    ['a placeholder filled in', `${BASE}// TODO: charge for postage\n`, BASE + SHIP, 0],
    ['binary', `${BASE}\0${DRAFT}`, BASE, 0],
  ])('%s', (_, old, now, lost) => {
    const [committed, before, after] = [BASE, old, now].map((text) => tokenLines(Buffer.from(text)));
    expect(lostLines({ committed, before, after, theirs: without(before, committed), elsewhere: [] })).toBe(lost);
  });
});
