import * as z from 'zod/mini';
import { maskSecrets } from '../../base/text/mask.ts';
import { FINDING_LEVELS, FINDINGS, type FindingKind, type FindingRow, type StrictKind } from './finding-kinds.ts';

export const findingShape = () =>
  z.object({
    /** The words that the report shows, such as `outside scope`. A stored one may be of a kind that is no longer made. */
    kind: z.string(),
    level: z.enum(FINDING_LEVELS),
    text: z.string(),
    /** What makes it the same finding at a later Stop. */
    key: z.string(),
    /** What the agent is sent back to do, once. Most findings are for the person alone and have none. */
    remedy: z.optional(z.string()),
    /** The place that it is about, for an annotation. */
    path: z.optional(z.string()),
    line: z.optional(z.number()),
  });
export type Finding = z.infer<ReturnType<typeof findingShape>>;

export type ScopeVerdict = 'PASS' | 'WARN' | 'BLOCK';

type Details = Partial<Pick<Finding, 'key' | 'remedy' | 'path' | 'line'>>;

/** A finding with the level and the remedy of its row. A kind whose level depends on the mode must be told the mode. */
export function finding(kind: StrictKind, text: string, details: Details & { strict: boolean }): Finding;
export function finding(kind: Exclude<FindingKind, StrictKind>, text: string, details?: Details): Finding;
export function finding(
  id: FindingKind,
  text: string,
  { strict, ...details }: Details & { strict?: boolean } = {},
): Finding {
  const row: FindingRow = FINDINGS[id];
  const kind = row.shownAs ?? id;
  const level = (strict && row.strict) || row.level;
  // A key is stored as it is, to be compared with later ones. So one that could quote a command is masked here.
  const key = details.key !== undefined && !details.key.includes(' ') ? details.key : maskSecrets(details.key ?? text);
  return {
    kind,
    level,
    text,
    ...(row.remedy && { remedy: row.remedy }),
    ...details,
    key: `${kind}:${key}`,
  };
}

export const isKind = (found: Finding, kind: FindingKind): boolean => found.kind === kind;

export const levelRank = ({ level }: Finding): number => FINDING_LEVELS.indexOf(level);

export function verdictOf(findings: Finding[]): ScopeVerdict {
  return (['BLOCK', 'WARN'] as const).find((level) => findings.some((found) => found.level === level)) ?? 'PASS';
}
