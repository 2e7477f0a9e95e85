import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fillLedger } from '../../bench/ledger/fill.mjs';
import { mapLabels } from '../../scripts/chromium.mjs';
import { agent } from '../support/agent.ts';
import { repo } from '../support/repo.ts';
import { begin } from '../support/shop.ts';
import { dashboard, onMap, region, shown, visit } from './support.ts';

test('empty views say what to do, and fill in when an agent starts', async () => {
  const app = repo();
  const server = await dashboard(app);
  const page = await visit(server.link);
  for (const [key, next] of [
    ['2', 'gate assess change.diff'],
    ['3', 'gate index'],
    ['4', 'gate learn --history 200'],
    ['1', 'gate install'],
  ]) {
    await page.keyboard.press(key);
    await shown(page.locator('.empty code')).toContain(next);
  }
  begin(app, 'claude', 'first', 'Tidy up');
  await shown(page.locator('a.title')).toEqual(['Tidy up']);
  appendFileSync(app.path('.git/gate/ledger.jsonl'), 'not a record\n');
  await shown(page.locator('#notices')).toEqual([expect.stringMatching(/^1 damaged ledger line left out/)]);
  await server.stop();
  await shown(page.locator('#notices')).toEqual([expect.stringContaining('Run gate dashboard again')]);
  await shown(page.locator('a.title')).toEqual(['Tidy up']);
});

test('an update leaves focus, scroll and selected text where they are', async () => {
  const app = repo();
  const claude = agent(app);
  for (const name of 'abcdefgh') claude.write(`${name}.txt`, 'text\n');
  const page = await visit((await dashboard(app)).linkTo('/sessions/latest'), {
    viewport: { width: 1100, height: 260 },
  });
  const link = region(page, 'Timeline').getByRole('link', { name: 'c.txt' });
  await link.focus();
  await link.evaluate((element) => {
    element.scrollIntoView({ block: 'center' });
    getSelection().selectAllChildren(element);
  });
  const reader = () =>
    page.evaluate(() => {
      const { activeElement } = document;
      return [activeElement.textContent, Math.round(activeElement.getBoundingClientRect().top), String(getSelection())];
    });
  const before = await reader();
  claude.write('new.txt', 'text\n');
  await shown(region(page, 'Files').locator('.mono')).toContain('new.txt');
  await shown(page.locator('.moment .subject')).toContain('new.txt');
  expect(await reader()).toEqual(['c.txt', expect.closeTo(before[1], -0.5), 'c.txt']);
});

test('HTML and terminal escapes in prompts, commands, paths and diffs stay text', async () => {
  const markup = '<img src=x onerror=alert(1)>';
  const [raw, spelled] = [`${markup}\u001b[2J\u202e`, `${markup}\\x1b[2J\\u202e`];
  const app = repo({ '.gate/config.json': { criticality: { C4: ['vault/**'] } } });
  const claude = begin(app, 'claude', `"><b>${markup}`, `Mind ${raw}`);
  const name = `${raw}.ts`;
  claude.write(name, `export const tag = '</div><script>alert(2)</script>';\n// ${raw}\n`);
  claude.write('user.ts', `import { tag } from ${JSON.stringify(`./${raw}`)};\nexport const used = tag;\n`);
  claude.write(`vault/${raw}`, 'held\n');
  claude.bash(`echo '${raw}' > out.txt`);
  claude.stop();
  const { origin, linkTo } = await dashboard(app);
  const page = await visit(linkTo('/'));
  async function expectText(...parts) {
    for (const part of parts) await expect.poll(() => page.locator('main').textContent()).toContain(part);
    expect(await page.locator('main :is(img, script, b)').count()).toBe(0);
    expect([...(await page.content())].filter((char) => '\u001b\u202e'.includes(char))).toEqual([]);
  }
  await expectText(`Mind ${spelled}`, `vault/${spelled}`);
  await page.locator('a.title').click();
  await expectText(`echo '${spelled}' > out.txt`, `${spelled}.ts`);
  expect(await page.locator('[data-copy^="gate report"]').count()).toBe(0);
  await page.getByRole('link', { name: 'Open all' }).click();
  await expectText(`Turn 1: Mind ${spelled}`, `+// ${spelled}`, "'</div><script>alert(2)</script>'");
  expect(await page.locator('[data-copy*="--session"]').count()).toBe(0);
  await region(page, 'Timeline')
    .getByRole('link', { name: `${spelled}.ts` })
    .click();
  await expectText("'</div><script>alert(2)</script>'", `+// ${spelled}`);
  await page.getByRole('link', { name: 'Show on the code map' }).click();
  await onMap(page, '.card.dependent').toEqual(['user.ts']);
  await expectText(`${spelled}.ts`);
  await page.goto(`${origin}/sessions/${encodeURIComponent(raw)}`);
  await expectText(`no session has the id "${spelled}"`);
});

test('calibration plots the scorecard, and an assessment names the facts that it used and the evidence that it lacks', async () => {
  const app = repo({ 'src/area9/job.rb': 'def run(a)\nend\n' });
  fillLedger(app.path('.git/gate'), { records: 4000 });
  expect(['learn', 'promote'].map((name) => app.gate(name).status)).toEqual([0, 0]);
  agent(app).write('src/area9/job.rb', 'def run(a, b)\nend\n');
  const { days, targets, promoted } = app.json('scorecard');
  const { origin, linkTo } = await dashboard(app);
  const page = await visit(linkTo('/calibration'));
  const series = { priors: targets[0].priors.bins, promoted: targets[0].promoted.bins, held: days, asked: days };
  for (const [name, points] of Object.entries(series))
    expect(await page.locator(`.series.${name} circle`).count()).toBe(points.length);
  await shown(region(page, 'Summary')).toEqual([targets[0].summary]);
  expect(app.gate('scorecard').stdout).toContain(targets[0].summary);
  expect(await region(page, 'Reliability').innerText()).toContain(targets[0].promoted.brier.toFixed(3));
  await shown(region(page, 'Learned facts').locator('td:first-child')).toEqual(
    promoted.rates.dependency_break.facts.map(({ scope }) => scope),
  );

  const { id, missing_evidence } = app.ledger().findLast(({ type }) => type === 'assessment').assessment;
  await page.goto(`${origin}/assessments/${id}`);
  expect(missing_evidence).not.toEqual([]);
  await shown(region(page, 'Missing evidence').locator('li')).toEqual(missing_evidence);
  expect(await region(page, 'Learned facts used').innerText()).toContain('repository odds ×');
});

test('no line joins bins of one row', async () => {
  const app = repo({
    'a.ts': 'export const a = (n: number) => n;\n',
    'b.ts': "import { a } from './a';\nexport const b = a(1);\n",
  });
  const claude = agent(app);
  for (const text of ['(n: number) => n + 1', '(n: number, m: number) => n + m']) {
    claude.write('a.ts', `export const a = ${text};\n`);
    const { id } = app.ledger().findLast(({ type }) => type === 'landed');
    expect(app.gate(['outcome', id, 'completed', '--label', 'dependency_break=false']).status).toBe(0);
  }
  const page = await visit((await dashboard(app)).linkTo('/calibration'));
  const counts = ['circle', 'line'].map((shape) => page.locator(`.series.priors ${shape}`).count());
  expect(await Promise.all(counts)).toEqual([2, 0]);
  await shown(region(page, 'Summary')).toEqual([expect.stringMatching(/^In 2 changes.* 0 happened: too few to tell/)]);
});

test('j reaches every waiting hold, and every file of an assessment', async () => {
  const app = repo({ '.gate/config.json': { criticality: { C4: ['db/**'] } } });
  const codex = agent(app, 'codex');
  const adds = ['a', 'b', 'c'].map((name) => `*** Add File: db/${name}.sql\n+${name};\n`).join('');
  const { id } = codex.pre(codex.call('apply_patch', { command: `*** Begin Patch\n${adds}*** End Patch` }));
  const commands = [1, 2, 3, 4].map((at) => `git push --force origin b${at}`);
  for (const command of commands) codex.ask(command);
  const { origin, linkTo } = await dashboard(app);
  const page = await visit(linkTo('/'));
  async function walk(steps) {
    const seen = [];
    while (seen.length < steps) {
      await page.keyboard.press('j');
      seen.push((await page.locator(':focus').innerText()).trim().split('\n')[0]);
    }
    return seen;
  }
  expect(await walk(6)).toEqual([
    ...commands.toReversed().map((command) => `$ ${command}`),
    'db/a.sql, db/b.sql, db/c.sql',
    expect.stringMatching(/^Session /),
  ]);
  await page.goto(`${origin}/assessments/${id}`);
  await page.locator('.file').first().waitFor();
  expect(await walk(3)).toEqual(['db/a.sql', 'db/b.sql', 'db/c.sql']);
});

test('only the link with the token opens it', async () => {
  const { link, origin } = await dashboard(repo());
  const page = await visit(origin);
  await shown(page.locator('.empty p')).toEqual([expect.stringContaining('needs its token')]);
  await page.goto(link);
  await shown(page.locator('.empty h2')).toEqual(['No sessions yet']);
  expect(page.url()).toBe(`${origin}/`);
  await page.goto(`${origin}/assessments`);
  await shown(page.locator('.empty h2')).toEqual(['No assessments yet']);
});

test('labels on the map of 3,000 files are full size and never meet, wide or narrow', async () => {
  const nameOf = (at) => `Abstract${'Driver'.repeat(at % 7)}Options${at}`;
  const files = Array.from({ length: 3000 }, (_, at) => {
    const used = [...new Set([at % 30, at % 47, at >> 1])].filter((other) => other < at);
    const imports = used.map(
      (other) => `import { make${nameOf(other)} } from '../part${other % 9}/${nameOf(other)}';\n`,
    );
    const body = `export const make${nameOf(at)} = () => [${used.map((other) => `make${nameOf(other)}()`)}];\n`;
    return [`packages/core/src/part${at % 9}/${nameOf(at)}.ts`, imports.join('') + body];
  });
  const { linkTo } = await dashboard(repo(Object.fromEntries(files)));
  for (const [width, query] of [
    [1440, ''],
    [375, ''],
    [1100, `?limit=120&path=${files[3][0]}`],
  ]) {
    const page = await visit(linkTo(`/map${query}`), { viewport: { width, height: 900 } });
    expect(await page.locator('.facts').innerText()).toContain('of 3,000 files');
    await onMap(page, '.card').toHaveLength(query ? 120 : 24);
    const labels = await mapLabels(page);
    expect(labels.length).toBeGreaterThan(100);
    expect(labels.filter(({ size, overlaps, inside }) => size < 11 || overlaps.length > 0 || !inside)).toEqual([]);
  }
});
