import { samplesOf, tokensOf } from '../../test/fuzz/parsers/index.mjs';
import { cpuMs, FILLERS, textOf } from './shapes.mjs';

const PROBE_LENGTH = 2000;
/** One pass over a probe takes a hundredth of this. */
const SUSPECT_MS = 0.7;

/** Each regular expression that a parser runs on its samples, with a text that it was given: one that it matched, if any. */
function expressionsOf(parser) {
  const found = new Map();
  const { exec } = RegExp.prototype;
  for (const sample of samplesOf(parser)) {
    // `test`, `replace`, `split` and the rest all call `exec` once it has been replaced.
    RegExp.prototype.exec = function (subject) {
      const match = exec.call(this, subject);
      const rank = (sample.includes(subject) ? 1 : 0) + (match?.[0] ? 2 : 0);
      if (rank > (found.get(this.source)?.rank ?? -1))
        found.set(this.source, { expression: this, sample, subject: `${subject}`, match, rank });
      return match;
    };
    cpuMs(() => parser.read(sample));
    RegExp.prototype.exec = exec;
  }
  return [...found.values()];
}

/** Starts and repeated parts to try on an expression, from what it matched and from what its source spells. */
function* candidates({ expression, subject, match }) {
  const spelt = expression.source.replace(/\\[a-z]|\(\?<?[:=!]|\{[\d,]+\}/gi, '|').replaceAll('\\', '');
  const words = [...new Set(spelt.match(/[a-z]{2,}|[^\w|]/gi))].slice(0, 24);
  const tokens = tokensOf(match?.[0] ?? '').slice(0, 16);
  const lead = subject.slice(0, match?.index ?? 0);
  for (let at = 0; at <= tokens.length; at++) {
    const runs = [1, 2, 3].map((length) => tokens.slice(at, at + length).join(''));
    const own = [tokens.slice(0, at).join(''), ...runs, ...(at === 0 ? words : [])];
    for (const part of new Set([...FILLERS, ...own, '\\"', "\\'", ' -']))
      if (part) yield [lead + tokens.slice(0, at).join(''), part];
  }
  for (const word of words) yield* [[lead, `${word} `], ...[' ', 'a', '1'].map((part) => [`${lead + word} `, part])];
}

/** The text on which one expression, by itself, is slowest. Null if it is quick on all. */
function worstFor(entry) {
  const { source, flags } = entry.expression;
  const expression = new RegExp(source, flags.replace('y', ''));
  let [worst, longest, trying] = [null, SUSPECT_MS, null];
  const timed = (text) => {
    const start = performance.now();
    text.replace(expression, '');
    return performance.now() - start;
  };
  cpuMs(() => {
    for (trying of candidates(entry)) {
      const text = textOf([...trying, '\u00a1'], PROBE_LENGTH);
      const ms = timed(text) > longest ? Math.min(timed(text), timed(text)) : 0;
      if (ms > longest) [worst, longest] = [trying, 1.5 * ms];
    }
    trying = null;
  });
  return trying ?? worst;
}

/**
 * A near miss for each expression that can be made slow, put into the sample where the expression met its text. Many only ever
 * get a short text, so it is the parser that is measured with these. `seen` holds the sources that have been tried.
 */
export function nearMisses(parser, seen) {
  return expressionsOf(parser).flatMap((entry) => {
    const { expression, sample, subject, match } = entry;
    if (!seen.has(expression.source)) seen.set(expression.source, worstFor(entry));
    const [start, part] = seen.get(expression.source) ?? [];
    if (!part) return [];
    const own = [subject, match?.[0]].find((text) => text && sample.includes(text)) ?? '';
    const at = sample.indexOf(own);
    const shape = [sample.slice(0, at) + start, part, `\u00a1${sample.slice(at + own.length)}`];
    return [Object.assign(shape, { expression })];
  });
}
