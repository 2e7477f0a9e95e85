import * as z from 'zod/mini';

export const findingShape = () =>
  z.object({
    /** The words that the report shows, such as `outside scope`. */
    kind: z.string(),
    /** A NOTE is shown and leaves the verdict alone. */
    level: z.enum(['NOTE', 'WARN', 'BLOCK']),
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

export function finding(
  level: Finding['level'],
  kind: string,
  text: string,
  more: Partial<Pick<Finding, 'key' | 'remedy' | 'path' | 'line'>> = {},
): Finding {
  return { kind, level, text, ...more, key: `${kind}:${more.key ?? text}` };
}

export function verdictOf(findings: Finding[]): ScopeVerdict {
  return (['BLOCK', 'WARN'] as const).find((level) => findings.some((found) => found.level === level)) ?? 'PASS';
}
