import { spend } from '../core/budget.ts';
import type { Effect, GitSubject } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import type { EffectRuleId } from '../core/rules.ts';
import { plain } from '../core/words.ts';
import { configChanges } from './git-config.ts';
import { subjectOf } from './git-files.ts';

const MAX_STEPS = 200;

/** A file that the command line has changed by the time that its content goes out. */
export interface PendingFile {
  path: string;
  /** What is known of the text that it gains. */
  text: string;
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
  return effects.flatMap(({ file, git, link }): PendingFile[] => {
    if (!file || file.glob || git || file.from) return [];
    const text = classifier.written.get(file.path);
    if (file.action === 'delete') return link.conditional ? [] : [{ path: file.path, text: '', fate: 'deleted' }];
    const replaced = file.fate !== undefined && !link.conditional;
    return [{ path: file.path, text: plain(text ?? ''), fate: replaced ? 'replaced' : 'kept' }];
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
