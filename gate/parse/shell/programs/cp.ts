import { existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Effect } from '../core/effect.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { isBlankDevice } from '../core/places.ts';
import { isGlob, secret } from '../core/words.ts';

export function isFolder(call: Invocation, word: string): boolean {
  try {
    return word.endsWith('/') || statSync(call.path(word) ?? '', { throwIfNoEntry: false })?.isDirectory() === true;
  } catch {
    return false;
  }
}

export const lastPart = (word: string): string => word.replace(/(?<!\/)\/+$/, '').replace(/^.*\//s, '');

/** Whether a file is there now, and nothing earlier in the command line could have taken it away. */
function isSurelyThere(call: Invocation, word: string): boolean {
  const { surroundings, result } = call.classifier;
  const path = isGlob(word) ? null : call.path(word);
  if (!surroundings.live || path === null || result.movesBaseline) return false;
  if (result.reach === 'anywhere' || result.reach === 'incidental') return false;
  const isHarmless = ({ file, git }: Effect): boolean => file?.action === 'write' && !git;
  return result.effects.every(isHarmless) && existsSync(path);
}

/** `cp`, `mv`, `ln` and `install`. */
export const copy: Program = (call) => {
  const { name } = call;
  const options = parseOptions(call.args, `-t --target-directory -S --suffix${name === 'install' ? ' -m -o -g' : ''}`);
  const [folder = name === 'ln' && options.operands.length === 1 ? '.' : undefined] = options.values(
    '-t',
    '--target-directory',
  );
  const sources = folder === undefined ? options.operands.slice(0, -1) : options.operands;
  const target = folder ?? options.operands.at(-1);
  if (target === undefined || (name === 'install' && options.has('-d'))) return;
  const into =
    !options.has('-T', '--no-target-directory') &&
    (folder !== undefined || sources.length > 1 || isFolder(call, target));
  const keeps = options.has('-n', '--no-clobber', '-b', '--backup') && name !== 'ln';
  // Which of these and `-n` wins depends on their order and on the system.
  const skipsExisting =
    (name === 'cp' || name === 'mv') &&
    options.has('-n', '--no-clobber') &&
    !options.has('-f', '--force', '-i', '--interactive', '-b', '--backup', '-u', '--update', '--remove-destination');
  for (const source of sources) {
    const destination = into ? `${target}/${lastPart(source)}` : target;
    if (skipsExisting && !isFolder(call, source) && isSurelyThere(call, destination)) continue;
    const empties = isBlankDevice(source);
    const fate =
      keeps || (name === 'ln' && !options.has('-f', '--force')) ? undefined : empties ? 'destroyed' : 'replaced';
    call.fileEffect('files.write', destination, 'write', {
      fate,
      ...(isFolder(call, source) && { from: call.path(source) ?? undefined }),
    });
    const content = call.namesSecret(source) ? secret() : call.classifier.written.get(call.path(source) ?? '');
    const path = call.path(destination);
    if (path !== null && content !== undefined) call.classifier.written.set(path, content);
    if (name === 'mv' && target === '/dev/null') call.deletes(source, true);
    else if (name === 'mv') call.fileEffect('files.write', source, 'delete', { fate: 'moved', recursive: true });
    // A write through a link that this same command line makes would otherwise escape the path rules.
    if (name === 'ln' && path !== null) {
      const pointed = options.has('-s', '--symbolic')
        ? call.with({ cwd: dirname(path) }).path(source)
        : call.path(source);
      if (pointed !== null) call.classifier.links.set(path, pointed);
    }
  }
};
