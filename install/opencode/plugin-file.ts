import { InputError } from '../../gate/base/errors/errors.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import { pluginSettings, TABLE_MARK } from '../../hooks/opencode/settings.ts';
import { recordsOf } from '../../hooks/protocol/transcript-text.ts';
import { parseSettings } from '../files/settings.ts';
import type { HostSettings, SettingsFormat } from '../protocol/installer.ts';
import { PLUGIN_CODE } from './plugin-code.ts';

/** The code without its table, and without what a formatter changes. */
const essenceOf = (text: string): string =>
  text
    .split('\n')
    .filter((line) => !line.startsWith(TABLE_MARK))
    .join('')
    .replace(/[\s'"\\;,()]/g, '');

/** Marks each entry of a plugin whose code is damaged or another version's, so that it counts as out of date. */
function markedStale({ hooks = {} }: HostSettings): HostSettings {
  const mark = (group: unknown): unknown => ({
    ...recordOf(group),
    hooks: recordsOf(recordOf(group).hooks).map((handler) => ({ ...handler, stale: true })),
  });
  return { hooks: Object.fromEntries(Object.entries(hooks).map(([event, groups]) => [event, groups.map(mark)])) };
}

/** The plugin as a file of settings. */
export const PLUGIN_FORMAT: SettingsFormat = {
  parse(bytes, file) {
    const text = bytes === null ? '' : decodeText(bytes);
    if (text.trim() === '') return {};
    const table = pluginSettings(bytes);
    if (!table)
      throw new InputError(
        `${file} is not gate's plugin, or its last line is damaged`,
        'Rename or delete it, and try again.',
      );
    const settings = parseSettings(Buffer.from(JSON.stringify(table)), file);
    return essenceOf(text) === essenceOf(PLUGIN_CODE) ? settings : markedStale(settings);
  },
  print: ({ hooks = {} }) =>
    `${PLUGIN_CODE}\n${TABLE_MARK}${JSON.stringify(hooks, (key, value) => (key === 'stale' ? undefined : value))}\n`,
};
