import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { seal } from '../../../gate/base/state/seal.ts';
import { Agent } from '../../support/agent.ts';
import { serve } from '../../support/dashboard.ts';
import { connect } from '../../support/mcp.ts';
import { PROJECT, repo, scratch } from '../../support/repo.ts';
import { IN_COMMANDS, IN_PROSE, plant } from '../../support/secret-forms.ts';
import { randomTexts, secretlintTokens } from '../../support/tokens.ts';
import { holdsAsync } from '../support.ts';

function buildPlayer() {
  const outfile = join(scratch(), 'player.cjs');
  const entryPoints = [join(PROJECT, 'test/fuzz/player.mjs')];
  buildSync({ entryPoints, outfile, bundle: true, platform: 'node', mainFields: ['module', 'main'] });
  return outfile;
}

/** An agent that only writes down what it would send and log, for the player. */
class Script extends Agent {
  steps = [];

  send(event) {
    this.steps.push({ host: this.host, event });
    return {};
  }

  line(type, content) {
    const { session: sessionId, cwd } = this;
    const line = { type, sessionId, cwd, promptId: `turn-${this.turn}`, message: { content } };
    this.steps.push({ file: this.transcript, text: `${JSON.stringify(line)}\n` });
  }

  log({ tool_name: name, tool_input: input, tool_use_id: id }, result) {
    if (this.host !== 'claude') return;
    this.line('assistant', [{ type: 'tool_use', id, name, input }]);
    if (result) this.line('user', [{ type: 'tool_result', tool_use_id: id, ...result }]);
  }

  /** `open` leaves the call without an end, so that it is still stored as open when the session is read. */
  play(tool, input, ending, stdout) {
    const call = this.call(tool, input);
    if (ending !== 'open') return this.perform(call, () => ({ status: ending === 'fails' ? 1 : 0, stdout }));
    this.pre(call);
    this.log(call);
  }
}

/** Everything that gate prints about a session, by where it came from. */
async function printed(app, session, steps, lists) {
  const played = app.run(process.execPath, [buildPlayer()], { input: JSON.stringify(steps) });
  expect(played.status, played.stderr).toBe(0);
  const texts = { 'the hook and the terminal view': played.stdout + played.stderr };
  const [dashboard, mcp] = await Promise.all([serve(app), connect(app)]);
  try {
    for (const query of ['pending', 'sessions?replay', `session?id=${session}&limit=5000`])
      texts[`/api/${query}`] = (await dashboard.send(`/api/${query}`)).body;
  } finally {
    await dashboard.stop();
  }
  texts.mcp = JSON.stringify(await mcp.call('report', { session, limit: 1000 }));
  await mcp.client.close();
  const [{ id }] = JSON.parse(texts['/api/pending']).pending;
  for (const args of [...lists, ...lists.map((one) => `${one} --json`), `report ${session} --md -`, `approve ${id}`]) {
    const { stdout, stderr } = app.gate(args);
    expect(stdout, args).not.toBe('');
    texts[`gate ${args}`] = stdout + stderr;
  }
  return texts;
}

function stored(app) {
  const dir = app.path('.git/gate');
  const names = readdirSync(dir, { recursive: true }).filter((name) => statSync(join(dir, name)).isFile());
  return Object.fromEntries(
    names.filter((name) => !name.startsWith('blobs')).map((name) => [name, readFileSync(join(dir, name), 'utf8')]),
  );
}

/** The start of a secret is a leak too, since it is what a cut leaves. */
const leaks = (texts, pieces) =>
  Object.entries(texts).flatMap(([where, text]) =>
    pieces.flatMap((piece) => {
      const at = text.indexOf(piece.slice(0, /^[0-9a-f]+$/.test(piece) ? 12 : 7));
      return at === -1 ? [] : `${where}: ${text.slice(Math.max(0, at - 80), at + 20)}`;
    }),
  );

test('no planted secret is printed or stored, outside the copies of files', () => {
  const shuffled = (forms) => fc.shuffledSubarray(forms, { minLength: forms.length });
  const each = (arbitrary) => fc.infiniteStream(fc.noBias(arbitrary));
  const endings = each(fc.constantFrom('succeeds', 'succeeds', 'fails', 'open'));
  const arbitraries = [fc.nat(), shuffled(IN_COMMANDS), shuffled(IN_PROSE), endings, each(fc.nat(150))];
  return holdsAsync(1, arbitraries, async (seed, commands, prose, ending, padding) => {
    const random = randomTexts(seed);
    const pieces = [];
    const filled = (form) => {
      const planted = plant(form, random);
      pieces.push(...planted.pieces);
      return planted.text;
    };
    const { github, slack, anthropic } = secretlintTokens(random);
    const tokens = [...github, ...slack, ...anthropic];
    pieces.push(...tokens.map((token) => token.slice(-20)));
    let said = 0;
    const saying = () => `${filled(prose[said % prose.length])} ${tokens[said++ % tokens.length]}`;

    const app = repo({ 'src/a.ts': 'export {};\n', 'package.json': { scripts: { test: 'vitest' } } });
    const [claude, codex] = [new Script(app), new Script(app, 'codex')];
    codex.steps = claude.steps;
    for (const who of [claude, codex]) who.start();
    claude.line('user', prose.map(filled).join('\n'));
    for (const [place, form] of commands.entries()) {
      const who = place % 5 === 4 ? codex : claude;
      // The padding moves the secret across the places where texts are cut.
      const command = `A=${'a'.repeat(padding.next().value % 2 ? 1 : padding.next().value)} ${filled(form)}`;
      who.play('Bash', { command }, ending.next().value, `${saying()}\nnpm error Lifecycle ${saying()}\n`);
      if (place % 20 === 19) who.stop(`All tests pass. ${saying()}`);
    }
    const failure = () => `npm error Lifecycle ${saying()}`;
    claude.play('Bash', { command: filled('DB_PASS=§ npm test') }, 'fails', failure());
    claude.play('Bash', { command: filled("echo 'DB_PASS=§' > src/b.ts") }, 'succeeds', '');
    claude.steps.push({ file: app.path('src/a.ts'), text: filled("const password = '¶';\n") });
    claude.play('Write', { file_path: app.path('.env'), content: filled('DB_PASS=§\n') }, 'open');
    claude.play(
      'mcp__db__query',
      { sql: filled("DROP USER a; ALTER USER b PASSWORD '¶'"), token: filled('§') },
      'open',
    );
    claude.play('WebFetch', { url: filled('https://me:§@shop.io/?token=§') }, 'succeeds', saying());
    claude.line('assistant', [{ type: 'text', text: saying() }]);
    claude.stop(`All tests pass with ${saying()}`);

    const lists = ['pending', 'sessions', 'checkpoints --all', `log ${claude.session}`, `report ${claude.session}`];
    const texts = { ...(await printed(app, claude.session, claude.steps, lists)), ...stored(app) };
    const errors = [
      ['explain', filled(commands[0])],
      ['report', filled('https://me:§@shop.io')],
      [filled('--token=§')],
    ];
    for (const args of errors) {
      const { stdout, stderr } = app.gate([...args, '--json']);
      texts[`gate ${args[0].slice(0, 7)}`] = stdout + stderr;
    }
    const found = leaks(texts, pieces);
    expect(found, found.slice(0, 5).join('\n')).toEqual([]);
    // The session was understood, so there was something to leak.
    expect(app.ledger().filter(({ type }) => type === 'gap')).toEqual([]);
    expect(app.ledger().filter(({ type }) => type === 'hold').length).toBeGreaterThan(10);
    expect(texts[`gate report ${claude.session} --json`]).toContain('DB_PASS=*** npm test');
  });
});

test('records that were stored unmasked are printed masked', async () => {
  const app = repo();
  const who = new Script(app);
  who.start();
  who.ask('git push --force origin main');
  app.run(process.execPath, [buildPlayer()], { input: JSON.stringify(who.steps) });
  const random = randomTexts('unmasked');
  const planted = IN_COMMANDS.map((form) => plant(form, random));
  const [at, { session }] = [new Date().toISOString(), who];
  const records = planted.flatMap(({ text }, place) => [
    { type: 'command', call: `old_${place}`, command: text, cwd: app.root, denied: false },
    { type: 'hold', id: null, rule: 'db.drop', reason: text, observed: false },
  ]);
  appendFileSync(
    app.path('.git/gate/ledger.jsonl'),
    records.map((record) => `${seal({ v: 1, at, session, ...record })}\n`).join(''),
  );
  const { sum, ...store } = JSON.parse(app.read('.git/gate/approvals.json'));
  const holds = planted.map(({ text }) => ({
    ...store.holds[0],
    id: random(64, '0123456789abcdef'),
    command: text,
    reason: text,
  }));
  app.write({ '.git/gate/approvals.json': seal({ ...store, holds }) });
  const pieces = planted.flatMap((one) => one.pieces);
  expect(leaks(await printed(app, session, [], [`log ${session}`]), pieces)).toEqual([]);
});
