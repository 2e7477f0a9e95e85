import { resolve } from 'node:path';
import { inside, realPath } from '../../../base/repo/paths.ts';
import { spend } from './budget.ts';
import type { FileTarget } from './effect.ts';
import type { Invocation } from './invocation.ts';
import { isDisk, isHarmlessDevice, looksTemporary } from './places.ts';
import type { EffectRuleId } from './rules.ts';
import type { Classifier } from './setting.ts';
import { asGlob, isGlob, isKnown, knownStart, plain } from './words.ts';

export type Manner = Pick<FileTarget, 'fate' | 'appends' | 'recursive' | 'literal' | 'from'>;

function remoteEffect(call: Invocation, word: string, { fate, recursive }: Manner): void {
  const path = plain(word);
  const scratch =
    (looksTemporary(path) && !path.includes('..')) ||
    /(^|\/)(node_modules|\.?cache)(\/|$)|^\/data\/local\/tmp\/(?!.*\.\.)/.test(path);
  if (fate === 'destroyed' && !scratch && !call.setting.remote?.disposable)
    call.effect(recursive || isGlob(word) ? 'files.delete-remote' : 'files.delete', word.replace(/^\/~/, '~'));
}

/** Follows the links that earlier parts of the command line make, each at most once. */
function linked(
  classifier: Classifier,
  path: string | null,
  followLast: boolean,
  left = [...classifier.links],
): string | null {
  spend(classifier, left.length / 4);
  for (const entry of left) {
    const rest = path === null ? null : inside(entry[0], path);
    const others = (): typeof left => left.filter((other) => other !== entry);
    if (rest !== null && (rest !== '' || followLast))
      return linked(classifier, resolve(entry[1], rest), followLast, others());
  }
  return path;
}

/** Where a folder really is. One that cannot be looked at cannot be entered either. */
export function followed(classifier: Classifier, folder: string): string {
  try {
    return realPath(linked(classifier, folder, true) ?? folder);
  } catch {
    return folder;
  }
}

function localEffect(
  call: Invocation,
  rule: EffectRuleId,
  word: string,
  action: FileTarget['action'],
  manner: Manner,
): void {
  // Of `build/$name` at least the folder is known, which bounds what a delete can take.
  const start = knownStart(word);
  const guessed = !isKnown(word) && action === 'delete' && start.includes('/') && !word.includes('..', start.length);
  const path = linked(
    call.classifier,
    call.path(guessed ? start + asGlob('*') : word),
    action === 'write' || word.endsWith('/'),
  );
  const relative = path === null ? null : inside(call.classifier.surroundings.root, path);
  const { home } = call.classifier.surroundings;
  const kept = path !== null && (!looksTemporary(path) || (inside(home, path) !== null && home !== '/tmp'));
  const escapes = rule === 'files.write' && relative === null && kept;
  call.reach(path === null ? 'anywhere' : 'targets');
  const target = guessed ? word : relative === '' ? '.' : (relative ?? path ?? word);
  if (path === null) {
    call.effect(rule, target, { unresolved: true });
    return;
  }
  // `rm -r link/` empties the folder that the link points to.
  const through = manner.recursive && /\/\.?$/.test(word) && !isGlob(word) && !guessed && path.length > 1;
  const { searches, globsHidden } = call.classifier;
  const search =
    isGlob(word) && (searches.get(path) ?? (globsHidden && { depth: Number.POSITIVE_INFINITY, sure: true }));
  const file = {
    path,
    glob: guessed || isGlob(word),
    action,
    ...manner,
    ...(guessed && { guessed }),
    ...(search && { search }),
  };
  call.effect(escapes ? 'files.write-outside' : rule, target, { file: through ? { ...file, through } : file });
}

/** Records what a call does to the file that a word names: on a device, on another machine, or here. */
export function fileEffect(
  call: Invocation,
  rule: EffectRuleId,
  word: string,
  action: FileTarget['action'],
  manner: Manner,
): void {
  const spelled = word.startsWith('/') ? (call.path(word) ?? plain(word)) : (call.path(word) ?? '');
  if (word === '' || (action === 'write' && (isHarmlessDevice(spelled) || isHarmlessDevice(word)))) return;
  if (isDisk(spelled) || isDisk(word)) call.effect('disk.wipe', word);
  else if (call.setting.remote) remoteEffect(call, word, manner);
  else localEffect(call, rule, word, action, manner);
  // Some programs drop `link/..` as text before they open the path, so they write somewhere else.
  const asText = word.includes('..') && !manner.literal && !isGlob(word) ? call.path(word, true) : null;
  if (asText !== null && action === 'write' && followed(call.classifier, asText) !== followed(call.classifier, spelled))
    localEffect(call, rule, asText, action, manner);
}
