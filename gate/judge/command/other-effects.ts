import { oneLine } from '../../base/text/printable.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import { defaultOf } from '../../parse/shell/core/rules.ts';
import { ask, deny, type Ruling } from './ruling.ts';

/** The ruling on an effect whose row decides it, whatever state the repository is in. */
export function otherEffectRulings({ rule, target }: Effect, strict: boolean): Ruling[] {
  const given = defaultOf(rule);
  if (typeof given === 'string') return [];
  const about = (reason: string): string => reason.replace('%s', () => oneLine(target));
  if ('ask' in given) {
    // A sentence after the target is advice for the agent.
    const [reason = '', advice] = given.ask.split(/(?<=%s)\. /);
    return [{ ...ask(rule, about(reason)), next: advice && `${advice}.` }];
  }
  return given.onlyInStrict && !strict ? [] : [deny(rule, about(given.deny), given.next)];
}
