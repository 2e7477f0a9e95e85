/** What a hold waits for, in a word or two. A `proceed` waits only for confirmation. */
const HOLD_NAMES: Record<string, string> = {
  proceed: 'confirm',
  ask_human: 'needs a yes',
  revise_safer: 'too risky',
  inspect_first: 'needs a look',
  test_first: 'needs tests',
  reject: 'refused',
  unassessed: 'unassessed',
};

export const holdName = (decision: string): string => HOLD_NAMES[decision] ?? decision;

/** The ledger keeps a reason as the agent read it, after the decision and the rule. */
export function plainReason({ rule, reason }: { rule: string; reason: string }): string {
  const label = `(${rule}): `;
  return reason.includes(label) ? reason.slice(reason.indexOf(label) + label.length) : reason;
}
