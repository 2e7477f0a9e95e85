// Plays the person at Claude Code's interactive screen, in tmux, and prints what they saw.
//
// Each of the job's `person` steps waits until the screen matches `see`. It then runs the shell text `run`, types the prompt
// `say`, or presses `keys`.
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { readJob } from '../runner.mjs';
import { BINARY, DUMMY_KEY, environmentFor } from './host.mjs';
import { startMock } from './mock.mjs';

const job = readJob();
const mock = await startMock(job);
const run = async (program, ...args) =>
  (await promisify(execFile)(program, args, { cwd: job.cwd, env: environmentFor(mock) })).stdout;
const tmux = (...args) => run('tmux', '-u', '-f', '/dev/null', '-S', join(process.env.TMPDIR, 'tmux'), ...args);

/** Waits for a screen that matches and has stopped changing: a dialog ignores keys while it is new. */
async function see(pattern) {
  let screen = '';
  for (const began = Date.now(); Date.now() - began < 90_000; await setTimeout(500)) {
    const earlier = screen;
    screen = await tmux('capture-pane', '-p');
    if ([earlier, screen].every((text) => new RegExp(pattern, 's').test(text))) return screen;
  }
  throw new Error(`the screen never showed ${pattern}:\n${screen.trimEnd()}`);
}

mkdirSync(process.env.CLAUDE_CONFIG_DIR, { recursive: true });
writeFileSync(
  join(process.env.CLAUDE_CONFIG_DIR, '.claude.json'),
  JSON.stringify({
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [job.root]: { hasTrustDialogAccepted: true } },
  }),
);
await tmux('new-session', '-d', '-x', '120', '-y', '120', BINARY, ...job.args);

const screens = [];
const outputs = [];
for (const step of job.person) {
  screens.push(await see(step.see));
  if (step.run) outputs.push(await run('bash', '-ec', step.run));
  if (step.say) {
    await tmux('send-keys', '-l', step.say);
    await see(step.say);
  }
  for (const key of step.say ? ['Enter'] : (step.keys ?? [])) await tmux('send-keys', key);
}
await tmux('kill-server');
mock.close();
console.log(JSON.stringify({ exitCode: 0, screens, outputs }));
