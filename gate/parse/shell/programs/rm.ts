import type { Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { asGlob, isGlob } from '../core/words.ts';

/** What zsh makes of `=program`, and of the patterns `^name` and `pattern~name`, which leave some matches out. */
function inZsh(word: string): string {
  if (/^=[a-z]/.test(word)) return `/usr/bin/${word.slice(1)}`;
  const included = isGlob(word) ? word.replace(/(?<=[^/])~.+/, '') : word;
  return included.replace(/(?<=^|\/)\^[^/]+/, asGlob('*'));
}

export const rm: Program = (call) => {
  const { name } = call;
  const options = parseOptions(call.args, name === 'shred' ? '-n -s --iterations --size' : '');
  if (options.has('--help', '--version')) return;
  const recursive = options.hasStart('-r', '-R', '--recursive') || among(name, 'rimraf del-cli');
  for (const word of options.operands.map(inZsh)) {
    // An empty folder holds nothing to lose, and the trash gives back what it takes.
    if (name === 'rmdir') call.fileEffect('files.delete', word, 'write');
    else if (name.startsWith('trash'))
      call.fileEffect('files.delete', word, 'delete', { fate: 'moved', recursive: true });
    else call.deletes(among(name, 'rimraf del-cli') ? asGlob(word) : word, recursive);
  }
};
