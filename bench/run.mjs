// npm run bench -- [suite...] [--name value...]. With no suite it runs them all. Each says which options it reads.
import { readdirSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { leaveRealHome, toolsHome } from '../scripts/throwaway-home.mjs';

process.on('exit', leaveRealHome());
process.env.RUSTUP_HOME ??= join(toolsHome(), '.rustup');

const SUITES = readdirSync(new URL('suites', import.meta.url)).map((file) => file.replace(/\.mjs$/, ''));

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => arg.startsWith('--'));
const named = firstOption === -1 ? args : args.slice(0, firstOption);
const options = {};
for (let index = named.length; index < args.length; index += 2)
  options[args[index].replace(/^--/, '')] = args[index + 1];

const unknown = named.find((suite) => !SUITES.includes(suite));
if (unknown) {
  console.error(`There is no suite "${unknown}". The suites are: ${SUITES.join(', ')}.`);
  process.exit(2);
}
console.log(`Node ${process.version}, ${process.platform} ${process.arch}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const suite of named.length > 0 ? named : SUITES) {
  console.log(`\n## ${suite}\n`);
  await (await import(`./suites/${suite}.mjs`)).default(options);
}
