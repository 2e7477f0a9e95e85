import type { Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';

/** Programs that edit the files that they name. */
export const EDITORS = 'ed ex vi vim nvim nano sponge dos2unix unix2dos yq sd patch';

export const editor: Program = (call) => {
  const { name } = call;
  const options = parseOptions(
    call.args,
    name === 'patch' ? '-i -p -d -o --input' : name === 'yq' ? '-o -p' : '-c --cmd -u',
  );
  if (options.has('--version', '--help', '--dry-run')) return;
  if (name === 'yq' && !options.has('-i', '--inplace', '--in-place')) return;
  const operands = options.operands.filter(
    (word) => !word.startsWith('+') && !(name === 'yq' && among(word, 'e eval')),
  );
  const files = name === 'patch' ? operands.slice(0, 1) : operands.slice(name === 'yq' ? 1 : name === 'sd' ? 2 : 0);
  for (const file of files) call.writes(file);
  if (name === 'patch') {
    for (const [, path = ''] of (call.setting.stdin ?? '').matchAll(/^\+\+\+ (?:b\/)?(\S+)/gm)) call.writes(path);
    call.reach('anywhere');
  }
  for (const command of options.values('-c', '--cmd'))
    if (/^:?(silent )?!/.test(command)) call.run(['eval', command.replace(/^[^!]*!/, '')]);
};
