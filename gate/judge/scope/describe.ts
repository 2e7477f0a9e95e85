import { count, listed } from '../../base/text/printable.ts';
import type { Bounds } from '../../record/model/policy.ts';

export const budgetOf = ({ maxFiles, maxLines }: Pick<Bounds, 'maxFiles' | 'maxLines'>): string[] => [
  ...(maxFiles === null ? [] : [count(maxFiles, 'file')]),
  ...(maxLines === null ? [] : [count(maxLines, 'line')]),
];

/** What the agent is told of the bounds, at its start and when they change. */
export function boundsNote(bounds: Bounds | null): string {
  const budget = bounds ? budgetOf(bounds) : [];
  const rules = [
    ...(bounds?.editable.length ? [`keep your changes in ${listed(bounds.editable, 20)}`] : []),
    ...(bounds?.forbidden.length ? [`never change ${listed(bounds.forbidden, 20)}`] : []),
    ...(budget.length > 0 ? [`change at most ${budget.join(' and ')}`] : []),
  ];
  return rules.length > 0 ? `gate: the task's bounds: ${rules.join('; ')}.` : 'gate: the task has no bounds now.';
}
