import { cpSync, readdirSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Agent, agent } from '../support/agent.ts';
import { repo } from '../support/repo.ts';
import { hook, operations } from './support.ts';

const LONG_AGO = Date.now() / 1000 - 90 * 86_400;

/** How many files and folder entries each kind of hook call reads, with this many old sessions and authors. */
function readsWith(old) {
  const app = repo({ a: 'a\n' });
  const first = agent(app);
  first.write('a', 'first\n');
  const state = (name) => app.path(`.git/gate/${name}`);
  for (let index = 0; index < old; index++) {
    cpSync(state(`sessions/${first.session}`), state(`sessions/old-${index}`), { recursive: true });
    cpSync(state('authors/a.json'), state(`authors/old-${index}.json`));
  }
  // Pruning is due, and has something to weigh.
  app.write({ '.git/gate/blobs/unused': 'x' });
  for (const name of ['pruned', 'blobs/unused']) utimesSync(state(name), LONG_AGO, LONG_AGO);

  const who = new Agent(app);
  const reads = (name, fields) => operations(app, hook(who.event(name, fields)), 'reads').length;
  const whole = (call, work) => [
    reads('PreToolUse', call),
    work() && reads('PostToolUse', { ...call, tool_response: {} }),
  ];
  const counts = [
    reads('SessionStart', { source: 'startup' }),
    ...whole(who.writeCall('b', 'b\n'), () => app.write({ b: 'b\n' })),
    ...whole(who.call('Bash', { command: 'rm b' }), () => app.write({ b: null })),
    reads('Stop', { last_assistant_message: 'Done.' }),
  ];
  expect(readdirSync(state('blobs'))).not.toContain('unused');
  return counts;
}

test('no hook call reads more for 200 old sessions and authors, not even one that prunes', () => {
  const [few, many] = [readsWith(0), readsWith(200)];
  // A file that was written in the last two seconds is hashed again, so the counts can differ by a few.
  expect(many.map((count, index) => count - few[index] < 20)).toEqual(few.map(() => true));
  expect(Math.min(...few)).toBeGreaterThan(10);
});

test("a session's start adds as little to the state beside many untracked files as beside few", () => {
  const growth = (count) => {
    const app = repo().write(Object.fromEntries(Array.from({ length: count }, (_, index) => [`notes/${index}`, ''])));
    const size = () => Number.parseInt(app.sh('cat .git/gate/sessions/*/* .git/gate/blobs/* | wc -c'), 10);
    agent(app);
    const before = size();
    agent(app.write({ 'notes/0': 'changed' }));
    return size() - before;
  };
  expect(growth(1000)).toBeLessThan(growth(250) * 1.1);
});
