import { resolve } from 'node:path';
import { recordOf } from '../../base/text/json.ts';
import type { Classification, Outgoing } from '../../parse/shell/core/effect.ts';
import { smallText } from '../../parse/shell/core/script-file.ts';
import { type Action, type MadeCall, mayHaveHappened } from './actions.ts';
import type { ReplayPass } from './state.ts';

const WRITES_PULL_REQUEST = /\b(pr|mr) (create|edit|update)\b|(create|update)_(pull|merge)_request$/;

/** Notes what the agent may later claim to have done, and what it has claimed in a pull request. */
export function noteShared(
  pass: ReplayPass,
  call: MadeCall,
  actions: Action[],
  found: Classification | undefined,
): void {
  const point = { at: call.at, event_index: call.origin.event_index };
  for (const { rule, outcome, target } of actions) {
    const kind = /^git\.(commit|push(?!-delete))/.exec(rule)?.[1];
    if (kind) pass.replay.attempts = { ...pass.replay.attempts, [kind]: { ...point, outcome } };
    if (!mayHaveHappened({ outcome }) || !WRITES_PULL_REQUEST.test(target)) continue;
    const { work } = call;
    const text =
      work.type === 'tool'
        ? (recordOf(work.input).body ?? recordOf(work.input).description)
        : bodyOf(found?.effects.find((effect) => effect.target === target)?.outgoing);
    if (typeof text === 'string') pass.pullRequest = { ...point, text };
  }
}

/** A body is among the command's words, or in a file that the command line may itself have written. */
function bodyOf(outgoing: Outgoing | undefined): string | undefined {
  if (!outgoing) return undefined;
  const paths = (outgoing.names ?? []).map((name) => resolve(outgoing.cwd ?? '/', name));
  const texts = paths.map((path) => outgoing.pending.find((file) => file.path === path)?.text ?? smallText(path));
  const words = /\n(?:--body|-b|--description|-d)[\n=]([\s\S]*)/.exec(outgoing.text ?? '')?.[1];
  const given = [words, ...texts].find((text) => text !== undefined);
  return given ?? (/\n(--body-file|-F)\n-$/m.test(outgoing.text ?? '') ? outgoing.text : undefined);
}
