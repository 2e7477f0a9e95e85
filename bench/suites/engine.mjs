// The engine's memory over many calls, and what it uses when idle. It needs Linux.
//   --repo PATH, --others A,B   as for the suite `calls`
//   --calls N                   tool calls, of which six in ten only read (20000)
import { readdirSync, readFileSync } from 'node:fs';
import { loadGate } from '../breakage/source.mjs';
import { material } from '../calls/repository.mjs';
import { installedCommand, perform, sleep, startSession, toolCalls } from '../calls/session.mjs';
import { event, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const TARGETS = { mb: 200, growth: 1.1 };
const CALLS_PER_TURN = 25;
const CALLS_PER_SESSION = 200;
const PARTS = 10;
const IDLE_MS = 30_000;

const megabytes = (pid, field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

const cpuMs = (pid) =>
  readdirSync(`/proc/${pid}/task`).reduce(
    (sum, thread) => sum + Number(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8').split(' ')[0]) / 1e6,
    0,
  );

export default function engine({ calls = 20_000, ...sources }) {
  const bench = workbench();
  const { isTest } = loadGate(bench.base, { 'gate/base/repo/file-kind.ts': 'isTest' });
  const { filesAt, ...edited } = material(bench, sources, isTest);
  const root = bench.repository('app', filesAt(1));
  const pid = startSession(bench, root);
  // The two that are left out need a run of the CLI each.
  const [reading, ...others] = toolCalls(bench, root, edited).filter(({ name }) => !/hash match|signature/.test(name));
  const command = installedCommand(bench, root, 'engine');
  const samples = [];
  for (let n = 0; n < Number(calls); n++) {
    const [session_id, prompt_id] = [CALLS_PER_SESSION, CALLS_PER_TURN].map((length) => `n${Math.floor(n / length)}`);
    const send = (text) => command(JSON.stringify({ ...JSON.parse(text), session_id, prompt_id }));
    perform(bench, root, send, n % 5 < 3 ? reading : others[n % others.length]);
    if ((n + 1) % CALLS_PER_TURN === 0) send(event(root, 'Stop', { last_assistant_message: 'Done.' }));
    samples.push(megabytes(pid, 'VmRSS'));
  }
  const size = samples.length / PARTS;
  const means = Array.from({ length: PARTS }, (_, part) => samples.slice(part * size, (part + 1) * size)).map(
    (some) => some.reduce((sum, mb) => sum + mb, 0) / some.length,
  );
  const [peak, growth] = [megabytes(pid, 'VmHWM'), means.at(-1) / means[2]];
  // V8 first shrinks its heap.
  sleep(IDLE_MS);
  const before = cpuMs(pid);
  sleep(IDLE_MS);
  table(
    [`${calls} tool calls`, 'Result'],
    [
      ['Mean MB in each tenth', means.map(Math.round).join(', ')],
      ['The last tenth against the third', judged(growth.toFixed(2), growth <= TARGETS.growth)],
      ['Peak', judged(`${peak.toFixed(0)} MB`, peak < TARGETS.mb)],
      [`CPU in ${IDLE_MS / 1000} idle seconds`, `${(cpuMs(pid) - before).toFixed(1)} ms`],
      ['Then', `${megabytes(pid, 'VmRSS').toFixed(0)} MB`],
    ],
  );
}
