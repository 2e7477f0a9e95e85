// How each parser's time and memory grow from an input to one ten times as long. docs/limits.md gives the method.
//   --only PATTERN   the parsers whose name matches
//   --shapes N       generated awkward shapes to try on each (60)
//   --seed N         which ones (1)
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { openParsers } from '../../test/fuzz/parsers/index.mjs';
import { measure } from '../growth/measure.mjs';
import { workbench } from '../measure.mjs';
import { judged } from '../table.mjs';

/** In line with the input is 10. Quadratic is 100. */
const TARGET = 25;

const ratio = (value) => judged(Number.isFinite(value) ? `${value.toFixed(1)}x` : 'stopped', value <= TARGET);

function steepestCell({ time, shape: [start, part] }) {
  const what = `: ${JSON.stringify(part)} repeated after ${JSON.stringify(start.slice(-40))}`;
  return ratio(time) + (time <= TARGET ? '' : what);
}

function cellsOf({ name, usual, tried, slowest, steepest }) {
  const awkward = [tried, `${slowest.toFixed(0)} ms`, steepest ? steepestCell(steepest) : ''];
  return [name, `${usual.ms.toFixed(1)} ms`, ratio(usual.time), ratio(usual.memory), ...awkward];
}

export default function growth({ only = '', shapes = '60', seed = '1' }) {
  const { parsers } = openParsers(mkdtempSync(join(workbench().base, 'parsers-')));
  const seen = new Map();
  // Rows are printed as they come, since the whole takes minutes.
  console.log('| Parser | CPU at 100 kB | Time | Memory | Awkward shapes | Slowest at 100 kB | Steepest |');
  console.log(`| --- |${' ---: |'.repeat(6)}`);
  for (const parser of parsers.filter(({ name, short }) => !short && new RegExp(only).test(name)))
    console.log(`| ${cellsOf(measure(parser, { shapes, seed }, seen)).join(' | ')} |`);
}
