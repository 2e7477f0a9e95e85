import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { serve } from '../support/dashboard.ts';
import { Repo } from '../support/repo.ts';
import { shop } from '../support/shop.ts';
import { onMap, region, shown, textsOf, visit } from './support.ts';

let app, story, origin, linkTo;
beforeAll(async () => {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'gate-test-')));
  app = new Repo(join(base, 'shop'), base);
  story = shop(app);
  const server = await serve(app);
  ({ origin, linkTo } = server);
  return async () => {
    await server.stop();
    rmSync(base, { recursive: true, force: true });
  };
});

test('sessions: tier, verdict and findings at a glance, under what waits', async () => {
  const page = await visit(linkTo('/'));
  await shown(page.locator('tbody td:nth-child(-n+4)')).toEqual([
    ...[
      'Let prices be quoted in any currency Claude Code · 3f20c0ab',
      'CRITICAL',
      'WARN',
      'still broken outside scope',
    ],
    ...['Session 019a52c7 Codex', 'CONTAINED', 'PASS', 'unfinished'],
    ...['Lower the postage on small orders Claude Code · 7b1e44d0', 'CONTAINED', 'PASS', 'None'],
  ]);
  expect(await region(page, 'Waiting for you').innerText()).toContain(`gate approve ${story.held}`);
  await shown(page.locator('.origin')).toEqual([expect.stringMatching(/^session 019a52c7 · Today \d\d:\d\d$/)]);
});

test('a session: irreversible actions come first, and each filter has its URL', async () => {
  const page = await visit(linkTo('/sessions/3f20'));
  expect((await textsOf(page.locator('.panel h2')))[0]).toBe('Irreversible');
  expect(await region(page, 'Irreversible').innerText()).toMatch(
    /git push --force origin main\s.*rewrote remote history/s,
  );
  const kinds = new Set(await textsOf(page.locator('.moment .kind')));
  expect([...kinds]).toEqual(expect.arrayContaining(['write', 'command', 'approval', 'checkpoint']));
  const subjects = page.locator('.moment .subject > :first-child');
  const choose = (group, name) => page.getByRole('group', { name: group }).getByRole('link', { name }).click();
  await choose('Surface', 'vcs');
  await shown(subjects).toEqual(['git push --force origin main', expect.stringContaining('--amend')]);
  await choose('Severity', 'high+');
  await shown(subjects).toEqual(['git push --force origin main']);
  expect(page.url()).toBe(`${origin}/sessions/3f20?surface=vcs&severity=high`);
  await page.goBack();
  await shown(subjects).toHaveLength(2);
  await page.goto(`${origin}/sessions/3f20?kind=hold`);
  await shown(subjects).toEqual(['git push --force origin main', 'infra/deploy.yaml', 'migrations/003.sql']);
  await shown(page.locator('.moment .effect:nth-child(2) .badge')).toEqual([
    'asked, and allowed',
    'stopped',
    'landed since',
  ]);
  expect(await page.locator('.moment.held').count()).toBe(0);
  await page.goto(`${origin}/sessions/3f20?surface=network&kind=write`);
  await shown(region(page, 'Irreversible').locator('.mono')).toEqual(['git push --force origin main']);
});

test('an assessment: the diff, the rule, the broken uses, and terms that add up to its scores', async () => {
  const page = await visit(linkTo('/assessments'));
  await page.getByRole('link', { name: 'src/money/price.ts' }).click();
  await shown(page.locator('.diff .add')).toEqual([
    '+export function price(value: number, rate: number): number {',
    '+ return roundCents(gross(value) * rate);',
  ]);
  expect(await region(page, 'Decision').innerText()).toContain('default.proceed');
  expect(await textsOf(region(page, 'Broken uses').locator('li'))).toEqual(
    ['src/cart/cart.ts:5', 'src/orders/invoice.ts:5'].map((at) => `${at} price: passes 1 argument where it needs 2`),
  );
  const { scores } = app.ledger().find(({ assessment }) => assessment?.id === story.breaking).assessment;
  for (const [name, score] of [
    ['Expected loss', scores.expected_loss],
    ['Risk-adjusted utility', scores.rau],
  ]) {
    const values = (await textsOf(region(page, name).locator('.value'))).map((text) => Number(text.replace('−', '-')));
    expect(values.pop()).toBeCloseTo(score, 3);
    expect(values.reduce((sum, value) => sum + value)).toBeCloseTo(score, 2);
  }
});

test('the code map: a selection lights up what it touched and what depends on that', async () => {
  const page = await visit(linkTo(`/assessments/${story.breaking}`));
  await page.getByRole('link', { name: 'Show on the code map' }).click();
  await onMap(page, '.row.touched').toEqual(['price']);
  await onMap(page, '.card.broken').toEqual(['src/cart/cart.ts', 'src/orders/invoice.ts']);
  await onMap(page, '.card.dependent').toEqual(['src/api/routes.ts', 'src/orders/checkout.ts']);
  await page.getByRole('link', { name: 'shown' }).click();
  await onMap(page, '.card.dependent').toContain('src/cart/cart.test.ts');

  await page.goto(`${origin}/map?session=7b1e`);
  await onMap(page, '.row.touched, .row.dependent').toEqual(['checkout', 'postOrder', 'postage']);
  const { x, y } = await page.evaluate(() =>
    document.getElementById('canvas')._cyreg.cy.$('.row[symbol="buyer"]').renderedPosition(),
  );
  await page.locator('#canvas').click({ position: { x, y } });
  await onMap(page, '.row.touched').toEqual(['buyer']);
});

test('the keyboard alone gets from the list to a session, and to a symbol on the map', async () => {
  const page = await visit(linkTo('/'));
  await shown(page.locator('a.title')).toContain('Let prices be quoted in any currency');
  for (const key of ['j', 'j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await shown(page.locator('h1')).toEqual(['Session 019a52c7']);
  await page.keyboard.press('/');
  await page.locator('#search:focus').waitFor();
  await page.keyboard.type('tomajor');
  await shown(page.locator('.finder li a')).toEqual(['toMajor src/money/round.ts']);
  for (const key of ['ArrowDown', 'Enter']) await page.keyboard.press(key);
  await onMap(page, '.row.touched').toEqual(['toMajor']);
  await page.keyboard.press('4');
  await shown(page.locator('h1')).toEqual(['Calibration']);
  await page.keyboard.press('?');
  expect(await page.locator('#keys').isVisible()).toBe(true);
});

test('Enter opens a row of the timeline: its assessment, or else the rest of the row', async () => {
  const page = await visit(linkTo('/sessions/3f20?kind=command'));
  const push = page.locator('.moment', { hasText: 'git push --force' });
  await push.locator('[data-row]').focus();
  expect(await push.innerText()).not.toContain('call #');
  await page.keyboard.press('Enter');
  expect(await push.innerText()).toContain('call #');
  await page.goto(`${origin}/sessions/3f20?kind=write`);
  await page.locator('.moment', { hasText: 'src/money/price.ts' }).first().locator('[data-row]').focus();
  await page.keyboard.press('Enter');
  await expect.poll(() => page.url()).toContain('/assessments/');
});

test('an unknown symbol is named as such, with what the file does export', async () => {
  const page = await visit(linkTo('/map?path=src/money/tax.ts&symbol=vatt'));
  await shown(region(page, 'Selection').locator('p')).toEqual([
    'src/money/tax.ts#vatt cannot be selected: src/money/tax.ts does not export vatt. It exports vat, gross.',
  ]);
});

test('the theme follows the system until it is chosen, and the choice lasts', async () => {
  const page = await visit(linkTo('/'), { colorScheme: 'dark' });
  const isDark = () =>
    page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.documentElement).backgroundColor)) < 64);
  expect(await isDark()).toBe(true);
  await page.keyboard.press('t');
  await page.reload();
  expect(await isDark()).toBe(false);
});

test('every view opens at its own URL, and fits a phone', async () => {
  const page = await visit(linkTo('/'), { viewport: { width: 375, height: 700 } });
  const views = {
    '/sessions': 'Sessions',
    '/sessions/latest': 'Session 3f20c0ab',
    '/assessments?held=1': 'Assessments',
    [`/assessments/${story.held}`]: `Assessment ${story.held}`,
    '/map': 'Code map',
    '/calibration': 'Calibration',
    '/sessions/nobody': 'This cannot be shown',
    '/elsewhere': 'There is no such page',
  };
  for (const [path, title] of Object.entries(views)) {
    await page.goto(origin + path);
    await expect.poll(() => page.title()).toBe(`${title} · gate`);
    const beyond = await page.evaluate(() =>
      [...document.querySelectorAll('body *')]
        .filter((one) => one.getBoundingClientRect().right > innerWidth)
        .map((one) => one.outerHTML.slice(0, 80)),
    );
    expect(beyond, path).toEqual([]);
  }
});
