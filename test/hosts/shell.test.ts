import { expect, test } from 'vitest';
import { HOSTS, installed } from './hosts.ts';

test.each(Object.entries(HOSTS))('%s: a force push happens only once the person has approved it', (_, host) => {
  const app = installed({ '.gitignore': 'origin.git\n', 'a.txt': 'one\n' });
  // The remote lies inside the project, where Codex's sandbox lets the push write.
  app.sh('git init -q --bare origin.git && git remote add origin "$PWD/origin.git" && git push -q origin main');
  app.sh('git commit -q --amend -m rewritten');
  const remote = () => app.sh('git -C origin.git log -1 --format=%s main').trim();
  const push = host.shell('git push --force origin main');

  const { results } = host.session(app, [push]);
  expect(remote()).toBe('start');
  expect(results[0]).toContain('it would overwrite');

  const [hold] = app.json('pending').pending;
  expect(app.gate(['approve', hold.id, '--yes']).status).toBe(0);
  host.session(app, [push]);
  expect(remote()).toBe('rewritten');
});
