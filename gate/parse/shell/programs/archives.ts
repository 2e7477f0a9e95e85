import { isTemporary } from '../../../base/repo/place.ts';
import type { Invocation, Program } from '../core/invocation.ts';
import { among, parseOptions } from '../core/options.ts';
import { derived, secret } from '../core/words.ts';

/** An archive of a secret is a secret. */
function pack(call: Invocation, archive: string | undefined, members: string[]): void {
  const content = members.some((word) => call.namesSecret(word)) ? secret() : undefined;
  if (archive === undefined || archive === '-') call.output = content;
  else call.writesText(archive, content, false, false);
}

function unpack(call: Invocation, folder = '.'): void {
  call.writes(folder);
  const path = call.path(folder);
  if (path === null || !isTemporary(path)) call.within(folder).reach('anywhere');
}

export const tar: Program = (call) => {
  const [first = '', ...rest] = call.args;
  const options = parseOptions(
    [/^[a-zA-Z]+$/.test(first) ? `-${first.replace(/f(.+)/, '$1f')}` : first, ...rest],
    '-f --file -C --directory --exclude -T -X',
  );
  const [folder] = options.values('-C', '--directory');
  if (options.has('-x', '--extract', '--get'))
    return options.has('-O', '--to-stdout') ? undefined : unpack(call, folder);
  if (!options.has('-c', '--create', '-r', '-u', '--append')) return;
  pack(
    call,
    options.values('-f', '--file')[0],
    options.operands.map((member) => (folder ? `${folder}/${member}` : member)),
  );
  if (options.has('--remove-files'))
    for (const member of options.operands)
      call.within(folder).fileEffect('files.delete', member, 'delete', { fate: 'moved', recursive: true });
};

export const COMPRESSORS = 'zip unzip gzip gunzip bzip2 bunzip2 xz unxz zstd';

export const compress: Program = (call) => {
  const { name } = call;
  const options = parseOptions(call.args, name === 'unzip' ? '-d' : name === 'zip' ? '-x -P' : '');
  const { operands } = options;
  if (name === 'zip') return pack(call, operands[0], operands.slice(1));
  if (options.has('-l', '-t', '--list', '--test')) return;
  if (name === 'unzip') return options.has('-p') ? undefined : unpack(call, options.values('-d')[0]);
  if (options.has('-c', '--stdout') || operands.length === 0) {
    call.output = derived('$INPUT', call.setting.stdin, ...operands.map((file) => call.reads(file)));
    return;
  }
  call.reach('anywhere');
  if (!options.has('-k', '--keep') && !among(name, 'zstd'))
    for (const file of operands) call.fileEffect('files.write', file, 'delete', { fate: 'moved' });
};
