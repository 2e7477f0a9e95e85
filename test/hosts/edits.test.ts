import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fixture, repo } from '../support/repo.ts';
import { EDIT_CASES, PATCH_CASES, stepFor } from './edit-cases.mjs';
import { MORE_HOSTS } from './hosts.ts';

const CALLS_PER_ANSWER = 50;

/** What each case leaves in its file, and then in the file that it moves to. Each character is one byte. */
function resultsOf(host, cases, patches) {
  const app = repo({}, { under: '/var/tmp' });
  app.write(Object.fromEntries(cases.flatMap(({ before }, index) => (before ? [[`f${index}.txt`, before]] : []))));
  const calls = cases.map((one, index) => stepFor(host, app, `f${index}.txt`, one));
  const answers = Array.from({ length: Math.ceil(calls.length / CALLS_PER_ANSWER) }, () =>
    calls.splice(0, CALLS_PER_ANSWER),
  );
  host.session(app, answers, { patches });
  const read = (name) => (app.exists(name) ? readFileSync(app.path(name), 'latin1') : null);
  return cases.map(({ name }, index) => {
    const left = [read(`f${index}.txt`), ...(app.exists(`f${index}.txt.moved`) ? [read(`f${index}.txt.moved`)] : [])];
    return `  ${JSON.stringify(patches ? `patch ${name}` : name)}: ${JSON.stringify(left)}`;
  });
}

// test/hooks/loose-edits.test.ts holds gate's predictions to these files. `--update` records them again.
test.each(Object.entries(MORE_HOSTS))('%s still writes the bytes that were recorded', async (name, host) => {
  const lines = [...resultsOf(host, EDIT_CASES, false), ...(host.patch ? resultsOf(host, PATCH_CASES, true) : [])];
  await expect(`{\n${lines.join(',\n')}\n}\n`).toMatchFileSnapshot(fixture(`${name}/edit-results.json`));
});
