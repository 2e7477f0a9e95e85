// How each parser's time and memory grow from an input to one ten times as long. docs/limits.md gives the method.
//   --only PATTERN   the parsers whose name matches
//   --shapes N       generated awkward shapes to try on each (60)
//   --seed N         which ones (1)
import { join } from 'node:path';
import { PROJECT, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

/** In line with the input is 10. Quadratic is 100. */
const TARGET = 25;

export default function growth({ only = '', shapes = '60', seed = '1' }) {
  const bench = workbench();
  const script = join(PROJECT, 'bench', 'growth', 'measure.mjs');
  // The young generation is made large enough to hold all that one reading allocates, which is how memory is measured.
  const flags = ['--expose-gc', '--min-semi-space-size=512', '--max-semi-space-size=512', '--single-threaded'];
  const rows = JSON.parse(bench.must(bench.base, [process.execPath, ...flags, script, only, shapes, seed]));
  const ratio = (value) =>
    judged(value === null ? 'stopped' : `${value.toFixed(1)}x`, value !== null && value <= TARGET);
  table(
    ['Parser', 'CPU at 100 kB', 'Time', 'Memory', 'Awkward shapes', 'Slowest at 100 kB', 'Steepest'],
    rows.map(({ name, usual, tried, slowest, steepest }) => [
      name,
      `${usual.ms?.toFixed(1)} ms`,
      ratio(usual.time),
      ratio(usual.memory),
      tried,
      `${slowest?.toFixed(0)} ms`,
      steepest ? ratio(steepest.time) : '',
    ]),
  );
  for (const { name, steepest } of rows)
    if (steepest && !(steepest.time !== null && steepest.time <= TARGET))
      console.log(
        `${name}: ${JSON.stringify(steepest.shape[1])} repeated after ${JSON.stringify(steepest.shape[0].slice(-40))}`,
      );
}
