export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const recordOf = (value: unknown): Record<string, unknown> => (isRecord(value) ? value : {});

/** The value of strict JSON, or undefined. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What walks a value does so by recursion, and so do JSON.stringify and zod. */
export const MAX_NESTING = 200;
export const TOO_DEEP = `is nested more than ${MAX_NESTING} levels deep`;

/** True also of a value that contains itself, as one from YAML can. */
export function nestsTooDeeply(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_NESTING || Object.values(value).some((inner) => nestsTooDeeply(inner, depth + 1));
}
