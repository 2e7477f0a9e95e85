import type { Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { asGlob } from '../core/words.ts';

export const rm: Program = (call) => {
  const { name } = call;
  const options = parseOptions(call.args, name === 'shred' ? '-n -s --iterations --size' : '');
  if (options.has('--help', '--version')) return;
  const recursive = options.hasStart('-r', '-R', '--recursive') || among(name, 'rimraf del-cli');
  for (const word of options.operands) {
    // An empty folder holds nothing to lose, and the trash gives back what it takes.
    if (name === 'rmdir') call.fileEffect('files.delete', word, 'write');
    else if (name.startsWith('trash'))
      call.fileEffect('files.delete', word, 'delete', { fate: 'moved', recursive: true });
    else call.deletes(among(name, 'rimraf del-cli') ? asGlob(word) : word, recursive);
  }
};
