import { record } from '../ledger/ledger.ts';
import type { Context } from '../model/context.ts';
import type { Policy, StandingAnswer } from '../model/policy.ts';
import { updateLocal } from '../policy/local.ts';
import { updateApprovals } from './approval-store.ts';

// The answers that `gate approve --always` remembers for this clone.

export const standingAnswers = ({ local }: Policy): StandingAnswer[] => local.always ?? [];

/** A lasting yes to a change of gate's rules, its hooks or git's own files would be a yes to anything. */
export const canRemember = (rule: string): boolean => rule === 'protected.secret' || !/^(protected|gate)\./.test(rule);

export function remember({ project }: Context, answer: Omit<StandingAnswer, 'at'>): void {
  updateLocal(project.state, (local) => {
    const others = local.always?.filter(({ id, rule }) => id !== answer.id || rule !== answer.rule) ?? [];
    local.always = [...others, { ...answer, at: Date.now() }];
  });
}

/** The single approval that came with the answer goes too. */
export function forget({ project }: Context, id: string): void {
  updateApprovals(project.state, (store) => {
    store.approvals = store.approvals.filter((approval) => approval.id !== id);
  });
  updateLocal(project.state, (local) => {
    local.always = local.always?.filter((answer) => answer.id !== id);
  });
  record(project.state, { type: 'rejection', id });
}
