import { spawn } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { stopEngine } from '../../../hooks/engine/control.ts';
import { recordsOf } from '../../faults/support.ts';
import { Agent } from '../../support/agent.ts';
import { seeded } from '../../support/disk.ts';
import { enginesOf, InstalledAgent, pidOf, until } from '../../support/engine.ts';
import { PROJECT, repo } from '../../support/repo.ts';

// An engine dies at some point of a call. The reply and the state must be what the hook alone would have made of it.

const STRIDE = process.env.GATE_FAULT_POINTS === 'all' ? 1 : 19;
const KILLS = Number(process.env.GATE_KILLS ?? 8);
vi.setConfig({ testTimeout: STRIDE === 1 || KILLS > 8 ? 3_600_000 : 180_000 });

const FILES = {
  'a.ts': 'export const one = 1;\n',
  'b.ts': "import { one } from './a';\nexport const two = one + 1;\n",
  'package.json': { scripts: { test: 'node --test' } },
};

function installed() {
  const app = repo(FILES);
  app.gate('install --host codex');
  onTestFinished(() => void stopEngine(app.path('.git/gate')));
  return app;
}

function startAgain(app) {
  app.gate('engine stop');
  app.at(app.base).sh(`rm -rf app && cp -a start app`);
}

/** What is on record, without its times. */
function stateOf(app, { session }) {
  const documents = ['approvals.json', `sessions/${session}/session.json`, `sessions/${session}/checkpoints.jsonl`];
  const lines = ['ledger.jsonl', ...documents]
    .filter((name) => app.exists(`.git/gate/${name}`))
    .flatMap((name) => app.read(`.git/gate/${name}`).split('\n'))
    .filter((line) => /"sum":"\w{16}"}$/.test(line));
  const calls = app.exists('.git/gate/calls') ? readdirSync(app.path('.git/gate/calls')) : [];
  return [
    ...lines.map((line) => line.replace(/"(at|sum|expires|started|ledger)":("[^"]*"|\d+)|"id":"\w{1,12}"/g, '')),
    ...calls.filter((name) => name.endsWith('.json') && !name.startsWith('.')),
  ];
}

const said = ({ status, stdout, stderr }) => ({ status, stdout, stderr });

const CALLS = {
  'an approved command': (app, who) => {
    app.gate(`approve ${who.ask('terraform destroy').id} --yes`);
    return [who.event('PreToolUse', who.call('Bash', { command: 'terraform destroy' })), /^$/];
  },
  'a write that is held once': (_, who) => [
    who.event('PreToolUse', who.writeCall('a.ts', 'export const one = ;\n')),
    /deny/,
  ],
  'the end of a command that broke a use': (app, who) => {
    const call = who.call('Bash', { command: './rename' });
    who.pre(call);
    app.write({ 'a.ts': 'export const first = 1;\n' });
    return [who.event('PostToolUse', { ...call, tool_response: '' }), /b\.ts/];
  },
  'a Stop that sends the agent back': (_, who) => {
    who.write('a.ts', 'export const one = 2;\n');
    return [who.event('Stop', { stop_hook_active: false, last_assistant_message: 'All tests pass.' }), /"block"/];
  },
};

test.each(Object.keys(CALLS))('killed at any change to the state during %s', async (name) => {
  const app = installed();
  const first = new Agent(app, 'codex');
  first.start();
  const [event, expected] = CALLS[name](app, first);
  app.sh('cp -a . ../start');
  startAgain(app);
  const who = new InstalledAgent(app, 'codex');
  const wanted = [said(who.by('hook').send(event)), stateOf(app, first)];
  expect(wanted[0].stdout).toMatch(expected);

  let killed = 0;
  for (let at = 1 + (STRIDE >> 1); ; at += STRIDE) {
    startAgain(app);
    const cwd = app.path('.git/gate/engine');
    app.sh('mkdir -p .git/gate/engine/calls');
    const program = [app.path('.git/gate/runtime/engine.cjs'), String(statSync(cwd).ino)];
    const env = { ...app.env, FAULT: 'kill', FAULT_UNDER: app.root, FAULT_AT: String(at) };
    const { pid } = spawn(process.execPath, ['-r', join(PROJECT, 'test/faults/inject.cjs'), ...program], { cwd, env });
    await until(() => pidOf(app));
    expect([said(await who.by('').sendSoon(event)), stateOf(app, first)], `at ${at}`).toEqual(wanted);
    if (pidOf(app) === pid) break;
    killed++;
    await until(() => pidOf(app));
  }
  expect(killed).toBeGreaterThan(0);
  if (STRIDE === 1) console.log(`${name}: ${killed} points`);
});

/** A session of calls that each depend on what the ones before recorded. It yields each event, and is given the reply. */
function* session(app, who) {
  function* perform(call, files) {
    const { permission, id } = yield who.event('PreToolUse', call);
    if (permission === 'deny') return id;
    app.write(files);
    yield who.event('PostToolUse', { ...call, tool_response: '' });
  }
  for (let n = 0; ; n++) {
    const destroy = () => who.call('Bash', { command: `terraform destroy -target=part${n}` });
    app.gate(`approve ${yield* perform(destroy(), {})} --yes`);
    yield* perform(destroy(), {});
    for (const text of [`export const c = ${n} +;\n`, `export const c = ${n};\n`])
      yield* perform(who.writeCall(`c${n}.ts`, text), { [`c${n}.ts`]: text });
    yield* perform(who.call('Bash', { command: './rename' }), {
      'a.ts': `export const ${n % 2 ? 'one' : 'first'} = 1;\n`,
    });
    yield who.event('Stop', { stop_hook_active: false, last_assistant_message: 'All tests pass.' });
    who.turn++;
  }
}

test(`killed at a random moment of each of ${KILLS} calls`, async () => {
  const app = installed();
  const first = new Agent(app, 'codex');
  first.start();
  app.sh('cp -a . ../start');
  async function play(who, send) {
    startAgain(app);
    Object.assign(who, { session: first.session, transcript: first.transcript });
    const [steps, replies] = [session(app, who), []];
    while (replies.length < KILLS) replies.push(await send(who, steps.next(replies.at(-1)).value));
    return [replies.map(said), stateOf(app, who)];
  }
  const wanted = await play(first, (who, event) => who.send(event));

  const { next } = seeded(KILLS);
  let [took, cut] = [100, 0];
  const found = await play(new InstalledAgent(app, 'codex'), async (who, event) => {
    while (!pidOf(app)) await who.sendSoon(who.event('Unheard')).then(() => until(() => pidOf(app)));
    const [pid, began] = [pidOf(app), Date.now()];
    const reply = who.sendSoon(event);
    const answered = await Promise.race([reply, sleep(next() * took)]);
    if (answered) took = Date.now() - began;
    else [took, cut] = [took + 10, cut + 1];
    process.kill(pid, 'SIGKILL');
    await until(() => pidOf(app) !== pid);
    return reply;
  });
  expect(found).toEqual(wanted);
  expect(recordsOf(app, 'approval').length).toBeGreaterThan(0);
  if (KILLS > 8) console.log(`${cut} of ${KILLS} kills came before the reply`);
  await until(() => !app.exists('.git/gate/engine/starting'));
  app.gate('engine stop');
  await until(() => enginesOf(app).length === 0);
});
