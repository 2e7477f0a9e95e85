import { describe, expect, test } from 'vitest';
import { fitRows, MOST_FACTS } from '../../../../gate/flows/learning/fit.ts';
import { tryRates } from '../../../../gate/flows/learning/trial.ts';
import { priorOf } from '../../../../gate/judge/decision/chances.ts';
import { chanceOf, estimate } from '../../../../gate/judge/decision/estimate.ts';
import { bins, brier, logLoss, ranking } from '../../../../math/calibration.ts';
import { logistic } from '../../../../math/logistic.ts';
import { fitShifts } from '../../../../math/shrink.ts';
import { termsOf } from '../../../../math/terms.ts';
import { readFixture } from '../../../support/repo.ts';
import { file, rows, shuffled } from './support.ts';

const BREAK = 'dependency_break';
const refusalOf = (given, target = BREAK) => tryRates(target, given, fitRows(target, given)).refusal;
const shiftOf = (given, scope) => fitRows(BREAK, given).facts.find((fact) => fact.scope === scope).shift;
const alike = (labels, changed = file('src/a.ts', 'retyped'), first = 0) =>
  [...labels].map((label, index) => ({ at: first + index, files: [changed], happened: label === 'x' }));

describe('the formulas', () => {
  const forecasts = [
    [0.1, false],
    [0.4, false],
    [0.4, true],
    [0.8, true],
  ].map(([chance, happened]) => ({ chance, happened }));

  test('give the figures worked out on paper', () => {
    expect(brier(forecasts)).toBeCloseTo((0.01 + 0.16 + 0.36 + 0.04) / 4, 12);
    expect(logLoss(forecasts)).toBeCloseTo(-Math.log(0.9 * 0.6 * 0.4 * 0.8) / 4, 12);
    // U is 3.5 of 4 pairs, and its variance with one tie of two is 4/12 * (5 - 6/12).
    expect(ranking(forecasts)).toEqual({ auc: 0.875, z: expect.closeTo(1.5 / Math.sqrt(1.5), 12) });
    expect(bins(forecasts).map(Object.values)).toEqual([
      [0.1, 0.25, 1, 0.1, 0],
      [0.25, 0.5, 2, 0.4, 0.5],
      [0.75, 1, 1, 0.8, 1],
    ]);
    expect(ranking(forecasts.slice(0, 2))).toBeNull();
  });

  test('a shift settles where the evidence balances the pull to the prior', () => {
    const seen = [...'xxxxxxxx..'].map((label) => ({ prior: 0.5, scopes: ['a'], happened: label === 'x', weight: 1 }));
    const shift = fitShifts(seen, 0.5).get('a');
    expect(8 - 10 * logistic(shift)).toBeCloseTo(shift / 0.5 ** 2, 5);
  });

  test('the terms add up to the reference scores', () => {
    const vectors = readFixture('score-vectors.json').vectors;
    expect(vectors.length).toBeGreaterThan(5);
    for (const { input, expected } of vectors) {
      const { events, gain, review_cost, margin } = termsOf(input);
      const loss = events.reduce((total, event) => total + event.loss, 0);
      expect([loss, gain - loss - review_cost - margin]).toEqual([
        expect.closeTo(expected.expected_loss, 9),
        expect.closeTo(expected.rau, 9),
      ]);
    }
  });
});

describe('the fit', () => {
  test('moves further with more evidence, and follows the recent rows', () => {
    const [few, many] = [4, 200].map((amount) => shiftOf(alike('x'.repeat(amount)), 'repository'));
    expect(few).toBeGreaterThan(0);
    expect(many).toBeGreaterThan(3 * few);
    const [x, calm, heldOut] = ['x'.repeat(140), '.'.repeat(140), '.'.repeat(120)];
    expect(shiftOf(alike(calm + x + heldOut), 'repository')).toBeGreaterThan(
      shiftOf(alike(x + calm + heldOut), 'repository') + 0.2,
    );
  });

  test('is the same whatever the held-out rows say, and keeps a commit on one side', () => {
    const given = rows(200).map((row, index) => ({ ...row, at: Math.floor(index / 6) }));
    const fitted = fitRows(BREAK, given);
    const flipped = given.map((row) => (row.at > fitted.through ? { ...row, happened: !row.happened } : row));
    expect(fitRows(BREAK, flipped)).toEqual(fitted);
    expect([fitted.facts[0].rows, tryRates(BREAK, given, fitted).held_out]).toEqual([138, 62]);
  });

  test('is tried only on rows that the promoted facts never saw either', () => {
    const promoted = fitRows(BREAK, rows(200, 1, 1000));
    const longer = [...rows(400, 2), ...rows(200, 1, 1000)];
    expect(tryRates(BREAK, longer, fitRows(BREAK, longer), promoted).held_out).toBe(60);
  });

  test('keeps a bounded number of facts', () => {
    const given = rows(900).map((row, index) => ({ ...row, files: [file(`src/p${index % 300}/a.ts`, 'retyped')] }));
    expect(fitRows(BREAK, given).facts).toHaveLength(MOST_FACTS);
  });
});

describe('promotion', () => {
  test('is allowed where the rows show something, from 100 rows on', () => {
    expect(refusalOf(rows(400))).toBeNull();
    expect(refusalOf(rows(99))).toBe('it has 99 rows, and needs 100');
    expect(refusalOf(rows(100)) ?? '').not.toContain('needs');
  });

  test.each([120, 400])('is refused on each of 300 shuffles of %i rows', (amount) => {
    const given = rows(amount);
    const trials = Array.from({ length: 300 }, (_, seed) => shuffled(given, seed + 1)).map((noise) =>
      tryRates(BREAK, noise, fitRows(BREAK, noise)),
    );
    expect(trials.filter(({ refusal }) => refusal === null)).toEqual([]);
    // Beating the priors is not what stops them.
    const better = ({ priors, shadow }) => shadow.brier < priors.brier && shadow.log_loss < priors.log_loss;
    expect(trials.filter(better).length).toBeGreaterThan(150);
  });

  test('is refused on 99 in 100 shuffles or more where the priors are all alike', () => {
    const given = rows(300).map((row, index) => ({ ...row, files: [file(`src/p${index % 5}/a.ts`, 'body')] }));
    const refusals = Array.from({ length: 300 }, (_, seed) => refusalOf(shuffled(given, seed + 1), 'test_regression'));
    expect(refusals.filter((refusal) => refusal === null).length).toBeLessThanOrEqual(3);
  });

  test('is refused for more missed breaks, though the scores are better', () => {
    const alarms = file('src/a.ts', 'broken');
    const given = alike('....x'.repeat(40), alarms);
    expect(refusalOf(given)).toBe('it misses 12 held-out events, against 0 for the priors');
  });

  test('is refused when the later rows go the other way', () => {
    expect(refusalOf(alike('x.'.repeat(70) + '.'.repeat(60)))).toMatch(/Brier score .* no better than .* the priors/);
  });
});

test('a fact lowers no chance at C3, and none that the compiler settled, and cannot hide the riskier file', () => {
  const chance = (files, shift, scope = 'repository') => chanceOf(estimate(BREAK, files, [{ scope, shift }]));
  const [plain, critical] = [{}, { criticality: 'C3' }].map((more) => file('src/a.ts', 'broken', more));
  const checked = file('src/a.ts', 'broken', { compiler: { verdict: 'broken' } });
  const prior = priorOf(BREAK, plain);
  expect([critical, checked].map((one) => chance([one], -3))).toEqual([prior, prior]);
  expect(chance([plain], -3)).toBeLessThan(prior);
  expect(chance([critical], 1)).toBeGreaterThan(prior);
  const hot = file('src/hot/a.ts', 'retyped');
  expect(chance([plain, hot], 6, 'area:src/hot')).toBe(chance([hot], 6, 'area:src/hot'));
});
