/** A value that is made when it is first asked for. */
export function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** What a cache has under a key, which is made if it has nothing yet. */
export function cached<T>(cache: Map<string, T>, key: string, make: (key: string) => T): T {
  if (!cache.has(key)) cache.set(key, make(key));
  return cache.get(key) as T;
}

/** A function that works each answer out once. */
export function remembered<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => cached(known, key, find);
}
