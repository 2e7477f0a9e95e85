// What the index costs in a large repository: an assessed edit, and a cold build beside CodeGraph's.
//   --repo PATH      a repository to copy the scripts of; without one, 3,000 files are generated
//   --scales 1,10    how many copies of it to measure
//   --rounds N       timed runs of each edit (30)
//   --codegraph no   leave CodeGraph out
import { rmSync, utimesSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { installTools } from '../../scripts/install-tools.mjs';
import { editCase } from '../index/edit-case.mjs';
import { countScripts, EDITS, fileToEdit, generated, scaled, tracked } from '../index/repositories.mjs';
import { compare, event, hookOf, PROJECT, printTimes, workbench } from '../measure.mjs';

const TARGETS = { edit: 3.5, mb: 100, shareOfCodeGraph: 0.2 };
const ISOLATE = join(PROJECT, 'test', 'hosts', 'isolate.sh');
const CODEGRAPH = join(PROJECT, 'bench', 'codegraph');
/** By default it reports its use, and downloads its own runtime if npm did not bring it. */
const QUIET = ['CODEGRAPH_TELEMETRY=0', 'DO_NOT_TRACK=1', 'CODEGRAPH_NO_DOWNLOAD=1', 'CODEGRAPH_NO_DAEMON=1'];

/** User and system seconds of a command, with all its threads and children, and what it printed. */
function cpuOf(bench, root, argv, wrapper = []) {
  const output = bench.must(root, [...wrapper, 'bash', '-ec', '"$@"; echo; times', 'timed', ...argv], '');
  const lines = output.trimEnd().split('\n');
  const parts = [...lines.at(-1).matchAll(/(\d+)m([\d.]+)s/g)];
  const seconds = parts.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0);
  return { seconds, output: lines.slice(0, -2).join('\n') };
}

function coldIndex(bench, root) {
  rmSync(join(root, '.git', 'gate'), { recursive: true });
  const { seconds, output } = cpuOf(bench, root, [
    process.execPath,
    join(PROJECT, 'dist', 'cli.cjs'),
    'index',
    '--json',
  ]);
  const { files, read } = JSON.parse(output);
  if (!(files > 0 && read >= files)) throw new Error(`The index was not built from nothing: ${output}`);
  bench.gate(root, ['install']);
  return { seconds, files };
}

function coldCodeGraph(bench, root) {
  installTools(CODEGRAPH);
  const shim = join(CODEGRAPH, 'node_modules', '@colbymchenry', 'codegraph', 'npm-shim.js');
  const command = ['env', ...QUIET, process.execPath, shim];
  const { seconds } = cpuOf(bench, root, [...command, 'init'], ['sh', ISOLATE]);
  const { fileCount } = JSON.parse(bench.must(root, ['sh', ISOLATE, ...command, 'status', '--json']));
  if (!(fileCount > 0)) throw new Error('CodeGraph indexed no file.');
  return { seconds, files: fileCount };
}

function printCold(rows) {
  console.log(
    '\n| Cold index | gate, CPU | CodeGraph 1.6.1, CPU | Share | Target |\n| --- | ---: | ---: | ---: | ---: |',
  );
  const cell = (built) => (built ? `${built.seconds.toFixed(1)} s for ${built.files} files` : 'not run');
  for (const { times, ours, theirs } of rows) {
    const share = theirs && ours.seconds / theirs.seconds;
    const missed = share > TARGETS.shareOfCodeGraph;
    if (missed) process.exitCode = 1;
    const cells = [
      `${times}x`,
      cell(ours),
      cell(theirs),
      share?.toFixed(2),
      `${TARGETS.shareOfCodeGraph}${missed ? ' MISSED' : ''}`,
    ];
    console.log(`| ${cells.join(' | ')} |`);
  }
}

export default function index({ repo, scales = '1,10', rounds = 30, codegraph }) {
  const bench = workbench();
  const files = repo ? tracked(bench, resolve(repo)) : generated();
  const path = fileToEdit(files);
  console.log(repo ? `The scripts of ${repo}.` : 'A generated repository. Pass a real one as --repo PATH.');
  const rival = codegraph !== 'no' && bench.run(bench.base, ['sh', ISOLATE, '--probe']).status === 0;
  if (!rival && codegraph !== 'no')
    console.log('CodeGraph is skipped: it is only run with no network, which needs unshare and ip.');

  const [edits, cold] = [[], []];
  for (const times of scales.split(',').map(Number)) {
    const all = scaled(files, times);
    const root = bench.repository(`times${times}`, all);
    const ours = coldIndex(bench, root);
    const users = new Set(
      JSON.parse(bench.gate(root, ['dependents', path, '--json'])).dependents.map((use) => use.path),
    );
    console.log(`${times}x: ${path} has ${files[path].split('\n').length} lines, and ${users.size} files use it.`);
    bench.must(root, [process.execPath, ...hookOf(root)], event(root, 'SessionStart'));
    const cases = Object.keys(EDITS).map((kind) => ({
      ...editCase(bench, root, path, kind, (n) => EDITS[kind](files[path], n)),
      name: `${kind} edit, ${countScripts(all)} files`,
      target: TARGETS.edit,
      maxMb: TARGETS.mb,
    }));
    // Once git's own index has moved, or some seconds have passed, a contract change has every file checked first.
    cases.push({
      ...editCase(bench, root, path, 'contract', (n) => EDITS.contract(files[path], n + 1000)),
      name: `the same, checking all ${countScripts(all)} files`,
      before: () => utimesSync(join(root, '.git', 'index'), new Date(), new Date()),
      target: TARGETS.edit,
      maxMb: TARGETS.mb,
    });
    edits.push(...compare(bench, cases, Number(rounds)).slice(edits.length === 0 ? 0 : 1));
    cold.push({ times, ours, theirs: rival ? coldCodeGraph(bench, root) : undefined });
    rmSync(root, { recursive: true });
  }
  console.log();
  printTimes(edits);
  printCold(cold);
}
