import type * as z from 'zod/mini';
import { InputError } from '../errors/errors.ts';

function describeIssue(issue: z.core.$ZodIssue): string {
  const field = issue.path.length > 0 ? `"${issue.path.join('.')}"` : 'the top level';
  if (issue.code === 'invalid_type') {
    const type = issue.expected === 'record' ? 'object' : issue.expected;
    return `${field} must be ${/^[aeiou]/.test(type) ? 'an' : 'a'} ${type === 'int' ? 'integer' : type}`;
  }
  if (issue.code === 'invalid_value') return `${field} must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'too_small')
    return `${field} must be at least ${issue.minimum}${issue.origin === 'number' ? '' : ' long'}`;
  if (issue.code === 'too_big') return `${field} must be at most ${issue.maximum}`;
  return `${field} ${issue.message === 'Invalid input' ? 'has the wrong form' : issue.message}`;
}

/** Checks a value from outside against its shape, and names the field that does not fit. */
export function checked<T>(shape: z.ZodMiniType<T>, value: unknown, name: string, fix: string): T {
  const result = shape.safeParse(value);
  if (result.success) return result.data;
  throw new InputError(`${name}: ${result.error.issues.slice(0, 3).map(describeIssue).join('; ')}`, fix);
}
