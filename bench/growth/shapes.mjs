import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { samplesOf, tokensOf } from '../../test/fuzz/parsers/index.mjs';

const PATIENCE_MS = 60_000;
const [call, context] = [new Script('action()'), createContext()];

/** The CPU time of an action, whether it returns or throws. Infinity if it had to be stopped. */
export function cpuMs(action) {
  const start = process.cpuUsage();
  context.action = action;
  try {
    call.runInContext(context, { timeout: PATIENCE_MS });
  } catch (error) {
    if (error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return Number.POSITIVE_INFINITY;
  }
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** A shape is a text with one part that can be repeated: [start, part, end], or [start, open, middle, close, end]. */
export function textOf([start, open, middle, close = '', end = ''], length) {
  const times = Math.ceil(length / (open.length + close.length));
  return start + open.repeat(times) + middle + close.repeat(times) + end;
}

/** One long line, blank space and many short lines. */
export const FILLERS = ['a', '1', ' ', '\n', '\r', 'a\n', ' \n', 'a ', 'a/', 'a.'];

/**
 * Awkward inputs for a parser. A few tokens of a valid input are repeated where they stand, and the rest is kept or spoilt.
 * That takes a regular expression as far as its repetition and then fails it, which is where one backtracks.
 */
export function awkwardShapes(parser, most, seed) {
  const samples = samplesOf(parser).map(tokensOf);
  const part = fc.oneof(
    { arbitrary: fc.constantFrom(1, 1, 2, 2, 3, 4, 6), weight: 3 },
    { arbitrary: fc.constantFrom(...FILLERS), weight: 1 },
  );
  const choices = fc.noBias(fc.tuple(fc.nat(samples.length - 1), fc.nat(), part, fc.nat(2)));
  const shapes = fc.sample(choices, { numRuns: most, seed }).map(([sample, place, what, ending]) => {
    const tokens = samples[sample];
    const at = place % tokens.length;
    const repeated = typeof what === 'string' ? what : tokens.slice(at, at + what).join('');
    const rest = tokens.slice(at).join('');
    return [tokens.slice(0, at).join(''), repeated, [rest, `!${rest}`, '!'][ending]];
  });
  return parser.nest ? [parser.nest, ...shapes] : shapes;
}
