import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { runningEngine, stopEngine } from '../../hooks/engine/control.ts';
import { Agent, readReply } from './agent.ts';
import { FILES, handlers } from './installed.ts';

export async function until(isSo) {
  while (!isSo()) await sleep(5);
}

export const pidOf = (app) => runningEngine(app.path('.git/gate'));

export const processesWith = (words) =>
  readdirSync('/proc').filter((pid) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(words);
    } catch {
      return false;
    }
  });

export const enginesOf = (app) => processesWith(app.path('.git/gate/runtime/engine.cjs'));

/** Sends its events to the installed command. `env` is added to the repository's, as `GATE_ROUTE` is to choose a route. */
export class InstalledAgent extends Agent {
  env = {};
  shell = '/bin/sh';

  private launch() {
    const [{ command }] = handlers(this.repo.path(FILES[this.host]), 'PreToolUse');
    return [this.shell, ['-c', command], { cwd: this.repo.root, env: { ...this.repo.env, ...this.env } }] as const;
  }

  send(event) {
    const [shell, args, options] = this.launch();
    const input = typeof event === 'string' ? event : JSON.stringify(event);
    return readReply(this.repo.run(shell, args, { ...options, input }));
  }

  sendSoon(event) {
    const child = spawn(...this.launch());
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) child[name].on('data', (data) => (output[name] += data));
    child.stdin.end(JSON.stringify(event));
    return new Promise<ReturnType<typeof readReply>>((done) =>
      child.on('close', (status) => done(readReply({ status, ...output }))),
    );
  }

  by(route) {
    this.env = { ...this.env, GATE_ROUTE: route };
    return this;
  }
}

/** Installs gate, and begins a session, which starts the engine. */
export async function withEngine(app, host = 'claude') {
  if (!existsSync(app.path(FILES[host]))) app.gate(`install --host ${host}`);
  onTestFinished(() => void stopEngine(app.path('.git/gate')));
  const who = new InstalledAgent(app, host);
  who.start();
  await until(() => pidOf(app));
  return who;
}
