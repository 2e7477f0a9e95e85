import { join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import { isOn } from '../../gate/base/repo/startup-files.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import { type FindOwnHooks, settingsOf } from '../protocol/hook-table.ts';

export const PLUGIN_FILE = '.opencode/plugins/gate.js';
/** The plugin has its table of hooks on a line that starts so. In a comment, it outlasts a formatter. */
export const TABLE_MARK = '// gate hooks: ';

export const NO_PLUGINS = 'OPENCODE_PURE';
export const NO_PROJECT_FILES = 'OPENCODE_DISABLE_PROJECT_CONFIG';
export const OFF_VARIABLES = [NO_PLUGINS, NO_PROJECT_FILES];

const folderIn = (base: string | undefined, usual: string): string =>
  realPath(resolve(base || join(homeFolder(), usual), 'opencode'));

export const dataFolder = (): string => folderIn(process.env.XDG_DATA_HOME, '.local/share');

export const userPluginFile = (): string =>
  join(folderIn(process.env.XDG_CONFIG_HOME, '.config'), 'plugins', 'gate.js');

/** The plugin's table, as other hosts have it in their settings. Null if the file is not gate's plugin. */
export function pluginSettings(bytes: Buffer | null): Record<string, unknown> | null {
  if (bytes === null) return {};
  const line = decodeText(bytes)
    .split('\n')
    .find((text) => text.startsWith(TABLE_MARK));
  const hooks = line && settingsOf(Buffer.from(line.slice(TABLE_MARK.length)));
  return hooks ? { hooks } : null;
}

export function isPlugin(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  return path.endsWith('.js') && (path.endsWith(`/${PLUGIN_FILE}`) || absolute === realPath(userPluginFile()));
}

export const isOpenCodeScratch = (absolute: string): boolean => inside(join(dataFolder(), 'plans'), absolute) !== null;

/** The host skips a plugin that it cannot load without a word, so any change counts. */
export function pluginUnhooks(
  _absolute: string,
  before: Buffer | null,
  after: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  const isSame = before !== null && after?.equals(before);
  return !isSame && [before, after].some((bytes) => findOwn(pluginSettings(bytes)).length > 0)
    ? "removes or alters gate's plugin"
    : null;
}

export const openCodeTurnsHooksOff: HooksOffTest = (args, variable) =>
  args.some((arg) => /^--pure(=true)?$/.test(arg)) || OFF_VARIABLES.some((name) => isOn(variable(name)))
    ? 'session'
    : null;
