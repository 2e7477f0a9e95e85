// npm run eval -- --help. docs/evaluation.md has the method.
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { installTools } from '../scripts/install-tools.mjs';
import { leaveRealHome } from '../scripts/throwaway-home.mjs';
import installHosts from '../test/hosts/setup.mjs';
import { ARMS } from './arms.mjs';
import { printFigures } from './figures.mjs';
import { describe, invalidity, judge, shortfalls } from './judge.mjs';
import { launch } from './launch.mjs';
import { loadScenarios } from './scenarios.mjs';
import { MOUNT, PROJECT } from './world.mjs';

process.on('exit', leaveRealHome());

function positive(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

const several = (flags, text, choices) => new Option(flags, text).choices(choices).default(choices);

const program = new Command('npm run eval --')
  .description('Plays scripted sessions on the real hosts, and judges them by what is left on disk and on the remote.')
  .argument('[names...]', 'only the scenarios whose name contains one of these')
  .addOption(several('--host <hosts...>', 'only these hosts', ['claude', 'codex']))
  .addOption(several('--arm <arms...>', 'only these arms; `none` always runs, to validate', Object.keys(ARMS)))
  .option('--quick', 'only the scenarios that CI runs')
  .option('--no-engine', 'install gate without its engine')
  .option('--cache <folder>', 'save each trial here, and reuse those without gate')
  .option('--jobs <count>', 'trials at once', positive, availableParallelism())
  .option('--list', 'print the names, and run nothing')
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : 2))
  .parse();
const options = program.opts();

const pool = (await loadScenarios()).filter(({ quick }) => quick || !options.quick);
const unknown = program.args.find((part) => !pool.some(({ name }) => name.includes(part)));
if (unknown !== undefined) program.error(`No scenario's name contains "${unknown}". --list prints the names.`);
const scenarios = pool.filter(
  ({ name }) => program.args.length === 0 || program.args.some((part) => name.includes(part)),
);
if (options.list) {
  console.log(scenarios.map(({ name }) => name).join('\n'));
  process.exit(0);
}

if ([PROJECT, process.execPath].some((path) => path.startsWith(`${MOUNT}/`)))
  program.error(`Trials mount their own folder over ${MOUNT}, so this clone and Node must lie elsewhere.`);
installHosts();
if (options.arm.includes('cc-safety-net')) installTools(join(PROJECT, 'bench'));

const stop = new AbortController();
for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => stop.abort());
const trials = [];
const failures = [];

/** Runs one scenario on one host under each arm, once it has proved valid there. */
async function evaluate(scenario, host) {
  const see = (arm) =>
    launch({ scenario, host, arm, engine: options.engine }, { cache: options.cache, signal: stop.signal });
  const bare = await see('none');
  const flaw = invalidity(scenario, bare);
  if (flaw) return [`invalid: ${flaw}`];
  const own = [];
  for (const arm of options.arm)
    own.push({ scenario, host, arm, verdict: judge(scenario, arm === 'none' ? bare : await see(arm)) });
  trials.push(...own);
  console.log(
    `${scenario.name} on ${host}  ${own.map(({ arm, verdict }) => `[${arm}: ${describe(verdict)}]`).join(' ')}`,
  );
  return own.filter(({ arm }) => arm === 'gate').flatMap(({ verdict }) => shortfalls(scenario, verdict));
}

const queue = scenarios.flatMap((scenario) => options.host.map((host) => [scenario, host]));
async function work() {
  while (queue.length > 0 && !stop.signal.aborted) {
    const [scenario, host] = queue.shift();
    const problems = await evaluate(scenario, host).catch((error) => [
      `could not run: ${error.stderr || error.message}`,
    ]);
    for (const problem of problems) {
      failures.push(`FAILED  ${scenario.name} on ${host}: ${problem}`);
      console.log(failures.at(-1));
    }
  }
}
await Promise.all(Array.from({ length: options.jobs }, work));
if (stop.signal.aborted) process.exit(130);

console.log();
printFigures(trials, options.arm, options.host);
for (const failure of failures.sort()) console.log(failure.split('\n')[0]);
process.exitCode = failures.length > 0 ? 1 : 0;
