/** A value that is made when it is first asked for. */
export function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/** A Map or a WeakMap. */
interface Cache<K, V> {
  has(key: K): boolean;
  get(key: K): V | undefined;
  set(key: K, value: V): unknown;
}

/** What a cache has under a key, which is made if it has nothing yet. */
export function cached<K, V>(cache: Cache<K, V>, key: K, make: (key: K) => V): V {
  if (!cache.has(key)) cache.set(key, make(key));
  return cache.get(key) as V;
}

/** A function that works each answer out once. */
export function remembered<T>(find: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => cached(known, key, find);
}
