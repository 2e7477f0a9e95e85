import fc from 'fast-check';
import { describe, test } from 'vitest';
import { tryJson } from '../../../gate/base/text/json.ts';
import { samplesOf } from '../parsers/index.mjs';
import { holds, mutated, parserKit, retyped } from '../support.ts';

const { gate, parsers } = parserKit();

/** A sample as JSON values: the one that it is, or one to a line. */
function valuesOf(text) {
  const values = tryJson(text) ? [tryJson(text)] : text.trim().split('\n').map(tryJson);
  return values.includes(undefined) ? [] : [values];
}

describe.each(parsers.map((parser) => [parser.name, parser]))('%s', (_, parser) => {
  test('gives a result or an InputError for damaged input', () => {
    const samples = samplesOf(parser);
    // Were the ordinary input refused, its mutations would reach nothing.
    parser.read(samples[0]);
    const json = samples.flatMap(valuesOf);
    const damaged = json.length > 0 ? fc.oneof(mutated(samples), retyped(json)) : mutated(samples);
    holds(40 + samples.length, [damaged], (text) => {
      try {
        parser.read(text);
      } catch (error) {
        if (!(error instanceof gate.InputError)) throw error;
      }
    });
  });
});
