import { expect, test } from 'vitest';
import { tally } from '../../../../math/calibration.ts';

const forecasts = (rows, chance, events) =>
  Array.from({ length: rows }, (_, at) => ({ chance, happened: at < events }));

test.each([
  [1, 0.01, 1, 'unknown'],
  [40, 0.02, 0, 'unknown'],
  [100, 0.02, 5, 'unknown'],
  [100, 0.01, 6, 'low'],
  [10, 0.9, 1, 'high'],
  [200, 0.1, 8, 'high'],
  [200, 0.1, 26, 'right'],
  [200, 0.1, 30, 'low'],
])('%i rows with a chance of %f and %i events: the chances are %s', (rows, chance, happened, chances) => {
  expect(tally(forecasts(rows, chance, happened))).toEqual({
    rows,
    expected: expect.closeTo(rows * chance),
    happened,
    chances,
  });
});
