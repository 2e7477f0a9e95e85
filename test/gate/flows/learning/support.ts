import { mkdirSync, writeFileSync } from 'node:fs';
import { seal } from '../../../../gate/base/state/seal.ts';
import { priorOf } from '../../../../gate/judge/decision/chances.ts';
import { seeded } from '../../../support/disk.ts';

export const TSCONFIG = { compilerOptions: { strict: true, lib: ['es5'], module: 'preserve', types: [] } };

const FITS = ['body', 'inferred', 'indirect', 'indirect', 'retyped', 'retyped', 'broken'];

export const file = (path, fit, more = {}) => ({
  path,
  operation: 'modify',
  kind: /body|inferred/.test(fit) ? 'behavioural' : 'contract',
  criticality: 'C2',
  fit,
  exposed: 1,
  ...more,
});

/** Rows in which `src/hot` breaks at 12 times the priors' odds, and `src/calm` at a sixth. */
export function rows(amount, seed = 1, first = 0) {
  const { next, pick } = seeded(seed);
  return Array.from({ length: amount }, (_, index) => {
    const [area, factor] = pick([
      ['hot', 12],
      ['calm', 1 / 6],
    ]);
    const changed = file(`src/${area}/a.ts`, pick(FITS));
    const prior = priorOf('dependency_break', changed);
    const happened = next() < (factor * prior) / (factor * prior + 1 - prior);
    return { at: 1000 + first + index, files: [changed], happened };
  });
}

export function shuffled(given, seed) {
  const { next } = seeded(seed);
  const order = given.map(({ happened }) => [next(), happened]).sort(([a], [b]) => a - b);
  return given.map((row, index) => ({ ...row, happened: order[index][1] }));
}

/** Stores rows as `gate learn --history` would have. */
export function withHistory(app, given) {
  const line = ({ at, files, happened }) =>
    seal({ v: 1, id: `${at}`, commit: '', at, file: files[0], broke: happened });
  mkdirSync(app.path('.git/gate'), { recursive: true });
  writeFileSync(app.path('.git/gate/history.jsonl'), `${given.map(line).join('\n')}\n`);
  return app;
}

export const trialOf = (result, target = 'dependency_break') => result.targets.find((one) => one.target === target);

export const request = (files, more = {}) =>
  JSON.stringify({ files: Object.entries(files).map(([path, content]) => ({ path, content })), ...more });
