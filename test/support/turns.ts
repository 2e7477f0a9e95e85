import { appendFileSync } from 'node:fs';
import { CLI } from './repo.ts';

/** Lines "name 1" to "name N", with some replaced. */
export const numbered = (name, amount, replaced = {}) =>
  Array.from({ length: amount }, (_, index) => `${replaced[index + 1] ?? `${name} ${index + 1}`}\n`).join('');

/** Plays one turn: the prompt goes into the transcript, `work` is done, and the agent stops. */
export function playTurn(who, prompt, work) {
  const line = { type: 'user', sessionId: who.session, cwd: who.cwd, promptId: `turn-${who.turn}` };
  appendFileSync(who.transcript, `${JSON.stringify({ ...line, message: { content: prompt } })}\n`);
  work();
  const { turn } = who;
  who.stop();
  who.turn = turn + 1;
}

/** Gives `gate diff` to `git apply -R`, as a person would. */
export function applyInReverse(app, flags = []) {
  const { stdout } = app.run(process.execPath, [CLI, 'diff', ...flags], { encoding: 'buffer' });
  return app.run('git', ['apply', '-R', '--allow-empty'], { input: stdout });
}
