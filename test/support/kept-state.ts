import { cpSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { fixture, folder, readFixture } from './repo.ts';

/** The repository that a fixture's state folder was written in, somewhere else, a minute later. */
export function reopen(name) {
  const { committed, changed, date, head, written } = readFixture(`${name}/repository.json`);
  const app = folder(committed);
  app.sh(`git init -q && git add -A && GIT_AUTHOR_DATE=${date} GIT_COMMITTER_DATE=${date} git commit -qm start`);
  expect(app.sh('git rev-parse HEAD').trim()).toBe(head);
  app.write(changed).sh('chmod -R u=rwX,go=rX .');
  cpSync(fixture(`${name}/gate`), app.path('.git/gate'), { recursive: true });
  app.env.NODE_OPTIONS = `-r ${JSON.stringify(fileURLToPath(new URL('clock.cjs', import.meta.url)))}`;
  app.env.CLOCK_BACK_MS = String(Date.now() - Date.parse(written) - 60_000);
  return app;
}
