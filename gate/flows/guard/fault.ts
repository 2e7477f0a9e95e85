import { realPath } from '../../base/repo/paths.ts';
import { nameOf } from '../../base/repo/place.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Ruling } from '../../judge/command/ruling.ts';
import { decideByPath } from '../../judge/decision/decide.ts';
import { holdMessage, needsApproval, promptText, wayOut } from '../../judge/decision/messages.ts';
import type { Classification } from '../../parse/shell/core/effect.ts';
import { record } from '../../record/ledger/ledger.ts';
import type { Context } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { pathFacts } from '../../record/policy/path-rules.ts';
import { addFindings } from '../../record/session/session.ts';
import { type Answer, answer } from './answer.ts';
import { askText, denial } from './command.ts';
import { resolveTarget, ruleOnCommand } from './command-rules.ts';
import { saveAndJudge } from './save-first.ts';

/** As much as is known of the call that could not be checked. */
export interface PartialCall {
  /** The absolute paths that it writes. */
  paths?: string[];
  classification?: Classification;
}

/** Writes down that a call went unchecked. The state may be the very thing that failed, so this cannot. */
export function recordGap(context: Context, event: string, cause: string): void {
  const { project, caller } = context;
  try {
    record(project.state, { type: 'gap', event, cause }, caller?.session);
    if (caller) addFindings({ ...context, caller }, [finding('not checked', cause)]);
  } catch {}
}

function byRules(context: Context, { paths = [], classification }: PartialCall): Answer | undefined {
  const later = 'It needs a person, who can approve it once gate works again.';
  const failing: Context = {
    ...context,
    project: { ...context.project, unsaved: true },
    policy: { ...context.policy, mode: 'guard' },
  };
  const answerOf = (ruling?: Ruling): Answer | undefined => {
    if (ruling?.verdict === 'ask')
      return answer('ask', ruling.rule, askText(ruling, later), {
        prompt: promptText(ruling.reason),
      });
    return ruling?.verdict === 'deny' ? denial(ruling) : undefined;
  };
  if (classification) return answerOf(ruleOnCommand(failing, classification));
  const decision = decideByPath(
    paths.map((path) => pathFacts(context, resolveTarget(context, { path, glob: false, action: 'write' }))),
  );
  if (!decision) {
    const names = paths.map((path) => nameOf(context.project, realPath(path)));
    const aim = { needed: new Map(names.map((name) => [name, 'files.write' as const])), wanted: [], loose: false };
    return answerOf(saveAndJudge(failing, aim).rulings[0]);
  }
  const rejected = decision.decision === 'reject';
  return answer(
    rejected ? 'deny' : 'ask',
    decision.rule,
    holdMessage(decision, [], rejected ? wayOut(decision, '') : later),
    { prompt: promptText(needsApproval(decision)) },
  );
}

/** The fault policy: path and command rules still hold, `strict` denies, and the rest goes through with a warning. */
export function answerDespite(context: Context, cause: string, remains: PartialCall): Answer {
  const { mode } = context.policy;
  const said = oneLine(cause, 600);
  recordGap(context, 'PreToolUse', said);
  const warnings = [`gate could not check this call in full: ${said}`];
  const held = mode === 'observe' ? undefined : byRules(context, remains);
  if (held && (held.permission === 'deny' || mode !== 'strict')) return { ...held, warnings };
  if (mode === 'strict')
    return answer('deny', 'fault.strict', `gate: strict mode denies a call that cannot be checked: ${said}`, {
      warnings,
    });
  return answer('pass', 'fault.open', said, { warnings });
}
