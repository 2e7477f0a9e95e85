// Oracles that are small programs on a compiler's own API. Each prints every declaration and use as a line of tab-separated fields.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HERE = fileURLToPath(new URL('.', import.meta.url));
const run = (program, args, options) =>
  execFileSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, ...options });

function oracleOf(tool, output) {
  const [symbols, users, seen] = [[], new Map(), []];
  for (const [what, path, name, user, line] of output.split('\n').map((row) => row.split('\t'))) {
    const key = `${path}#${name}`;
    if (what === 'file') seen.push(path);
    if (what === 'declares') symbols.push({ path, name });
    if (what === 'uses') users.set(key, (users.get(key) ?? []).concat({ path: user, line: Number(line) }));
  }
  return { tool, seen, symbols, usersOf: ({ path, name }) => users.get(`${path}#${name}`) ?? [] };
}

export function goOracle({ root, files, scratch }) {
  const env = { ...process.env, GOCACHE: join(scratch, 'go'), GOTOOLCHAIN: 'local', GOPROXY: 'off', CGO_ENABLED: '0' };
  const output = run('go', ['run', join(HERE, 'uses.go'), root], { cwd: scratch, env, input: files.join('\n') });
  return oracleOf(`go/types ${run('go', ['env', 'GOVERSION'], { env }).trim()}`, output);
}

export function javaOracle({ root, files }) {
  const input = files.filter((path) => !path.endsWith('module-info.java')).join('\n');
  return oracleOf(run('javac', ['--version']).trim(), run('java', [join(HERE, 'Uses.java')], { cwd: root, input }));
}
