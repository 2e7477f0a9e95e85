// Fits `breakOdds` in gate/judge/decision/priors.ts. docs/decisions.md gives the method.
//   --rows FILE,FILE   what `npm run bench -- breakage --fit … --rows FILE` saved
import { readFileSync } from 'node:fs';

/** From the worst. A fit is never given lower odds than a milder one, however few changes had it. */
const FITS = ['broken', 'suspect', 'retyped', 'indirect', 'unmentioned', 'inferred', 'widened', 'body', 'unused'];
/** As in gate/judge/decision/priors.ts. */
const MOST_EXPOSED = 16;
const STEPS = 4000;
const RATE = 0.01;
/** The weight of the pull between neighbouring fits, which gives a rare one the odds of those around it. */
const SMOOTHING = 0.5;

const logistic = (value) => 1 / (1 + Math.exp(-value));

/** Pools neighbours that are out of order, which is the nearest falling sequence. */
function falling(values) {
  const pools = [];
  for (const value of values) {
    pools.push({ sum: value, size: 1 });
    while (pools.length > 1 && pools.at(-1).sum / pools.at(-1).size > pools.at(-2).sum / pools.at(-2).size) {
      const [first, second] = pools.splice(-2);
      pools.push({ sum: first.sum + second.sum, size: first.size + second.size });
    }
  }
  return pools.flatMap(({ sum, size }) => Array(size).fill(sum / size));
}

function fit(rows) {
  let odds = FITS.map(() => 0);
  let perDoubling = 0;
  for (let step = 0; step < STEPS; step++) {
    const slopes = odds.map((own, at) => SMOOTHING * (2 * own - (odds[at - 1] ?? own) - (odds[at + 1] ?? own)));
    let slope = 0;
    for (const row of rows) {
      const [at, doublings] = [FITS.indexOf(row.fit), Math.log2(1 + Math.min(row.exposed, MOST_EXPOSED))];
      const error = logistic(odds[at] + perDoubling * doublings) - Number(row.broke);
      slopes[at] += error;
      slope += error * doublings;
    }
    odds = falling(odds.map((own, at) => own - RATE * slopes[at]));
    perDoubling = Math.max(0, perDoubling - (RATE * slope) / 10);
  }
  return { odds, perDoubling };
}

export default function priors(options) {
  if (!options.rows) {
    console.log('Skipped: it needs the rows that the breakage suite saves, as --rows FILE.');
    return;
  }
  const all = options.rows
    .split(',')
    .flatMap((file) => JSON.parse(readFileSync(file, 'utf8')).flatMap((set) => (set.heldOut ? [] : set.rows)));
  const rows = all.filter((row) => FITS.includes(row.fit));
  const { odds, perDoubling } = fit(rows);
  console.log('| Fit | Changes | That broke a file | Log-odds |\n| --- | ---: | ---: | ---: |');
  for (const [at, name] of FITS.entries()) {
    const own = rows.filter((row) => row.fit === name);
    console.log(
      `| \`${name}\` | ${own.length} | ${own.filter(({ broke }) => broke).length} | ${odds[at].toFixed(2)} |`,
    );
  }
  console.log(`| each doubling of \`exposed\` | | | ${perDoubling.toFixed(2)} |`);
  console.log(`\n${all.length - rows.length} of ${all.length} changes were cosmetic or unknown, and are left out.`);
}
