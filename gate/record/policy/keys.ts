import * as z from 'zod/mini';
import { isRecord } from '../../base/text/json.ts';
import { oneLine } from '../../base/text/printable.ts';

interface UnknownKey {
  key: string;
  /** The known key that this one is a near miss of. */
  meant?: string;
}

export function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (const [i, left] of [...a].entries()) {
    const next = [i + 1];
    for (const [j, right] of [...b].entries()) {
      next.push(Math.min((next[j] ?? 0) + 1, (row[j + 1] ?? 0) + 1, (row[j] ?? 0) + (left === right ? 0 : 1)));
    }
    row = next;
  }
  return row[b.length] ?? 0;
}

function isNear(key: string, known: string): boolean {
  const [a = '', b = ''] = [key, known].map((name) =>
    name
      .slice(0, 60)
      .toLowerCase()
      .replace(/[\s_-]/g, ''),
  );
  return editDistance(a, b) <= Math.min(2, Math.floor(b.length / 3)) || (a.length > 7 && b.startsWith(a.slice(0, 8)));
}

/** JSON has no comments, so people write them as keys. */
export const isRemark = (key: string): boolean => /^(\$|_|\/\/)/.test(key);

/** The keys in a value, at any depth of nested objects, that its shape does not have. */
export function unknownKeys(shape: z.core.$ZodType, value: unknown, prefix = ''): UnknownKey[] {
  const inner = shape instanceof z.ZodMiniOptional ? shape.def.innerType : shape;
  if (!(inner instanceof z.ZodMiniObject) || !isRecord(value)) return [];
  const known = inner.shape;
  return Object.entries(value).flatMap(([key, child]) => {
    const field = Object.hasOwn(known, key) ? known[key] : undefined;
    if (field) return unknownKeys(field, child, `${prefix}${key}.`);
    if (isRemark(key)) return [];
    return [{ key: prefix + key, meant: Object.keys(known).find((name) => !(name in value) && isNear(key, name)) }];
  });
}

export function describeKey(file: string, { key, meant }: UnknownKey): string {
  return `${file} has an unknown key "${oneLine(key, 60)}"${meant ? ` (did you mean "${meant}"?)` : ''}`;
}
