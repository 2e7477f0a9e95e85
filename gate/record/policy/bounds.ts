import * as z from 'zod/mini';
import { InputError } from '../../base/errors/errors.ts';
import { cleanPattern } from '../../base/repo/patterns.ts';
import { checked } from '../../base/text/checked.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { requirePattern, requireSize } from '../../base/text/limits.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Bounds } from '../model/policy.ts';
import { describeKey, unknownKeys } from './keys.ts';

/** The first of these that exists is the bounds file. */
export const BOUNDS_PATHS = ['bounds.json', '.gate/bounds.json', '.sembl/bounds.json'];

function boundsShape() {
  const paths = z.optional(z.nullable(z.array(z.string().check(z.regex(/\S/, 'must not be empty')))));
  const limit = z.optional(z.nullable(z.int().check(z.gte(0))));
  const fraction = z.optional(z.nullable(z.number().check(z.gte(0), z.lte(1))));
  return z.object({
    editable_paths: paths,
    forbidden_areas: paths,
    churn_budget: z.optional(z.object({ max_files: limit, max_lines: limit })),
    scope_tolerance: z.optional(z.object({ max_fraction: fraction, max_files: limit })),
    branch: z.optional(z.nullable(z.string().check(z.trim()))),
    /** Task lists, which are editable too, since doing a task means ticking its box. */
    task_files: paths,
    /** Where `gate bounds` found each path. It is for people, and has no effect. */
    sources: z.optional(z.unknown()),
    schema_version: z.optional(z.number()),
  });
}

/** A pattern that can never match would leave a bound unset without a word. */
export function checkedPatterns(given: string[] | null | undefined, key: string, file: string): string[] {
  return (given ?? []).map((pattern) => {
    const clean = cleanPattern(requirePattern(pattern, file));
    const where = `${file}: "${oneLine(pattern)}" in "${key}"`;
    if (clean.startsWith('!'))
      throw new InputError(
        `${where} is a negation, which bounds do not have`,
        'List exceptions to editable paths as forbidden areas.',
      );
    if (/^([a-z]:|~)\/|(^|\/)\.\.(\/|$)/i.test(clean))
      throw new InputError(
        `${where} does not name a path in the repository`,
        'Write it from the root of the repository.',
      );
    if (/[\b\t\n\f\r]/.test(pattern))
      throw new InputError(`${where} has a backslash that JSON reads as an escape`, 'Use forward slashes.');
    if (pattern.includes('\ufffd')) throw new InputError(`${where} is not valid UTF-8`, 'Save the file as UTF-8.');
    return clean;
  });
}

/** The paths of a pattern that lists several, such as "migrations/, infra/". Commas in a glob's brackets separate nothing. */
function pathsListedIn(pattern: string): string[] {
  const parts = pattern.split(/(?:[,;|]|(?<=\/)\s)(?![^[{(]*[\]})])/).filter((part) => part.trim() !== '');
  return parts.length > 1 || /[,;]\s*$/.test(pattern) ? parts : [];
}

/** As one path, such a list would match nothing. It may be one all the same, so both readings count. */
export const withListedPaths = (patterns: string[] | null | undefined): string[] =>
  (patterns ?? []).flatMap((pattern) => [...pathsListedIn(pattern), pattern]);

export const listWarnings = (patterns: string[], file: string): string[] =>
  patterns
    .filter((pattern) => pathsListedIn(pattern).length > 0)
    .map(
      (pattern) =>
        `${file}: "${oneLine(pattern)}" looks like a list of paths, so each of them counts. Give each one separately, or write a comma in a name as [,].`,
    );

/** JSON keeps only the last of two equal keys, and with the first would go its bounds. */
function refuseRepeats(text: string, file: string): void {
  const seen = new Set<string>();
  const { visit } = require('jsonc-parser') as typeof import('jsonc-parser');
  visit(text, {
    onObjectProperty(key, _offset, _length, line, _column, parents) {
      const name = [...parents(), key].join('.');
      if (seen.has(name) && !/^(\$|_|\/\/)/.test(key))
        throw new InputError(`${file} sets "${oneLine(name)}" again on line ${line + 1}`, 'Merge the two.');
      seen.add(name);
    },
  });
}

export function parseBounds(text: string, file: string): Bounds {
  requireSize(text.length, 4, file, 'Name folders and patterns, not each file.');
  const shape = boundsShape();
  const value = parseJsonFile(text, file);
  const bounds = checked(shape, value, file, 'Correct that value.');
  refuseRepeats(text, file);
  const unknown = unknownKeys(shape, value);
  // Ignoring a misspelt key would drop the bound that the person believes is set.
  const misspelt = unknown.find(({ meant }) => meant && !/^(sources|schema_version)$/.test(meant));
  if (misspelt) throw new InputError(describeKey(file, misspelt), 'Rename the key.');
  const editable = checkedPatterns(withListedPaths(bounds.editable_paths), 'editable_paths', file);
  const { max_files: maxFiles = null, max_fraction: maxFraction = null } = bounds.scope_tolerance ?? {};
  return {
    file,
    editable: editable.length > 0 ? [...editable, ...checkedPatterns(bounds.task_files, 'task_files', file)] : [],
    forbidden: checkedPatterns(withListedPaths(bounds.forbidden_areas), 'forbidden_areas', file),
    maxFiles: bounds.churn_budget?.max_files ?? null,
    maxLines: bounds.churn_budget?.max_lines ?? null,
    ...((maxFiles ?? maxFraction) !== null && { tolerance: { maxFiles, maxFraction } }),
    branch: bounds.branch?.replace(/^refs\/heads\//, '') || null,
    warnings: [
      ...unknown.map(({ key }) => `${describeKey(file, { key })}, which is ignored.`),
      ...listWarnings([...(bounds.editable_paths ?? []), ...(bounds.forbidden_areas ?? [])], file),
    ],
  };
}

/** Whether `after` lets more files lie outside the editable paths than `before` does. */
export function toleratesMore({ tolerance: before }: Bounds, { tolerance: after }: Bounds): boolean {
  if (!after || after.maxFiles === 0 || after.maxFraction === 0) return false;
  if (!before) return true;
  return (
    (after.maxFiles ?? Infinity) > (before.maxFiles ?? Infinity) || (after.maxFraction ?? 1) > (before.maxFraction ?? 1)
  );
}

/** Editable paths and the budget belong to one task's branch. Forbidden areas hold everywhere. */
export function onBranch(bounds: Bounds, branch: string | null): Bounds {
  if (bounds.branch === null || branch === null || bounds.branch === branch) return bounds;
  return { ...bounds, editable: [], maxFiles: null, maxLines: null };
}
