// npm run fuzz -- [--seed N] [--times N] [name]. The properties of test/fuzz, with many more cases than `npm test` gives them.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';

function whole(text) {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999999.');
  return Number(text);
}

const command = new Command('npm run fuzz --')
  .argument('[name]', 'only the properties whose name matches this regular expression')
  .option('--seed <number>', 'repeat an earlier run (default: a fresh one)', whole)
  .option('--times <number>', 'how many times the cases of `npm test`', whole, 20)
  .parse();
const { seed = randomInt(1, 1e9), times } = command.opts();
const again = `npm run fuzz -- --seed ${seed} --times ${times}`;
console.log(`Seed ${seed}`);

const root = fileURLToPath(new URL('..', import.meta.url));
const only = command.args.flatMap((name) => ['--testNamePattern', name]);
const { status } = spawnSync(
  process.execPath,
  ['node_modules/vitest/vitest.mjs', 'run', 'test/fuzz/properties', '--testTimeout=0', ...only],
  { cwd: root, stdio: 'inherit', env: { ...process.env, GATE_FUZZ_SEED: seed, GATE_FUZZ_TIMES: times } },
);
if (status !== 0) console.error(`To see this again: ${again}`);
process.exit(status ?? 1);
