// What saving costs beside much ignored data, and whether a rewind slows as sessions pile up. Options: --against (a built
// checkout of gate to compare with), --modules, --data-mb, --data-files, --untracked, --sessions, --deleted, --rounds,
// --only (data, sessions or delete).
import { randomBytes } from 'node:crypto';
import { appendFileSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { event, hookOf, median, PROJECT, peakMemory, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const MB = 2 ** 20;
const DEADLINE_MS = 15_000;
/** The most that is allowed: of the deadline, of the other build's time, of memory, and of a rewind's time after few sessions. */
const MOST = { ms: DEADLINE_MS / 2, ratio: 1.3, mb: 100, slowdown: 1.25 };
const FEW_SESSIONS = 4;
const WARM_UP = 2;

function fill(root, count, pathOf, contentOf = (index) => `file ${index}\n`.repeat(20)) {
  for (let index = 0; index < count; index++) {
    const path = join(root, pathOf(index));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, contentOf(index));
  }
}

/** A small committed project with this build of gate installed. */
function project(bench, name, build) {
  const root = join(bench.base, name);
  fill(root, 300, (index) => `src/file${index}.txt`);
  writeFileSync(join(root, '.gitignore'), 'node_modules/\ndata/\n');
  writeFileSync(join(root, 'package.json'), '{ "name": "app" }\n');
  bench.must(root, ['sh', '-c', 'git init -q && git add -A && git commit -q -m start']);
  bench.must(root, [process.execPath, join(build, 'dist', 'cli.cjs'), 'install']);
  return root;
}

/** Files written in the same second as git's index would be read again by every `git status`. */
const settle = (bench, root) => bench.must(root, ['sh', '-c', 'sync; sleep 2; git status']);

function stateMb(root) {
  const state = join(root, '.git', 'gate');
  const sizes = readdirSync(state, { recursive: true }).map((name) => lstatSync(join(state, name)).size);
  return sizes.reduce((sum, size) => sum + size, 0) / MB;
}

/** The time and peak memory of one call of the hook, which must neither fail nor hold. */
function hook(bench, root, name, fields) {
  let ms;
  const run = (...args) => {
    const start = performance.now();
    const { status, stdout, stderr } = bench.run(...args);
    ms = performance.now() - start;
    if (status !== 0 || stderr !== '' || (name.endsWith('ToolUse') && /permissionDecision|systemMessage/.test(stdout)))
      throw new Error(`${name} in ${root}: unexpected result ${status}: ${stdout}${stderr}`);
  };
  const mb = peakMemory({ ...bench, run }, { cwd: root, args: hookOf(root), input: () => event(root, name, fields) });
  return { ms, mb };
}

/** The two calls of the hook around a program that gate cannot read, which changes one file. */
function unknownProgram(bench, root, id, fields = {}) {
  const call = { tool_name: 'Bash', tool_input: { command: 'codemod' }, tool_use_id: id, ...fields };
  const before = hook(bench, root, 'PreToolUse', call);
  appendFileSync(join(root, 'src', 'file0.txt'), `${id}\n`);
  return [before, hook(bench, root, 'PostToolUse', call)];
}

const timeOf = (calls) => calls.reduce((sum, { ms }) => sum + ms, 0);
const most = (calls, key) => Math.max(...calls.map((call) => call[key]));
const millis = (ms) => `${ms.toFixed(0)} ms`;
/** The two take turns to go first, so that neither always meets the warmer cache. */
const inTurn = (pair, round) => (round % 2 === 0 ? pair : pair.toReversed());
const medianRatio = (ours, theirs) => median(ours.map((ms, round) => ms / theirs[round]));

function besideData(bench, against, { modules, dataMb, dataFiles, rounds }) {
  // Sizes rise by a constant factor, and the largest is 10,000 times the smallest.
  const weights = Array.from({ length: dataFiles }, (_, index) => 10_000 ** (index / dataFiles));
  const unit = (dataMb * MB) / weights.reduce((sum, weight) => sum + weight);
  const builds = [PROJECT, ...(against ? [resolve(against)] : [])].map((build, place) => {
    const root = project(bench, `data${place}`, build);
    fill(root, modules, (index) => `node_modules/package${index % 1000}/lib/file${index}.js`);
    fill(
      root,
      dataFiles,
      (index) => `data/set${index % 10}/${index}.bin`,
      (index) => randomBytes(Math.ceil(unit * weights[index])),
    );
    settle(bench, root);
    const start = hook(bench, root, 'SessionStart');
    return { root, start, first: unknownProgram(bench, root, 'first'), later: [] };
  });
  for (let round = 0; round < WARM_UP + rounds; round++)
    for (const { root, later } of inTurn(builds, round)) later.push(unknownProgram(bench, root, `call${round}`));
  for (const build of builds) {
    build.times = build.later.slice(WARM_UP).map(timeOf);
    build.second = hook(bench, build.root, 'SessionStart', { session_id: 'second' });
    build.all = [build.start, ...build.first, ...build.later.flat(), build.second];
  }

  const row = (name, figure, unitName, limit = Number.POSITIVE_INFINITY) => [
    name,
    ...builds.map(figure).map((value, place) => judged(`${value.toFixed(0)} ${unitName}`, place > 0 || value < limit)),
  ];
  console.log(`A node_modules of ${modules} files, and an ignored data/ of ${dataMb} MiB in ${dataFiles} files.\n`);
  table(
    ['', 'This build', ...(against ? ['The other'] : [])],
    [
      row('The first session starts', ({ start }) => start.ms, 'ms'),
      row('The first unknown program, before plus after', ({ first }) => timeOf(first), 'ms'),
      row('Peak memory of those', ({ start, first }) => most([start, ...first], 'mb'), 'MB'),
      row(`Later unknown programs, median of ${rounds}`, ({ times }) => median(times), 'ms'),
      row(`Peak memory of those (under ${MOST.mb} MB)`, ({ later }) => most(later.flat(), 'mb'), 'MB', MOST.mb),
      row('A second session starts', ({ second }) => second.ms, 'ms'),
      row(
        `The slowest call (under half of the ${DEADLINE_MS / 1000} s deadline)`,
        ({ all }) => most(all, 'ms'),
        'ms',
        MOST.ms,
      ),
      row('State folder', ({ root }) => stateMb(root), 'MiB'),
    ],
  );
  if (!against) return;
  const ratio = medianRatio(builds[0].times, builds[1].times);
  console.log(
    `An unknown program against the other build (at most ${MOST.ratio}x): ${judged(`${ratio.toFixed(2)}x`, ratio <= MOST.ratio)}\n`,
  );
}

/** The least that a real session with a change does: it starts, which takes a checkpoint, and writes one file. */
function shortSession(bench, root, session_id) {
  const tool_input = { file_path: join(root, 'src', 'file1.txt'), content: `${session_id}\n` };
  const call = { session_id, tool_name: 'Write', tool_input, tool_use_id: session_id };
  hook(bench, root, 'SessionStart', { session_id });
  hook(bench, root, 'PreToolUse', call);
  writeFileSync(tool_input.file_path, tool_input.content);
  hook(bench, root, 'PostToolUse', call);
}

function timeRewind(bench, root, session_id, round) {
  const read = () => readFileSync(join(root, 'src', 'file0.txt'), 'utf8');
  const wanted = read();
  unknownProgram(bench, root, `call${round}`, { session_id, prompt_id: `turn${round}` });
  const start = performance.now();
  bench.gate(root, ['rewind', '--yes']);
  const ms = performance.now() - start;
  if (read() !== wanted) throw new Error(`The rewind in ${root} did not bring the file back.`);
  return ms;
}

/** Two repositories, so that the rewinds after few and after many sessions can be timed in alternation. */
function overSessions(bench, { untracked, sessions, rounds }) {
  const pair = [FEW_SESSIONS, sessions].map((count, place) => {
    const root = project(bench, `sessions${place}`, PROJECT);
    fill(root, untracked, (index) => `notes/part${index % 300}/file${index}.txt`);
    settle(bench, root);
    for (let session = 1; session <= count; session++) shortSession(bench, root, `session${session}`);
    return { root, count, mb: stateMb(root), times: [] };
  });
  for (let round = 0; round < WARM_UP + rounds; round++)
    for (const { root, count, times } of inTurn(pair, round)) {
      const ms = timeRewind(bench, root, `session${count}`, round);
      if (round >= WARM_UP) times.push(ms);
    }

  const [few, many] = pair;
  const slowdown = medianRatio(many.times, few.times);
  console.log(`${untracked} untracked files. No session is old enough to have expired.\n`);
  table(
    ['Sessions', `Rewind, median of ${rounds}`, 'State folder'],
    pair.map(({ count, times, mb }) => [count, millis(median(times)), `${mb.toFixed(1)} MiB`]),
  );
  console.log(
    `A rewind after many against after few (at most ${MOST.slowdown}x): ${judged(`${slowdown.toFixed(2)}x`, slowdown <= MOST.slowdown)}`,
  );
  console.log(`Each further session adds ${(((many.mb - few.mb) * 1024) / (many.count - few.count)).toFixed(1)} KiB.`);
}

function largeDelete(bench, { deleted }) {
  const root = project(bench, 'delete', PROJECT);
  fill(root, deleted, (index) => `old/part${index % 300}/file${index}.txt`);
  bench.must(root, ['sh', '-c', 'git add -A && git commit -q -m old']);
  settle(bench, root);
  const call = { tool_name: 'Bash', tool_input: { command: 'rm -rf old' }, tool_use_id: 'delete' };
  const before = hook(bench, root, 'PreToolUse', call);
  bench.must(root, ['rm', '-rf', 'old']);
  const after = hook(bench, root, 'PostToolUse', call);
  const start = performance.now();
  bench.gate(root, ['rewind', '--yes']);
  const rewind = performance.now() - start;
  if (bench.must(root, ['git', 'status', '--short']) !== '') throw new Error(`The rewind in ${root} left files out.`);
  const inTime = ({ ms }) => judged(millis(ms), ms < MOST.ms);
  console.log(`\n\`rm -rf\` of ${deleted} committed files. Each call of the hook has half of its deadline.\n`);
  table(['Before', 'After', 'Rewind'], [[inTime(before), inTime(after), millis(rewind)]]);
}

export default function saving({ against, only, ...options }) {
  const number = (name, usual) => Number(options[name] ?? usual);
  const sizes = {
    modules: number('modules', 30_000),
    dataMb: number('data-mb', 2048),
    dataFiles: number('data-files', 400),
    untracked: number('untracked', 30_000),
    sessions: Math.max(number('sessions', 400), FEW_SESSIONS + 1),
    deleted: number('deleted', 20_000),
    rounds: number('rounds', 15),
  };
  const bench = workbench();
  if (!only || only === 'data') besideData(bench, against, sizes);
  if (!only || only === 'sessions') overSessions(bench, sizes);
  if (!only || only === 'delete') largeDelete(bench, sizes);
}
