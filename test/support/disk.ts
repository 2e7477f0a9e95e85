export { diskOf } from './disk-of.mjs';

/** What gate must never touch: the index, the refs, the stash and the object store. */
export const gitStateOf = (app) =>
  app.sh('cksum .git/index; git for-each-ref; git stash list; git rev-parse HEAD; git count-objects -v');

/** A seeded source of numbers in [0, 1). */
export function seeded(seed) {
  let state = seed * 2654435761;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { next, pick: (items) => items[Math.floor(next() * items.length)] };
}
