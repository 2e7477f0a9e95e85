/** The items under each of their keys, in order. */
export function grouped<T>(items: Iterable<T>, keysOf: (item: T) => string[]): Map<string, T[]> {
  const groups = new Map<string, T[]>();
  for (const item of items) for (const key of keysOf(item)) groups.get(key)?.push(item) ?? groups.set(key, [item]);
  return groups;
}
