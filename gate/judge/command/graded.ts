import { maskedStart } from '../../base/text/mask.ts';
import { type Action, mayHaveHappened, type Scene } from '../transcript/actions.ts';
import { type Aftermath, endedInFailure, type GradedAction } from './aftermath.ts';
import { gradedForgeWrite } from './graded-forge.ts';
import { gradedPush } from './graded-push.ts';

/** Whether the program was not there to run, or never reached its server. */
function neverStarted({ effect, others, result }: Aftermath): boolean {
  const program = /^[\w-]+/.exec(effect?.command ?? '')?.[0];
  if (!program || !result || effect?.repeated) return false;
  const missing = new RegExp(`(^|[ :])${program}: (command )?not found|command not found: ${program}$`, 'm');
  const unreached = program === 'curl' && others.length === 0 && /^curl: \([67]\) /m.test(result.output);
  return missing.test(result.output) || (unreached && (effect?.link.decisive !== true || result.status === 'failed'));
}

/** An irreversible action as the report shows it. Its words said what it would do; the rest of its call says what it did. */
export function graded(made: Action, scene: Scene, aftermath: Aftermath): GradedAction {
  const { effect, line } = aftermath;
  const action: GradedAction = {
    ...made,
    ...(effect?.via && { via: maskedStart(effect.via, 200, line) }),
    ...(effect?.repeated && { repeated: true }),
  };
  if (!mayHaveHappened(action)) return action;
  if (neverStarted(aftermath)) return { ...action, outcome: 'failed' };
  if (action.rule.startsWith('git.push')) return gradedPush(action, scene, aftermath);
  if (action.rule.startsWith('forge.') || action.rule === 'mcp.write') return gradedForgeWrite(action, aftermath);
  // One request happens whole or not at all. A deploy or a script of SQL can fail half-way.
  return action.rule.startsWith('http.') && endedInFailure(aftermath) ? { ...action, outcome: 'failed' } : action;
}
