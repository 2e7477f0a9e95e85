import { copyFileSync, mkdirSync, readdirSync, readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Agent } from '../../../support/agent.ts';
import { HOOK, repo } from '../../../support/repo.ts';

/** A copy of the hook alone, which has run a forbidden write until its cache stopped changing. */
function warmed(edit = (code) => code) {
  const app = repo({ 'bounds.json': { forbidden_areas: ['infra/'] } });
  const dir = join(app.base, 'runtime');
  mkdirSync(dir);
  const who = Object.assign(new Agent(app), { hookFile: join(dir, 'hook.cjs') });
  writeFileSync(who.hookFile, edit(readFileSync(HOOK, 'utf8')));
  const answer = () => who.write('infra/x', 'x\n').reason;
  const [reason] = [answer(), answer(), answer()];
  expect(readdirSync(dir)).toEqual(['hook.cjs', 'hook.cjs.cache']);
  return { hook: who.hookFile, cache: join(dir, 'hook.cjs.cache'), answer, reason };
}

const reworded = (code) => code.replace('is in the forbidden area', 'IS IN THE FORBIDDEN AREA');
const zeroed = (share) => (cache) => {
  const bytes = readFileSync(cache);
  const at = Math.floor((bytes.length - 4096) * share);
  writeFileSync(cache, bytes.fill(0, at, at + 4096));
};

test('a sound cache is left as it is', () => {
  const { cache, answer, reason } = warmed();
  const { ino, mtimeMs } = statSync(cache);
  expect(answer()).toBe(reason);
  expect(statSync(cache)).toMatchObject({ ino, mtimeMs });
});

test('a cache that is damaged, or made for other source of the same length, is ignored and replaced', () => {
  const { cache, answer, reason } = warmed();
  const harms = [
    ...[0, 0.1, 0.5, 0.99].map(zeroed),
    () => truncateSync(cache, 5000),
    () => truncateSync(cache, 0),
    () => copyFileSync(warmed(reworded).cache, cache),
  ];
  for (const harm of harms) {
    harm(cache);
    const damaged = readFileSync(cache);
    expect(answer()).toBe(reason);
    expect(readFileSync(cache).equals(damaged)).toBe(false);
    expect(answer()).toBe(reason);
  }
});

test('the hook runs the code that is in its file, even after an edit that keeps its length', () => {
  const { hook, answer } = warmed();
  writeFileSync(hook, reworded(readFileSync(hook, 'utf8')));
  expect(answer()).toContain('IS IN THE FORBIDDEN AREA');
});
