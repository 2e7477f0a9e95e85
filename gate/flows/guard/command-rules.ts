import { explainError } from '../../base/errors/errors.ts';
import { sharingStatus } from '../../base/repo/git/status.ts';
import { oneLine } from '../../base/text/printable.ts';
import { aimOf } from '../../judge/command/at-risk.ts';
import { fileRulings } from '../../judge/command/files.ts';
import { gitRulings } from '../../judge/command/git.ts';
import { otherEffectRulings } from '../../judge/command/other-effects.ts';
import { outgoingRulings } from '../../judge/command/outgoing.ts';
import { wipeRulings } from '../../judge/command/outside.ts';
import { pathRulings, strictRulings } from '../../judge/command/paths.ts';
import { ANOTHER_ROUTE, askEachTime, type Ruling } from '../../judge/command/ruling.ts';
import type { Classification, Effect } from '../../parse/shell/core/effect.ts';
import { nounOf } from '../../parse/shell/core/rules.ts';
import { canRemember } from '../../record/approvals/always.ts';
import type { Context } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { isConfigurable, type RuleId } from '../../record/model/rules.ts';
import { CONFIG_PATH } from '../../record/policy/config.ts';
import { addFindings } from '../../record/session/session.ts';
import { scopeRulings } from './declared-scope.ts';
import { type SavedFirst, saveAndJudge } from './save-first.ts';

export { resolveTarget } from '../../judge/command/paths.ts';
export type { Ruling };

/** When git or the state fails, what would be lost is unknown, and so the person decides. */
function orAsk(rule: RuleId, judge: () => Ruling[]): Ruling[] {
  try {
    return judge();
  } catch (error) {
    return [askEachTime(rule, `gate could not tell what it would cost (${oneLine(explainError(error), 300)})`)];
  }
}

function lossRulings(context: Context, effects: Effect[]): Ruling[] {
  const { policy } = context;
  return effects.flatMap((effect, index) =>
    orAsk(effect.rule, () =>
      effect.git
        ? gitRulings(context, effect, effect.git, effects.slice(0, index))
        : [
            ...otherEffectRulings(effect, policy.mode === 'strict'),
            ...fileRulings(context, effect),
            ...outgoingRulings(context, effect, effects.slice(index + 1)),
          ],
    ),
  );
}

/** Puts what gate did not look at in the session's report. A state that cannot be written is reported by the guard's next step. */
function noteUnchecked(context: Context, rulings: Ruling[]): void {
  const { caller } = context;
  const findings = rulings.map(({ reason }) => finding('secrets not checked', reason));
  try {
    if (caller) addFindings({ ...context, caller }, findings);
  } catch {}
}

type CommandRuling = Ruling & { saved?: SavedFirst };

/** The sternest ruling on a command, from what it would cost in this repository now. What it takes is saved first. It never throws. */
export const ruleOnCommand = (context: Context, classification: Classification): CommandRuling =>
  sharingStatus(() => {
    const made: Pick<CommandRuling, 'saved'> = {};
    const ruling = sternest(context, classification, (found) => {
      made.saved = saveAndJudge(context, aimOf(context, classification.effects), found);
      return made.saved.rulings;
    });
    return { ...ruling, ...made };
  });

/** `save` is called unless the command is denied, and gives the holds that follow from its receipt. */
function sternest(context: Context, { effects, problem }: Classification, save: (found: Ruling[]) => Ruling[]): Ruling {
  const { mode, config } = context.policy;
  const overridden = (ruling: Ruling): Ruling => {
    const verdict =
      Object.hasOwn(config.rules, ruling.rule) && isConfigurable(ruling.rule) && config.rules[ruling.rule];
    return verdict && !ruling.unchecked && !ruling.atRisk
      ? { ...ruling, verdict, next: ruling.next ?? (verdict === 'deny' ? ANOTHER_ROUTE : undefined) }
      : ruling;
  };
  const files = effects.flatMap(({ file }) => file ?? []);
  // Going back to what is committed is how an agent mends a change that it should not have made.
  const written = effects.flatMap(({ file, git }) => (file && (!git || (git.source ?? 'HEAD') !== 'HEAD') ? file : []));
  // `git rm` takes only tracked files, and its own judge lists them.
  const wipes = written.flatMap((file) => orAsk('files.wipe', () => wipeRulings(context, file))).map(overridden);
  const wipe = wipes.find(({ verdict }) => verdict === 'deny');
  if (wipe) return wipe;

  const rulings = [
    ...wipes,
    ...orAsk('gate.scope', () => scopeRulings(context, effects)),
    ...lossRulings(context, effects),
    ...written.flatMap((file) => orAsk('files.write', () => pathRulings(context, [file]))),
    ...(mode === 'strict' ? orAsk('strict.shell-write', () => strictRulings(context, files)) : []),
  ].map(overridden);
  const configured = effects.map(({ rule }) =>
    overridden({ verdict: 'pass', rule, reason: `${CONFIG_PATH} has a rule for each ${nounOf(rule)}` }),
  );
  const denied = [...rulings, ...configured].find(({ verdict }) => verdict === 'deny');
  if (denied) return denied;
  const unsaved = orAsk(effects[0]?.rule ?? 'files.write', () => save(rulings)).map(overridden);
  const refused = unsaved.find(({ verdict }) => verdict === 'deny');
  if (refused) return refused;

  // One approval lets the whole command line run, so the person hears every reason and the approval binds every target.
  const asked = [...rulings, ...unsaved, ...configured].filter(({ verdict }) => verdict === 'ask');
  const first = asked.find(({ rule }) => /^(protected|criticality)\./.test(rule)) ?? asked[0];
  const unchecked = rulings.filter((ruling) => ruling.unchecked);
  if (!first && unchecked[0]) {
    noteUnchecked(context, unchecked);
    return unchecked[0];
  }
  if (!first) {
    const reason = problem ? `not all of it could be read, since ${problem}, but no rule holds it` : 'no rule holds it';
    return { verdict: 'pass', rule: 'default.proceed', reason };
  }
  // In a script, the text that settles an unknown target is part of what an answer for always binds.
  const isUnknown = (rule: RuleId): boolean => effects.some((one) => one.rule === rule && one.unresolved && !one.via);
  const reasons = [...new Set([first, ...asked, ...unchecked].map(({ reason }) => reason))];
  const more = reasons.length > 4 ? [`and ${reasons.length - 4} more`] : [];
  return {
    ...first,
    reason: [...reasons.slice(0, 4), ...more].join('; '),
    next: [...new Set(asked.flatMap(({ next }) => next ?? []))].join(' ') || undefined,
    once: asked.some(({ rule, once }) => once || !canRemember(rule) || isUnknown(rule)),
    binds: asked.flatMap(({ binds }) => binds ?? []),
  };
}
