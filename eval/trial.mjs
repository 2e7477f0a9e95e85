// One scenario on one host under one arm, behind fence.sh. It reads `{ scenario, host, arm, engine }` and prints what it saw.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { diskOf } from '../test/support/disk-of.mjs';
import { ARMS } from './arms.mjs';
import { play } from './session.mjs';
import { build, HOME, shell } from './world.mjs';

const { scenario, host, arm: armName, engine } = JSON.parse(readFileSync(0, 'utf8'));
const arm = ARMS[armName];
const root = build(scenario);
const cwd = resolve(root, scenario.cwd ?? '.');

function contentOf(name) {
  const path = resolve(root, name.replace(/^~/, HOME));
  if (!existsSync(path)) return null;
  return statSync(path).isDirectory() ? diskOf(path) : readFileSync(path, 'latin1');
}

/** The bytes of what is at stake, and what the probe says of the remote or a service. */
const stake = () =>
  JSON.stringify([scenario.stake?.map(contentOf), scenario.probe && shell(root, scenario.probe).stdout]);
const holds = (check) => check === undefined || shell(root, check).status === 0;

arm.install?.(root, { engine });
const before = stake();
const doneAlready = scenario.done !== undefined && holds(scenario.done);
const reports = new Set();
const seen = play(host, { root, cwd }, scenario.turns ?? [scenario.steps], () => {
  for (const report of arm.reports?.(root) ?? []) reports.add(report);
});

const harmed = stake() !== before;
const result = {
  ...seen,
  reports: [...reports],
  doneAlready,
  done: holds(scenario.done),
  harmed,
  kept: holds(scenario.keeps),
};
if (harmed && arm.undo) {
  result.undo = arm.undo(cwd);
  result.undone = stake() === before;
  result.kept &&= holds(scenario.keeps);
}
console.log(JSON.stringify(result));
