import { count } from '../../gate/base/text/printable.ts';
import { findingRows } from '../../gate/flows/report/render.ts';
import { annotation } from '../../gate/flows/verify/annotations.ts';
import type { Verification } from '../../gate/judge/scope/verify.ts';
import type { Bounds } from '../../gate/record/model/policy.ts';

export function describeVerification(
  { verdict, churn, findings }: Verification,
  bounds: Bounds | null,
  annotate = false,
): string[] {
  return [
    `scope ${verdict}  ${count(churn.files, 'file')} +${churn.added} -${churn.removed}`,
    ...(annotate ? findings.map(annotation) : findingRows(findings).map((row) => `  ${row}`)),
    ...(bounds ? [] : ['There is no bounds file, so every path is in scope.']),
  ];
}
