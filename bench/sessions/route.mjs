import { spawnSync } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { runResident } from '../../test/support/resident.mjs';
import { sleep } from '../calls/session.mjs';
import { event as eventIn } from '../measure.mjs';

/** Sends events to the engine of an install for every repository, which leaves nothing in a session's own. */
function engineRoute(bench) {
  const folder = JSON.parse(bench.gate(bench.base, ['install', '--user', '--json'])).state;
  const offer = (host, cwd, env, input) =>
    spawnSync('/bin/sh', ['-c', `hook="$0/runtime/hook.cjs"; . "$0/runtime/hook.sh"`, folder, '--host', host], {
      cwd,
      env: { ...bench.env, ...env },
      input,
      encoding: 'utf8',
    });
  function send(host, root, env, event) {
    while (!existsSync(join(folder, 'engine/socket'))) {
      offer(host, bench.base, {}, eventIn(bench.base, 'Notification'));
      sleep(100);
    }
    return offer(host, root, { ...env, GATE_ROUTE: 'engine' }, JSON.stringify(event));
  }
  return (...call) => {
    const reply = send(...call);
    if (reply.status !== 1) return reply;
    // An engine that the compiler has made too large turns calls away while it ends.
    sleep(1000);
    console.log(
      `The engine ${existsSync(join(folder, 'engine/socket')) ? 'turned a call away' : 'made way for another'}.`,
    );
    return send(...call);
  };
}

/**
 * How events reach the hook, and arguments the CLI: a copy of the build in `dist`, started afresh for each in one process. With
 * the route `engine`, events go there instead.
 */
export function openRoute(bench, dist, route) {
  const copy = join(bench.base, 'dist');
  cpSync(dist, copy, { recursive: true });
  const run = (file, args, cwd, env, input) =>
    runResident(join(copy, file), args, { cwd, env: { ...bench.env, ...env }, input });
  const hook = (host, root, env, event) => run('launcher.cjs', ['--host', host], root, env, JSON.stringify(event));
  return {
    hook: route === 'engine' ? engineRoute(bench) : hook,
    cli: (root, env, args) => run('cli.cjs', args, root, env),
  };
}
