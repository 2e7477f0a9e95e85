import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { plainReason } from '../../gate/record/model/hold-words.ts';
import { assess } from '../gate/parse/languages/support.ts';
import { agent } from '../support/agent.ts';
import { serve } from '../support/dashboard.ts';
import { diskOf } from '../support/disk.ts';
import { CLI, folder, HOOK, repo, scratch } from '../support/repo.ts';
import { shop } from '../support/shop.ts';

async function open(...args) {
  const server = await serve(...args);
  onTestFinished(server.stop);
  return server;
}

/** Each entry under a folder with its times, which also show a file that was made and removed again. */
const timesOf = (root) =>
  ['.', ...readdirSync(root, { recursive: true })].map((name) => `${name} ${statSync(join(root, name)).ctimeMs}`);

async function replayedList(api) {
  for (;;) {
    const list = await api('sessions?replay');
    if (!list.behind) return list;
  }
}

test('it says what the commands say, changes nothing, and shows a copy with no repository', async () => {
  const app = folder();
  const { busy, breaking, held } = shop(app);
  // An index that is out of date would be saved again by any command that may write.
  app.write({ 'src/cart/gift.ts': "import { vat } from '../money';\nexport const gift = () => vat(1);\n" });
  const before = [timesOf(app.base), diskOf(app.path('.git'))];
  const TMPDIR = scratch();
  const { api, stop } = await open(app, [], { TMPDIR });
  const { rows } = await replayedList(api);
  const [session, assessment, map, { pending }, card] = await Promise.all(
    ['session?id=latest', `assessment?id=${breaking}`, `map?assessment=${breaking}`, 'pending', 'calibration'].map(api),
  );
  const [vat, round] = await Promise.all(
    ['tax.ts&symbol=vat', 'round.ts'].map((what) => api(`map?path=src/money/${what}`)),
  );
  await stop();
  expect([timesOf(app.base), diskOf(app.path('.git'))]).toEqual(before);
  expect(readdirSync(TMPDIR)).toEqual([]);

  const glance = ({ id, session_id = id, tier, verdict }) => `${session_id} ${tier} ${verdict}`;
  expect(rows.map(glance)).toEqual(app.json('sessions').sessions.map(glance));
  expect(rows[0]).toMatchObject({ tier: 'CRITICAL', verdict: 'WARN', from: 'report' });
  const report = app.json(['report', busy.session]);
  expect(session.moments.toReversed().flatMap(({ actions }) => actions)).toEqual(report.actions);
  expect(session.irreversible.map(({ rule }) => rule)).toEqual(['git.push-force']);
  expect(pending).toEqual(app.json('pending').pending);
  expect(pending[0].id).toMatch(held);
  const attempts = app.ledger().filter((entry) => entry.type === 'assessment' && entry.session);
  expect(card.days).toMatchObject([{ assessments: attempts.length }]);
  expect(assessment.diffs[0].text).toContain('+export function price(value: number, rate: number)');
  expect(map.reach.dependents).toBe(assessment.assessment.files[0].blast_radius.files);
  // These are imported through a barrel, and the map names the file that declares them.
  expect(map.edges).toContainEqual({
    from: ['src/cart/cart.ts', 'total'],
    to: ['src/money/price.ts', 'price'],
    lit: true,
  });
  expect(vat.files.find(({ path }) => path === 'src/cart/gift.ts')).toMatchObject({ light: 'dependent', steps: 1 });
  expect(vat.reach.dependents).toBe(app.json('dependents src/money/tax.ts#vat').blast_radius);
  expect(round.reach.dependents).toBe(app.json('dependents src/money/round.ts').blast_radius);
  expect(round.files.map(({ path }) => path)).not.toContain('src/cart/cart.test.ts');

  const elsewhere = folder();
  cpSync(app.path('.git/gate'), elsewhere.path('saved'), { recursive: true });
  rmSync(app.base, { recursive: true });
  const untouched = timesOf(elsewhere.base);
  const copy = await open(elsewhere, ['--state', 'saved'], { TMPDIR });
  expect((await copy.api('sessions')).rows.map(glance)).toEqual(rows.map(glance));
  expect((await copy.api('session?id=3f20')).irreversible).toMatchObject([
    { rule: 'git.push-force', outcome: 'unknown' },
  ]);
  expect((await copy.api(`assessment?id=${breaking}`)).diffs).toEqual(assessment.diffs);
  expect((await copy.api(`map?assessment=${breaking}`)).edges).toEqual(map.edges);
  expect((await copy.api('pending')).pending).toEqual(pending);
  expect((await copy.api('calibration')).days).toEqual(card.days);
  expect(timesOf(elsewhere.base)).toEqual(untouched);
});

test('where gate has never run, it makes no state folder, and then follows the first session', async () => {
  const app = repo({ 'a.ts': 'export const a = 1;\n', 'b.ts': "import { a } from './a';\nexport const b = a;\n" });
  const { api } = await open(app);
  const { revision } = await api('status');
  expect(await api('sessions')).toMatchObject({ rows: [], total: 0, revision });
  expect((await api('map')).edges).toEqual([{ from: ['b.ts'], to: ['a.ts', 'a'], lit: false }]);
  expect((await api('calibration')).assessments).toBe(0);
  expect(app.exists('.git/gate')).toBe(false);

  agent(app).write('.env', 'PASSWORD=hunter2\n');
  expect((await api('status')).revision).not.toBe(revision);
  const { rows } = await api('assessments');
  const detail = await api(`assessment?id=${rows[0].id}`);
  expect(detail.diffs).toEqual([{ path: '.env', missing: 'The contents of a secret file are not shown.' }]);
  expect(JSON.stringify(detail)).not.toContain('hunter2');
});

test('the code map follows a language whose files share a package', async () => {
  const app = repo({
    'go.mod': 'module example.com/shop\n',
    'money/price.go': 'package money\n\nfunc Price(n int) int { return Round(n) }\n',
    'money/round.go': 'package money\n\nfunc Round(n int) int { return n }\n',
    'cart/cart.go':
      'package cart\n\nimport "example.com/shop/money"\n\nfunc Total() int { return money.Price(len("a")) }\n',
  });
  const { edges, reach } = await (await open(app)).api('map?path=money/round.go');
  expect(edges.map(({ from, to }) => `${from} ${to}`).sort()).toEqual([
    'cart/cart.go,Total money/price.go,Price',
    'money/price.go,Price money/round.go,Round',
  ]);
  expect(reach.dependents).toBe(2);
});

test('on the code map, a change to top-level code reaches every user of its file', async () => {
  const app = repo({
    'rates.ts': 'export const rates = [];\nrates.push(1);\n',
    'cart.ts': "import { rates } from './rates';\nexport const first = rates[0];\n",
  });
  const { id, files } = assess(app, { 'rates.ts': app.read('rates.ts').replace('(1)', '(2)') });
  const map = await (await open(app)).api(`map?assessment=${id}`);
  expect([map.reach.dependents, files[0].blast_radius.files]).toEqual([1, 1]);
  expect(map.files[0].symbols).toEqual([{ name: 'rates', fan_in: 1, light: 'touched' }]);
});

test('on loopback it answers only reads, for its own names, from its own page', async () => {
  const { send, port } = await open(repo());
  const cases = [
    [200, '/api/status', {}],
    [200, '/api/status', { headers: { host: 'localhost:9000', origin: 'http://localhost:9000' } }],
    [200, '/sessions/any', { method: 'HEAD' }],
    [403, '/', { headers: { host: `rebound.example:${port}` } }],
    [403, '/api/status', { headers: { host: '127.0.0.1.rebound.example' } }],
    [403, '/api/status', { headers: { host: 'localhost@rebound.example' } }],
    [403, '/api/status', { headers: { origin: 'http://other.example' } }],
    [403, '/api/status', { headers: { 'sec-fetch-site': 'cross-site' } }],
    [405, '/api/status', { method: 'POST' }],
    [404, '/../package.json', {}],
    [404, '/api/constructor', {}],
    [400, '/api/session?id=../../config', {}],
    [400, '/api/assessment?id=', {}],
    [400, '/api/sessions?limit=-1', {}],
  ];
  const replies = await Promise.all(cases.map(([, path, options]) => send(path, options)));
  expect(replies.map(({ status }, at) => [status, ...cases[at].slice(1)])).toEqual(cases);
  for (const { headers } of replies) expect(headers['content-security-policy']).toMatch(/^default-src 'none'/);
});

test.each([
  ['any other address', ['--host', '0.0.0.0'], {}],
  ['loopback, which other accounts can reach', [], {}],
  ['loopback, when the person sets one', [], { GATE_DASHBOARD_TOKEN: 'a-token-of-my-own' }],
])('a token is needed on %s', async (_, args, env) => {
  const { send, link } = await open(repo(), args, env);
  const [, token] = /^http:\/\/127\.0\.0\.1:\d+\/#token=(.{16,})$/.exec(link);
  const status = async (headers, path = '/api/sessions') =>
    (await send(path, { headers: { authorization: '', ...headers } })).status;
  expect(await status({})).toBe(401);
  expect(await status({}, `/api/sessions?token=${token}`)).toBe(401);
  expect(await status({ authorization: `Bearer ${token.slice(1)}` })).toBe(401);
  expect(await status({ authorization: `Bearer ${token}`, host: 'rebound.example' })).toBe(403);
  expect(await status({ authorization: `Bearer ${token}` })).toBe(200);
});

test('a browser is started with a link that has no token in it, and that leads in once', async () => {
  const app = repo();
  const tools = folder().write({ 'xdg-open': '#!/bin/sh\necho "$1" >"$0.new" && mv "$0.new" "$0.given"\n' });
  tools.write({ 'terminal.cjs': 'process.stdout.isTTY = true;\n' }).sh('chmod +x xdg-open');
  const env = { PATH: `${tools.root}:${app.env.PATH}`, NODE_OPTIONS: `-r ${tools.path('terminal.cjs')}` };
  const { send, link } = await open(app, [], env, { browser: true });
  await expect.poll(() => tools.exists('xdg-open.given')).toBe(true);
  const given = new URL(tools.read('xdg-open.given'));
  const { hash } = new URL(link);
  expect(given.href).not.toContain(hash.replace('#token=', ''));
  expect(await send(given.pathname)).toMatchObject({ status: 303, headers: { location: `/${hash}` } });
  expect((await send(given.pathname)).status).toBe(404);
});

test('what keeps it from starting is named, with the fix', async () => {
  const app = repo({ 'notes/a.txt': 'a\n' });
  const taken = createServer();
  await new Promise((done) => taken.listen(0, '127.0.0.1', done));
  onTestFinished(() => taken.close());
  const { port } = taken.address();
  const cases = {
    [`--port ${port}`]: `port ${port} is already in use on 127.0.0.1. Give another --port, or --port 0 for any free one.`,
    '--port 70000': '--port "70000" is not a port. Give a number from 0 to 65535.',
    '--host claude': '--host "claude" is not an IP address. Give one such as 127.0.0.1 or 0.0.0.0.',
    '--state notes': "notes holds no ledger.jsonl. Give --state a copy of a repository's .git/gate folder.",
    '--state gone': "gone does not exist. Give --state a copy of a repository's .git/gate folder.",
  };
  for (const [args, message] of Object.entries(cases))
    expect(app.gate(`dashboard --no-open ${args}`)).toMatchObject({ status: 2, stderr: `gate: ${message}\n` });
});

test('damaged lines of the ledger are counted and left out, and a replaced ledger is read afresh', async () => {
  const app = repo();
  const { session } = agent(app);
  const path = app.path('.git/gate/ledger.jsonl');
  const whole = readFileSync(path, 'utf8');
  const [first] = whole.split('\n');
  appendFileSync(path, `\0\0\0\n${first.replace(session, 'never-was')}\n${first.slice(0, 60)}`);
  const server = await open(app);
  await expect.poll(server.stderr, { timeout: 30_000 }).toBe(`gate: 3 damaged lines of ${path} left out\n`);
  expect((await server.api('status')).damaged).toBe(3);
  expect((await server.api('sessions')).rows.map(({ id }) => id)).toEqual([session]);
  writeFileSync(app.path(`.git/gate/sessions/${session}/session.json`), '{');
  expect(await server.api('session?id=latest')).toMatchObject({
    total: 2,
    problem: expect.stringContaining('session.json is damaged'),
  });
  writeFileSync(path, whole);
  expect(await server.api('status')).toMatchObject({ damaged: 0, records: app.ledger().length });
});

test('the page is in neither the CLI nor the hook', () => {
  expect(readFileSync(CLI, 'utf8')).not.toMatch(/cytoscape|document\.createElement/);
  const code = readFileSync(HOOK, 'utf8');
  expect(code).toContain('ledger.jsonl');
  expect(code).not.toMatch(/cytoscape|node:http|dashboard\.cjs|dropDamaged/);
});

test('the page words a hold with no decision or rule in front', () => {
  const app = repo({ '.gate/config.json': { criticality: { C4: ['db/**'] } } });
  agent(app).write('db/2.sql', 'drop table a;\n');
  expect(plainReason(app.ledger().find(({ type }) => type === 'hold'))).toMatch(/^db\/2\.sql is /);
});
