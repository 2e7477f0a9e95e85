import { InputError, Refusal } from '../../base/errors/errors.ts';
import { openProject } from '../../base/repo/project.ts';
import { deny, type Ruling } from '../../judge/command/ruling.ts';
import type { Effect, ScopeRequest } from '../../parse/shell/core/effect.ts';
import type { Context, SessionContext } from '../../record/model/context.ts';
import { changeScope, nextScope } from '../../record/policy/task-scope.ts';
import { ensureSession } from '../../record/session/session.ts';
import { noteBounds } from '../../record/session/session-bounds.ts';

// An agent's `gate scope`. The hook records it, since the agent's sandbox may keep the CLI from doing so.

const requestsIn = ({ project }: Context, effects: Effect[]): ScopeRequest[] =>
  effects.flatMap(({ scope }) => (scope && openProject(scope.cwd, true).root === project.root ? scope : []));

/** The refusal that a step meets. The CLI will report bad input itself. */
function refusalOf(step: () => void): Refusal | undefined {
  try {
    step();
  } catch (error) {
    if (error instanceof Refusal) return error;
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

export const scopeRulings = (context: Context, effects: Effect[]): Ruling[] =>
  requestsIn(context, effects).flatMap((request) => {
    const refusal = refusalOf(() => nextScope(context, request, 'agent'));
    return refusal ? deny('gate.control', refusal.message, refusal.fix) : [];
  });

export function relayScope(context: SessionContext, effects: Effect[]): void {
  for (const request of requestsIn(context, effects)) {
    refusalOf(() => changeScope(context, request, 'agent'));
    noteBounds(context, ensureSession(context));
  }
}
