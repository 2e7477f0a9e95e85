// The process that the growth suite starts, in a throwaway folder. It prints one row for each parser, as JSON.
import { mkdtempSync } from 'node:fs';
import { resolve } from 'node:path';
import { openParsers, usualText } from '../../test/fuzz/parsers/index.mjs';
import { nearMisses } from './near-misses.mjs';
import { awkwardShapes, cpuMs, textOf } from './shapes.mjs';

const [USUAL, LARGE] = [10_000, 100_000];
/** Below this at the large size, a ratio is noise, and the shape is harmless whatever it is. */
const HARMLESS_MS = 30;
const MEASURED_SHAPES = 3;

const [only, shapes, seed] = process.argv.slice(2);
let readings = 0;
/** Parsers keep the texts that they last read, so each is made new by blank space at its end. */
const fresh = (text) => text + (readings++ % 64).toString(2).replaceAll('0', ' ').replaceAll('1', '\n');
const timeOf = (parser, text) => cpuMs(() => parser.read(fresh(text)));

/** The least of a few timings, each of enough readings to outlast the clock's tick. */
function leastTime(parser, text) {
  const first = timeOf(parser, text);
  if (first > 2000) return first;
  const times = Math.min(50, Math.ceil(10 / (first + 0.01)));
  const batch = () => cpuMs(() => Array.from({ length: times }, () => attempt(parser, text))) / times;
  return Math.min(batch(), batch());
}

/** An awkward input may be refused. */
function attempt(parser, text) {
  try {
    parser.read(fresh(text));
  } catch {}
}

function allocated(parser, text) {
  const used = () => process.memoryUsage().heapUsed + process.memoryUsage().arrayBuffers;
  globalThis.gc({ type: 'minor' });
  const before = used();
  parser.read(fresh(text));
  return used() - before;
}

function growthOf(parser, textAt) {
  const [ms, small] = [LARGE, USUAL].map((length) => leastTime(parser, textAt(length)));
  return { ms, time: ms / small };
}

function measure(parser, seen) {
  const ordinary = (length) => usualText(parser, length);
  const usual = growthOf(parser, ordinary);
  const [large, small] = [LARGE, USUAL].map((length) => allocated(parser, ordinary(length)));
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

const seen = new Map();
const { parsers } = openParsers(resolve(mkdtempSync('parsers-')));
console.log(JSON.stringify(parsers.filter(({ name }) => new RegExp(only).test(name)).map((one) => measure(one, seen))));
