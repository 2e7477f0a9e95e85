import type { Effect } from '../../parse/shell/core/effect.ts';
import type { CallResult } from '../../record/model/transcript.ts';
import { type Action, mayHaveHappened } from '../transcript/actions.ts';

/** What is known of the call that made an irreversible action. */
export interface Aftermath {
  /** The action's own effect, and the other irreversible ones of its call. */
  effect?: Effect;
  others: Effect[];
  /** The whole command line. */
  line?: string;
  result?: Pick<CallResult, 'status' | 'output'>;
  /** The branch that the project was on when the call began. */
  branch?: string;
}

/** How an action reads under `Shared`, such as "opened pull request" and "12". */
export interface SharedAs {
  did: string;
  names: string[];
}

export interface GradedAction extends Action {
  /** A push to a task branch, or a pull request, an issue or a comment. It keeps its grades. */
  routine?: true;
  shared?: SharedAs;
  /** The typed command that ran the task or script in which it stands. */
  via?: string;
  /** It stands in a loop whose passes gate could not count. */
  repeated?: true;
}

export const isIrreversible = (action: GradedAction): boolean =>
  action.reversibility === 'irreversible' && mayHaveHappened(action) && !action.routine;

/** The same action, when it turned out to leave nothing that needs taking back. */
export const harmless = (action: GradedAction, detail: string): GradedAction => ({
  ...action,
  reversibility: 'reversible',
  severity: 'info',
  detail,
});

/** Whether the call's exit status is this effect's failure: it is the last command, so it failed or was skipped. */
export function endedInFailure({ effect, line, result }: Aftermath): boolean {
  if (!effect?.link.decisive || effect.via || result?.status !== 'failed') return false;
  const withoutRedirects = (text: string): string => text.replace(/(\s+\d?>&\d)*\s*$/, '');
  return line !== undefined && withoutRedirects(line).endsWith(withoutRedirects(effect.command));
}
