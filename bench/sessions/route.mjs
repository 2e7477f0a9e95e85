import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runResident } from '../../test/support/resident.mjs';

/** How events reach the hook, and arguments the CLI: a copy of the build in `dist`, run again and again in one process. */
export function openRoute(bench, dist) {
  const copy = join(bench.base, 'dist');
  cpSync(dist, copy, { recursive: true });
  // Unlike `require`, the hook's loader lets the process keep the compiled code.
  writeFileSync(join(copy, 'cached-cli.cjs'), "require('../source.cjs').runCached(require.resolve('./cli.cjs'));");
  const run = (file, args, cwd, env, input) =>
    runResident(join(copy, file), args, { cwd, env: { ...bench.env, ...env }, input });
  return {
    hook: (host, root, env, event) => run('launcher.cjs', ['--host', host], root, env, JSON.stringify(event)),
    cli: (root, env, args) => run('cached-cli.cjs', args, root, env),
  };
}
