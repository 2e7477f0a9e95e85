import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { openParsers, tokensOf } from './parsers/index.mjs';

const SEED = Number(process.env.GATE_FUZZ_SEED ?? 1);
const TIMES = Number(process.env.GATE_FUZZ_TIMES ?? 1);
/** No speed target: any case takes milliseconds, and one that is still running by then would not end. */
const HANG_MS = 30_000;

/** The parsers, in a folder that is deleted after the file's tests. */
export function parserKit() {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'gate-test-')));
  afterAll(() => rmSync(base, { recursive: true, force: true }));
  return openParsers(base);
}

const [call, context] = [new Script('action()'), createContext()];

/** A test's own timeout cannot stop a loop or a regular expression. This can. */
export function unlessHung(action) {
  context.action = action;
  return call.runInContext(context, { timeout: HANG_MS });
}

/** Checks a property on `cases` generated inputs, or on as many times that as `npm run fuzz` asks for. */
export function holds(cases, arbitraries, check) {
  const property = fc.property(...arbitraries, (...values) => void unlessHung(() => check(...values)));
  fc.assert(property, { seed: SEED, numRuns: cases * TIMES, includeErrorInReport: true });
}

/** As `holds`, for a check that drives whole processes, and so is too slow to shrink a failure. */
export function holdsAsync(cases, arbitraries, check) {
  const settings = { seed: SEED, numRuns: cases * TIMES, includeErrorInReport: true, endOnFailure: true };
  return fc.assert(fc.asyncProperty(...arbitraries, check), settings);
}

export const oneOf = (...values) => fc.constantFrom(...values);
export const joined = (part, maxLength = 6, minLength = 0) =>
  fc.array(part, { minLength, maxLength }).map((parts) => parts.join(''));

/** Names that every object has, which a table keyed by a person's words must not find. */
const INHERITED = ['constructor', '__proto__', 'toString'];
const ODD = [
  ...'"\'`\\()[]{}<>*&$#%!?:;,.-/|=@~ \t\n\r\0\u001b\u001f\ufeff\u2028\ud800é😀',
  ...INHERITED,
  ...['..', '\r\n', '-1', '0', '99999999999', '1e999', 'null', '/*', '\\u', '\\u{110000}', 'x'.repeat(300)],
];

/** One of these texts with a few tokens dropped, replaced, added or repeated, or cut short, or joined to another. */
export function mutated(samples) {
  const all = samples.map(tokensOf);
  const edit = fc.noBias(fc.tuple(fc.nat(6), fc.nat(), fc.nat(), oneOf(...ODD)));
  return fc.tuple(fc.noBias(oneOf(...all)), fc.array(edit, { maxLength: 3 })).map(([start, edits]) =>
    edits
      .reduce((tokens, [kind, place, other, odd]) => {
        const at = place % (tokens.length + 1);
        const donor = all[other % all.length];
        const borrowed = donor.slice(other % donor.length);
        return [
          () => tokens.toSpliced(at, 1 + (other % 3)),
          () => tokens.toSpliced(at, 1, odd),
          () => tokens.toSpliced(at, 0, odd),
          () => tokens.toSpliced(at, 1, borrowed[0]),
          () =>
            tokens.toSpliced(
              at,
              0,
              tokens
                .slice(at, at + 1 + (other % 4))
                .join('')
                .repeat(40),
            ),
          () => tokens.slice(0, at),
          () => [...tokens.slice(0, at), ...borrowed],
        ][kind]();
      }, start)
      .join(''),
  );
}

const ODD_VALUES = [
  null,
  true,
  0,
  -1,
  1e300,
  '',
  '\0',
  [],
  [null],
  [[]],
  {},
  { toString: 1 },
  [{ toString: 1 }],
  ...INHERITED,
];

const placesIn = (value) =>
  typeof value === 'object' && value !== null
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];

/** One of these lists of JSON values, as lines that are still JSON, with a few fields gone or of another type. */
export function retyped(samples) {
  const edit = fc.noBias(fc.tuple(fc.nat(), oneOf(undefined, ...ODD_VALUES)));
  return fc.tuple(oneOf(...samples), fc.array(edit, { minLength: 1, maxLength: 6 })).map(([sample, edits]) => {
    const values = structuredClone(sample);
    const places = placesIn(values);
    for (const [place, value] of edits) {
      const [owner, key] = places[place % places.length];
      owner[key] = value;
    }
    return values.map((value) => `${JSON.stringify(value)}\n`).join('');
  });
}

/** Ways in which editors and shells save a text. */
export const SAVED = {
  'a byte-order mark': (text) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  CRLF: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'UTF-16LE and CRLF': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
};
