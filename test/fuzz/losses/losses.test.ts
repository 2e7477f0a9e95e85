// GATE_LOSS_SEEDS=7 or 1-500 picks the sequences. GATE_LOSS_BREAK=1 empties the store before each rewind.
import { symlinkSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { projectAtHome } from './home.ts';
import { names } from './oracle.ts';
import { fence } from './paths.ts';
import { generate, play } from './sequence.ts';

const { GATE_LOSS_SEEDS = '1-25', GATE_LOSS_SHARD = '0/1', GATE_LOSS_BREAK } = process.env;
if (!/^\d+(-\d+)?$/.test(GATE_LOSS_SEEDS))
  throw new Error('GATE_LOSS_SEEDS takes a seed or a range, such as 7 or 1-500.');
const [first, last = first] = GATE_LOSS_SEEDS.split('-').map(Number);
const [shard, shards] = GATE_LOSS_SHARD.split('/').map(Number);
const size = Math.ceil((last - first + 1) / shards);
const seeds = Array.from({ length: size }, (_, index) => first + shard * size + index).filter((seed) => seed <= last);

/** Most steps destroy something on purpose, so far more are held than of real commands. */
const MOST_HELD = 0.3;

describe('losses', () => {
  const played = [];

  test.for(seeds)('sequence %i is rewound, and the rewind undone', async (seed) => {
    // A sequence never yields, and vitest reports only when the test does.
    await setImmediate();
    const result = play(generate(seed), { breakStore: Boolean(GATE_LOSS_BREAK) });
    played.push(result);
    if (result.failure) expect.fail(result.failure);
  });

  test('holding the steps is no way to pass', ({ skip }) => {
    skip(played.length < 25, 'too few sequences for a share');
    const total = (key) => played.reduce((sum, result) => sum + Number(result[key]), 0);
    const [held, steps, changed] = ['held', 'steps', 'changed'].map(total);
    const tally = `${held} of ${steps} steps were held, and ${changed} of ${played.length} sequences changed a file`;
    if (process.env.GATE_LOSS_SEEDS) console.log(tally);
    expect(held / steps, tally).toBeLessThanOrEqual(MOST_HELD);
    expect(changed / played.length, tally).toBeGreaterThan(0.5);
  });
});

describe.runIf(!process.env.GATE_LOSS_SEEDS)('the loss test itself', () => {
  test('fails when the store is emptied before the rewind', () => {
    const sequence = {
      layout: 'plain',
      settings: [],
      files: [{ path: 'notes.md', state: 'untracked' }],
      steps: [{ command: 'sed -i d notes.md', paths: ['notes.md'] }],
    };
    expect(play(sequence)).toEqual({ steps: 1, held: 0, changed: true, failure: undefined });
    expect(play(sequence, { breakStore: true }).failure).toContain('not back: notes.md');
  });

  test('takes a file as reported only by its own path or a folder above it', () => {
    const texts = [
      'lost data/raw/a.txt.',
      'lost `data/`',
      'data/raw, 3 files',
      'data/raw/b.txt',
      'old/data',
      'data.db',
    ];
    expect(texts.filter((text) => names(text, 'data/raw/a.txt'))).toEqual(texts.slice(0, 3));
  });

  test('refuses a path that leads out of its folder', () => {
    const app = projectAtHome();
    symlinkSync(app.env.TMPDIR, app.path('away'));
    for (const path of ['../../../tmp/x', 'away/x']) expect(() => fence(app, path)).toThrow('leads out');
  });
});
