import { createHash } from 'node:crypto';

/** Choices that a seed fixes. Each is hashed, so that neighbouring seeds have nothing in common. */
export function choices(seed) {
  let count = 0;
  const next = () => createHash('sha1').update(`${seed} ${count++}`).digest().readUInt32BE() / 2 ** 32;
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return { between, chance: (share) => next() < share, pick: (items) => items[between(0, items.length - 1)] };
}
