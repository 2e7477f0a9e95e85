import { applyEdits, type JSONPath, modify } from 'jsonc-parser';
import { decodeText } from '../../gate/base/text/decode.ts';
import { tryJson } from '../../gate/base/text/json.ts';
import { canonical } from '../../hooks/protocol/hook-table.ts';
import type { HostSettings, SettingsFormat } from '../protocol/installer.ts';
import { parseSettings, printSettings } from './settings.ts';

/** Changes only the groups of hooks that differ, so that the comments round the others stay. */
function withHooks(original: string, before: HostSettings['hooks'] = {}, after: HostSettings['hooks'] = {}): string {
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length };
  let text = original;
  const set = (path: JSONPath, value: unknown, isArrayInsertion = false): void => {
    text = applyEdits(text, modify(text, ['hooks', ...path], value, { formattingOptions, isArrayInsertion }));
  };
  const isAmong = (groups: unknown[], group: unknown): boolean => groups.map(canonical).includes(canonical(group));
  for (const event of Object.keys({ ...before, ...after })) {
    const [old, now] = [before[event], after[event]];
    if (!old || !now) {
      set([event], now);
      continue;
    }
    for (const [index, group] of [...old.entries()].reverse()) if (!isAmong(now, group)) set([event, index], undefined);
    for (const [index, group] of now.entries()) if (!isAmong(old, group)) set([event, index], group, true);
  }
  return text;
}

/** Settings in JSON that may have comments. */
export const COMMENTED_SETTINGS: SettingsFormat = {
  parse: (bytes, file) => parseSettings(bytes, file, true),
  print(settings, like) {
    const old = like === null ? '' : decodeText(like);
    if (old.trim() === '' || tryJson(old) !== undefined) return printSettings(settings, like);
    return withHooks(old, parseSettings(like, 'the settings', true).hooks, settings.hooks);
  },
};
