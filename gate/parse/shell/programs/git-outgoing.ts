import { spend } from '../core/budget.ts';
import type { Effect, GitSubject } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import type { EffectRuleId } from '../core/rules.ts';
import { isSecret, plain } from '../core/words.ts';
import { configChanges } from './git-config.ts';
import { subjectOf } from './git-files.ts';

const MAX_STEPS = 200;

/** A file that the command line has changed by the time that its content goes out. */
export interface PendingFile {
  path: string;
  /** The place of its effect among all. */
  at: number;
  /** What is known of all the text that the command line puts in it. */
  text: string | undefined;
  /** What becomes of the content that it has now. */
  fate: 'kept' | 'replaced' | 'deleted';
}

/** What takes content out of the worktree. It stands beside an effect's `git`, which marks one that may change files. */
export interface Outgoing extends GitSubject {
  by: 'commit' | 'push';
  pending: PendingFile[];
}

interface OutgoingEffect extends Effect {
  outgoing?: Outgoing;
}

export const outgoingOf = (effect: OutgoingEffect): Outgoing | undefined => effect.outgoing;

function pendingFiles({ classifier }: Invocation): PendingFile[] {
  const { effects } = classifier.result;
  spend(classifier, effects.length / 8);
  return effects.flatMap(({ file, git, link }, at): PendingFile[] => {
    if (!file || file.glob || git || file.from) return [];
    const { path, action, fate } = file;
    if (action === 'delete') return link.conditional ? [] : [{ path, at, text: undefined, fate: 'deleted' }];
    const written = classifier.written.get(path);
    const text = written === undefined || isSecret(written) ? undefined : plain(written);
    return [{ path, at, text, fate: fate && !link.conditional ? 'replaced' : 'kept' }];
  });
}

/** Records an effect whose cost depends on the content that it takes, and so on all that the command line does before it. */
export function outgoingEffect(
  call: Invocation,
  rule: EffectRuleId,
  target: string,
  { by, names, flags, ...rest }: Pick<Outgoing, 'by' | 'flags' | 'source' | 'leases'> & { names: string[] },
): void {
  const outgoing: Outgoing = {
    ...subjectOf(call, names, flags),
    ...rest,
    by,
    after: call.classifier.gitSteps.slice(-MAX_STEPS),
    config: configChanges(call),
    pending: by === 'push' ? [] : pendingFiles(call),
  };
  const more: Pick<OutgoingEffect, 'git' | 'outgoing'> = { outgoing };
  call.effect(rule, target, more);
}
