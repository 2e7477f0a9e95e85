// Plays the person at a host's interactive screen, in tmux.
//
// Each of the job's `person` steps waits until the screen matches `see`. It then runs the shell text `run`, types the prompt
// `say`, or presses `keys`.
import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';

/** Starts a command, and returns the screens that the person saw and the output of what they ran. */
export async function playPerson(job, command, env) {
  const run = async (program, ...args) => (await promisify(execFile)(program, args, { cwd: job.cwd, env })).stdout;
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

  await tmux('new-session', '-d', '-x', '120', '-y', '120', ...command);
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
  return { exitCode: 0, screens, outputs };
}
