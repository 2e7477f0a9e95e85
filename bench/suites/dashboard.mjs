// How long the dashboard's views take on a long ledger, and whether the code map of a large repository can be read.
//   --records N   the ledger's length (100000)
//   --rounds N    timed starts (5)
//   --repo PATH   a repository to clone for the code map; without one, the map is left out
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join, resolve } from 'node:path';
import { launchChromium, mapLabels } from '../../scripts/chromium.mjs';
import { fillLedger } from '../ledger/fill.mjs';
import { median, PROJECT, workbench } from '../measure.mjs';

const TARGET_MS = 2000;
const LEAST_PIXELS = 11;

/** Starts the dashboard with a browser tab ready. `look` gets `timed`, which gives the time until a selector is painted. */
async function withDashboard(bench, browser, cwd, look) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const timed = async (selector, action, start = performance.now()) => {
    await action();
    await page.waitForFunction((given) => document.querySelector(given), selector, { timeout: 120_000 });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    return performance.now() - start;
  };
  const started = performance.now();
  const args = [join(PROJECT, 'dist', 'cli.cjs'), 'dashboard', '--port', '0', '--no-open'];
  const server = spawn(process.execPath, args, { cwd, env: bench.env, stdio: ['ignore', 'pipe', 'inherit'] });
  try {
    const { origin, hash } = new URL(String(await once(server.stdout, 'data')).split('\n')[0]);
    return await look((path, selector, start) => timed(selector, () => page.goto(origin + path + hash), start), {
      page,
      started,
    });
  } finally {
    server.kill();
    await page.close();
  }
}

async function longLedger(bench, browser, records, rounds) {
  const root = bench.repository('long', { 'a.txt': 'a\n' }, ['--host', 'claude']);
  fillLedger(join(root, '.git', 'gate'), { records });
  const times = [];
  for (let round = 0; round < rounds; round++)
    times.push(
      await withDashboard(bench, browser, root, async (open, { page, started }) => ({
        'sessions, from starting the command': await open('/', 'table.sessions tbody tr', started),
        'a session': await open('/sessions/latest', '.moment'),
        assessments: await open('/assessments', 'table.assessments tbody tr'),
        'an assessment': await open(await page.locator('a[data-row]').first().getAttribute('href'), '.term'),
        calibration: await open('/calibration', '.plot circle'),
      })),
    );
  console.log(
    `| View, with ${records.toLocaleString('en')} records | Median | Slowest | Target |\n| --- | ---: | ---: | ---: |`,
  );
  for (const [index, name] of Object.keys(times[0]).entries()) {
    const own = times.map((one) => one[name]);
    const missed = index === 0 && median(own) > TARGET_MS;
    const target = index === 0 ? `${TARGET_MS} ms${missed ? ' MISSED' : ''}` : '';
    console.log(`| ${name} | ${median(own).toFixed(0)} ms | ${Math.max(...own).toFixed(0)} ms | ${target} |`);
    if (missed) process.exitCode = 1;
  }
}

async function largeMap(bench, browser, repo) {
  const root = join(bench.base, 'large');
  bench.must(bench.base, ['git', 'clone', '-q', resolve(repo), root]);
  bench.gate(root, ['index']);
  await withDashboard(bench, browser, root, async (open, { page }) => {
    const first = await open('/map', '#canvas canvas');
    const [facts, labels] = [await page.locator('.facts').innerText(), await mapLabels(page)];
    const next = await open(await page.locator('a[data-row]').first().getAttribute('href'), '#canvas canvas');
    const smallest = Math.min(...labels.map(({ size }) => size));
    const meeting = labels.filter(({ overlaps }) => overlaps.length > 0).length;
    const cut = labels.filter(({ text }) => text.includes('…')).length;
    console.log(
      `\n${facts}: drawn in ${first.toFixed(0)} ms, and with the first of them selected in ${next.toFixed(0)} ms.`,
    );
    console.log(
      `${labels.length} labels; the smallest is ${smallest} px, ${meeting} overlap, and ${cut} are shortened.`,
    );
    if (smallest < LEAST_PIXELS || meeting > 0) process.exitCode = 1;
  });
}

export default async function dashboard({ records = 100_000, rounds = 5, repo }) {
  const bench = workbench();
  const browser = await launchChromium();
  try {
    await longLedger(bench, browser, Number(records), Number(rounds));
    if (repo) await largeMap(bench, browser, repo);
  } finally {
    await browser.close();
  }
}
