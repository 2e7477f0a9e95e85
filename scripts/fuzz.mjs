// npm run fuzz -- [--seed N] [--times N] [name]. The properties and the loss test, with many more cases than `npm test` gives them.
import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Command, InvalidArgumentError } from 'commander';

function whole(text) {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1 to 999999999.');
  return Number(text);
}

const command = new Command('npm run fuzz --')
  .argument('[name]', 'only the properties whose name matches this regular expression, or "losses" for the loss test')
  .option('--seed <number>', 'repeat an earlier run (default: a fresh one)', whole)
  .option(
    '--times <number>',
    'how many times the cases of `npm test`, and how many hundreds of loss sequences',
    whole,
    20,
  )
  .parse();
const { seed = randomInt(1, 1e9), times } = command.opts();
const again = `npm run fuzz -- --seed ${seed} --times ${times}`;
console.log(`Seed ${seed}`);

const root = fileURLToPath(new URL('..', import.meta.url));
const [name] = command.args;
const vitest = (args, env) =>
  spawnSync(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...args], {
    cwd: root,
    stdio: 'inherit',
    env: { ...process.env, ...env },
  }).status === 0;

const properties = () =>
  vitest(['test/fuzz/properties', '--testTimeout=0', ...(name ? ['--testNamePattern', name] : [])], {
    GATE_FUZZ_SEED: seed,
    GATE_FUZZ_TIMES: times,
  });
const losses = () =>
  vitest(['--config', 'test/fuzz/losses/vitest.config.mjs', '--reporter=dot'], {
    GATE_LOSS_SEEDS: process.env.GATE_LOSS_SEEDS ?? `${seed}-${seed + 100 * times - 1}`,
  });

const parts = name === undefined ? [properties, losses] : [name === 'losses' ? losses : properties];
if (parts.map((part) => part()).includes(false)) {
  console.error(`To see this again: ${again}`);
  process.exitCode = 1;
}
