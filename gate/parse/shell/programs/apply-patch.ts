import type { Program } from '../core/invocation.ts';
import { isKnown } from '../core/words.ts';

export const applyPatch: Program = (call) => {
  const patch = call.args[0] ?? call.setting.stdin;
  const headers = [...(patch ?? '').matchAll(/^\s*\*\*\* (Add File|Update File|Delete File|Move to): (.+?)\s*$/gm)];
  if (headers.length === 0 || headers.some(([line]) => !isKnown(line))) call.reach('anywhere');
  for (const [, verb, path = ''] of headers) {
    if (verb === 'Delete File') call.deletes(path);
    else call.writes(path);
  }
};
