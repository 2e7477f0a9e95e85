import { posix } from 'node:path';
import { isLockfile, isTest } from '../../base/repo/file-kind.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { type Finding, finding, type ScopeVerdict, verdictOf } from '../../record/model/finding.ts';
import type { Bounds, Config } from '../../record/model/policy.ts';
import { policyPath } from '../../record/policy/files.ts';
import type { ChangedFile } from '../../record/session/changes.ts';

interface ScopeInput {
  files: ChangedFile[];
  bounds: Bounds | null;
  /** The files that were changed under other bounds. Only those of the same task count toward the budget. */
  earlier?: Map<string, { bounds: Bounds | null; sameTask: boolean }>;
  config: Config;
  /** Being outside `editable_paths` is a BLOCK rather than a WARN, whatever the tolerance. */
  strict: boolean;
  /** Findings from other checks, which count toward the verdict. */
  others: Finding[];
}

export interface Verification {
  verdict: ScopeVerdict;
  changed_files: string[];
  out_of_scope: string[];
  forbidden_hits: string[];
  fabricated_claims: string[];
  reasons: string[];
  findings: Finding[];
  churn: { files: number; added: number; removed: number };
}

/** Lockfiles and generated files count for neither scope nor churn. */
export const isDerived = (config: Config, path: string): boolean =>
  isLockfile(path) || findPattern(config.generated, path) !== undefined;

/** A file's name without its extensions and the marks of a test. */
const subjectOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\..*/, '')
    .replace(/^test_|[_-](test|spec)$|Tests?$/, '')
    .toLowerCase();

/** A test is beside a file in the same folder, in a test folder next to it, or when it bears that file's name. */
function besideAny(files: string[]): (test: string) => boolean {
  const folders = new Set(files.map((file) => posix.dirname(file)));
  const subjects = new Set(files.map(subjectOf).filter(Boolean));
  return (test) =>
    folders.has(posix.dirname(test).replace(/(^|\/)(__\w+__|tests?|spec)(\/.*)?$/, '') || '.') ||
    subjects.has(subjectOf(test));
}

/** Those of the paths that lie outside `editable_paths`. */
export function outOfScope(bounds: Bounds | null, config: Config, paths: string[]): string[] {
  if (!bounds || bounds.editable.length === 0) return [];
  const within = new Set(paths.filter((path) => findPattern(bounds.editable, path) !== undefined));
  const isBeside = besideAny([...within]);
  const excused = (path: string): boolean =>
    isDerived(config, path) || policyPath(path) !== undefined || (isTest(path) && isBeside(path));
  return paths.filter((path) => !within.has(path) && !excused(path));
}

function tolerates(bounds: Bounds | null, outside: number, counted: number): boolean {
  if (!bounds?.tolerance) return false;
  const { maxFiles, maxFraction } = bounds.tolerance;
  return outside <= (maxFiles ?? outside) && outside / counted <= (maxFraction ?? 1);
}

function overBudget(bounds: Bounds | null, { files, added, removed }: Verification['churn']): Finding[] {
  const limits = [
    ['files', files, bounds?.maxFiles ?? null],
    ['lines', added + removed, bounds?.maxLines ?? null],
  ] as const;
  return limits
    .filter(([, used, limit]) => limit !== null && used > limit)
    .map(([unit, used, limit]) =>
      finding('over churn budget', `${used} ${unit} changed, and the budget is ${limit}`, { key: unit }),
    );
}

/** Each path is judged by the bounds that it was changed under, unless the present ones have made it editable. */
function breaches(
  { bounds, earlier, config }: ScopeInput,
  paths: string[],
): { forbidden: string[]; outside: string[] } {
  const isForbidden = (by: Bounds | null, path: string): boolean =>
    findPattern(by?.forbidden ?? [], path) !== undefined;
  const judgeOf = (path: string): Bounds | null => {
    const then = earlier?.get(path);
    return !then || (findPattern(bounds?.editable ?? [], path) && !isForbidden(bounds, path)) ? bounds : then.bounds;
  };
  const forbidden = new Set(paths.filter((path) => isForbidden(judgeOf(path), path)));
  const allowed = paths.filter((path) => !forbidden.has(path));
  const outside = [...new Set(allowed.map(judgeOf))].flatMap((by) =>
    outOfScope(by, config, allowed).filter((path) => judgeOf(path) === by),
  );
  return { forbidden: [...forbidden], outside: outside.sort() };
}

function churnOf(files: ChangedFile[]): Verification['churn'] {
  return {
    files: new Set(files.map(({ path }) => path)).size,
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** The scope check, shared by Stop, `gate report` and `gate verify`. */
export function verifyScope(input: ScopeInput): Verification {
  const { files, bounds, earlier, config, strict, others } = input;
  const paths = [...new Set(files.map(({ path }) => path))].sort();
  const { forbidden, outside } = breaches(input, paths);
  const counted = files.filter(({ path }) => !isDerived(config, path));
  const churn = churnOf(counted);
  const budgeted = counted.filter(({ path }) => earlier?.get(path)?.sameTask !== false && path !== bounds?.file);
  const tolerated = !strict && tolerates(bounds, outside.length, churn.files);
  const findings = [
    ...forbidden.map((path) => finding('forbidden area', path, { path })),
    ...others,
    ...outside.map((path) =>
      tolerated
        ? finding('outside scope, tolerated', path, { path })
        : finding('outside scope', path, { strict, path }),
    ),
    ...overBudget(bounds, churnOf(budgeted)),
  ];
  return {
    verdict: verdictOf(findings),
    changed_files: paths,
    out_of_scope: outside,
    forbidden_hits: forbidden,
    fabricated_claims: [],
    reasons: findings.filter(({ level }) => level !== 'NOTE').map(({ kind, text }) => `${kind}: ${text}`),
    findings,
    churn,
  };
}
