import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { CLI } from '../support/repo.ts';

/** `gate tui` at 80x24, in a tmux server of its own. The shell stays afterwards, so that what is left can be seen. */
export function terminal(where, env = '') {
  const tmux = (...args) => {
    const run = where.run('tmux', ['-u', '-f', '/dev/null', '-S', join(where.base, 'tmux'), ...args]);
    expect(run.status, run.stderr).toBe(0);
    return run.stdout;
  };
  const command = `echo before; ${env} node '${CLI}' tui; echo "ended with $?"; cat`;
  tmux('new-session', '-d', '-x', '80', '-y', '24', '-c', where.root, command);
  onTestFinished(() => void tmux('kill-server'));
  const text = () => tmux('capture-pane', '-p');
  const shows = async (wanted) => {
    await expect.poll(text).toMatch(wanted);
    if (process.env.SHOW_SCREENS) console.log(text());
    return text();
  };
  return {
    tmux,
    shows,
    press: (...keys) => tmux('send-keys', ...keys),
    /** Waits until a hold is on the screen and the key that rejects it is no longer dim. */
    async ready(wanted) {
      await shows(wanted);
      await expect.poll(() => tmux('capture-pane', '-p', '-e')).toContain('\u001b[1mr\u001b');
    },
  };
}
