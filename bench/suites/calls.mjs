// What a whole tool call costs through the installed command, by both routes, beside cc-safety-net.
//   --repo PATH        a repository to copy the scripts of; without one, 3,000 files are generated
//   --others A,B       repositories in Python, Go, Rust or Java, whose sources are added and edited too
//   --scales 1,10      how many copies of the scripts to measure
//   --rounds N         timed runs of each call (15)
//   --only TEXT        the calls whose name matches this
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { installTools } from '../../scripts/install-tools.mjs';
import { loadGate } from '../breakage/source.mjs';
import { material } from '../calls/repository.mjs';
import { installedCommand, perform, sleep, startSession, toolCalls } from '../calls/session.mjs';
import { median, PROJECT, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const WARM_UP = { engine: 10, hook: 4, rival: 1 };
const THINKING_MS = 2000;
const MOST_MB = 200;
const RIVAL = join(PROJECT, 'bench/node_modules/cc-safety-net/dist/bin/cc-safety-net.js');

function emptyScript(bench) {
  const start = performance.now();
  bench.must(bench.base, [process.execPath, 'empty.cjs']);
  return performance.now() - start;
}

/** The medians of the part before the call and of the whole, each against an empty script just before and just after. */
function ratios(bench, call, route, rounds, empties) {
  call();
  // A model takes a while over its next step, in which the engine sets up its watch.
  if (route === 'engine') sleep(THINKING_MS);
  for (let round = 1; round < WARM_UP[route]; round++) call();
  empties.push(emptyScript(bench));
  const found = Array.from({ length: rounds }, () => {
    const [before, after] = call();
    empties.push(emptyScript(bench));
    const empty = (empties.at(-1) + empties.at(-2)) / 2;
    return [before / empty, (before + after) / empty];
  });
  return { before: median(found.map(([first]) => first)), both: median(found.map(([, whole]) => whole)) };
}

const times = (ratio, target) =>
  target ? judged(`${ratio.toFixed(2)}x (${target}x)`, ratio <= target) : `${ratio.toFixed(2)}x`;

export default function calls({ scales = '1,10', rounds = 15, only = '', ...sources }) {
  installTools(join(PROJECT, 'bench'));
  const bench = workbench();
  const { isTest } = loadGate(bench.base, { 'gate/base/repo/file-kind.ts': 'isTest' });
  const { filesAt, ...edited } = material(bench, sources, isTest);
  console.log(`The edits are to ${edited.edits.map(({ path }) => path).join(', ')}.\n`);
  for (const scale of scales.split(',').map(Number)) {
    const root = bench.repository(`times${scale}`, filesAt(scale));
    const pid = startSession(bench, root);
    const rival = installedCommand(bench, root, null, `exec node '${RIVAL}' hook --coding-cli`);
    const routes = {
      engine: installedCommand(bench, root, 'engine'),
      hook: installedCommand(bench, root, 'hook'),
      rival,
    };
    const empties = [];
    const rows = toolCalls(bench, root, edited)
      .filter(({ name }) => new RegExp(only).test(name))
      .map((call) => {
        const [engine, hook, theirs] = Object.entries(routes).map(([route, send]) => {
          const once = () => perform(bench, root, send, call, { onlyBefore: send === rival });
          return ratios(bench, once, route, route === 'engine' ? Number(rounds) : Math.ceil(rounds / 2), empties);
        });
        const isSmall = scale === 1;
        return [
          call.name,
          times(engine.both, call.targets[isSmall ? 0 : 1]),
          times(hook.before, isSmall && call.alone),
          times(hook.both),
          times(theirs.both),
        ];
      });
    const files = bench.must(root, ['git', 'ls-files']).split('\n').length - 1;
    const mb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
    const memory = judged(`${mb.toFixed(0)} MB`, scale > 1 || mb < MOST_MB);
    console.log(
      `${files} files. An empty script takes ${median(empties).toFixed(0)} ms. The engine's peak is ${memory}.\n`,
    );
    table(['Tool call', 'Engine (target)', 'Hook, before', 'Hook, both', 'cc-safety-net'], rows);
    rmSync(root, { recursive: true });
  }
}
