import { GCProfiler, getHeapStatistics } from 'node:v8';
import { usualText } from '../../test/fuzz/parsers/index.mjs';
import { median } from '../measure.mjs';
import { nearMisses } from './near-misses.mjs';
import { awkwardShapes, cpuMs, textOf } from './shapes.mjs';

const [USUAL, LARGE] = [10_000, 100_000];
/** Below this at the large size, a ratio is noise, and the shape is harmless whatever it is. */
const HARMLESS_MS = 30;
const MEASURED_SHAPES = 2;

let readings = 0;
/** Parsers keep the texts that they last read, so each is made new by blank space at its end. */
const fresh = (text) => text + (readings++ % 64).toString(2).replaceAll('0', ' ').replaceAll('1', '\n');
const timeOf = (parser, text) => cpuMs(() => parser.read(fresh(text)));

/** The least of a few timings, each of enough readings to outlast the clock's tick. */
function leastTime(parser, text) {
  const first = timeOf(parser, text);
  if (first > 200) return first;
  const times = Math.min(50, Math.ceil(10 / (first + 0.01)));
  const batch = () => cpuMs(() => Array.from({ length: times }, () => attempt(parser, text))) / times;
  return first > 20 ? Math.min(first, batch()) : Math.min(batch(), batch());
}

/** An awkward input may be refused. */
function attempt(parser, text) {
  try {
    parser.read(fresh(text));
  } catch {}
}

/** All that one reading takes from the heap, whether or not it was collected meanwhile. */
function allocated(parser, text) {
  const profiler = new GCProfiler();
  profiler.start();
  const before = getHeapStatistics().used_heap_size;
  parser.read(fresh(text));
  const grown = getHeapStatistics().used_heap_size - before;
  const freed = ({ beforeGC, afterGC }) => beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize;
  return profiler.stop().statistics.reduce((sum, collection) => sum + freed(collection), grown);
}

function growthOf(parser, textAt) {
  const both = () => [USUAL, LARGE].map((length) => leastTime(parser, textAt(length)));
  let [small, ms] = both();
  // The first readings also pay for compiling the parser, so a steep result is taken again.
  if (ms > 15 * small && ms < 5000) [small, ms] = both().map((again, at) => Math.min(again, [small, ms][at]));
  return { ms, time: ms / small };
}

/** `seen` is shared between parsers, which have many regular expressions in common. */
export function measure(parser, { shapes, seed }, seen) {
  const ordinary = (length) => usualText(parser, length);
  // A collection, or sweeping on another thread, can disturb a reading. These also warm the parser up for the timings.
  const [large, small] = [LARGE, USUAL]
    .map(ordinary)
    .map((text) => median(Array.from({ length: 7 }, () => allocated(parser, text))));
  const usual = growthOf(parser, ordinary);
  const all = [...awkwardShapes(parser, Number(shapes), Number(seed)), ...nearMisses(parser, seen)];
  // All are tried at the usual size, and those that are slowest there at the large one.
  const worst = all
    .map((shape) => ({ shape, ms: timeOf(parser, textOf(shape, USUAL)) }))
    .sort((a, b) => b.ms - a.ms)
    .slice(0, MEASURED_SHAPES)
    .map(({ shape }) => ({ shape, ...growthOf(parser, (length) => textOf(shape, length)) }));
  return {
    name: parser.name,
    usual: { ...usual, memory: large / small },
    tried: all.length,
    slowest: Math.max(...worst.map(({ ms }) => ms)),
    steepest: worst.filter(({ ms }) => ms > HARMLESS_MS).sort((a, b) => b.time - a.time)[0],
  };
}
