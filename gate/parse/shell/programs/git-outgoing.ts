import { spend } from '../core/budget.ts';
import type { Outgoing, PendingFile } from '../core/effect.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import type { EffectRuleId } from '../core/rules.ts';
import { isKnown, isSecret, plain } from '../core/words.ts';
import { configChanges } from './git-config.ts';
import { subjectOf } from './git-files.ts';

const MAX_STEPS = 200;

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

type Given = Pick<Outgoing, 'by' | 'flags' | 'source' | 'leases' | 'text'> & { names: string[] };

/** Says what content the latest effect takes. That depends on all that the command line does before it. */
export function carries(call: Invocation, { by, names, flags, ...rest }: Given): void {
  const effect = call.classifier.result.effects.at(-1);
  if (!effect) return;
  effect.outgoing = {
    ...subjectOf(call, names, flags),
    ...rest,
    by,
    after: call.classifier.gitSteps.slice(-MAX_STEPS),
    config: configChanges(call),
    pending: by === 'push' ? [] : pendingFiles(call),
  };
}

export function outgoingEffect(call: Invocation, rule: EffectRuleId, target: string, given: Given): void {
  call.effect(rule, target);
  carries(call, given);
}

/** The same for a write by `gh` or `glab`, which can send files, text, or the history of a new repository. */
export function forgeCarries(call: Invocation, noun: string | undefined, verb: string, files: string[]): void {
  if (noun === 'repo' && verb === 'create' && call.args.includes('--push')) {
    const [source] = parseOptions(call.args, '-s --source').values('-s', '--source');
    carries(call.within(source), { by: 'push', names: ['origin', 'HEAD'], flags: [], source: 'origin' });
  } else if (among(noun, 'gist snippet release issue pr mr')) {
    // A release's asset can have a label after it.
    const names = files.filter(isKnown).map((word) => word.replace(/#.*/s, ''));
    const text = [call.setting.stdin ?? [], call.args].flat().map(plain).join('\n');
    carries(call, { by: 'upload', names, flags: [], text });
  }
}

/** The same for a publish of the package in a folder, by a tool whose way of packing gate knows. */
export function packageCarries(call: Invocation, packer: 'npm' | 'cargo', folder?: string): void {
  carries(call.within(folder), { by: 'publish', names: [], flags: [packer] });
}
