/** The greatest length up to `most` that passes a test which all shorter lengths pass too. */
function longest(most: number, passes: (length: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (passes(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The lengths of the start and the end that two texts have in common. */
export interface Common {
  prefix: number;
  suffix: number;
}

export function commonTo(one: string, other: string): Common {
  const shorter = Math.min(one.length, other.length);
  const prefix = longest(shorter, (length) => one.slice(0, length) === other.slice(0, length));
  return { prefix, suffix: longest(shorter - prefix, (length) => one.slice(-length) === other.slice(-length)) };
}
