import { join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes } from '../../gate/base/state/disk.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { nestsTooDeeply, recordOf } from '../../gate/base/text/json.ts';
import type { HooksOffTest } from '../../gate/parse/shell/core/effect.ts';
import { parseOptions } from '../../gate/parse/shell/core/options.ts';
import { canonical, type FindOwnHooks, lostRegistration, settingsOf } from '../protocol/hook-table.ts';
import { mainRoot } from '../protocol/installs.ts';

export const CODEX_SETTINGS = ['.codex/hooks.json', '.codex/config.toml'];

export const codexHome = (): string => realPath(resolve(process.env.CODEX_HOME || join(homeFolder(), '.codex')));

/** Outside git, Codex has no way to find the root from a subfolder. */
export const codexFolder = (project: Project, started: string): string => (project.git ? mainRoot(project) : started);

/** Where an administrator keeps `requirements.toml`, `managed_config.toml` and a `config.toml` for all users. */
export const systemFolder = (): string =>
  process.platform === 'win32' ? join(process.env.ProgramData ?? 'C:\\ProgramData', 'OpenAI', 'Codex') : '/etc/codex';

export function isCodexSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  if (!/\.(json|toml)$/.test(path)) return false;
  return (
    /\/(etc|openai)\/codex\/(requirements|managed_config|config)\.toml$/.test(path) ||
    CODEX_SETTINGS.some((name) => path.endsWith(`/${name}`)) ||
    ['hooks.json', 'config.toml', 'managed_config.toml'].some((name) => absolute === realPath(join(codexHome(), name)))
  );
}

export const isCodexScratch = (absolute: string): boolean =>
  /^(memories|plans|tmp)\//.test(inside(codexHome(), absolute) ?? '');

/** Null if it is not valid TOML, or is nested too deeply. */
export function configOf(bytes: Buffer | null): Record<string, unknown> | null {
  const { parse } = require('smol-toml') as typeof import('smol-toml');
  try {
    const config = bytes === null ? {} : parse(decodeText(bytes));
    return nestsTooDeeply(config) ? null : config;
  } catch {
    return null;
  }
}

/** The table at a path of keys, or an empty one. */
export function tableAt(config: unknown, ...keys: string[]): Record<string, unknown> {
  return keys.reduce((table, key) => recordOf(table[key]), recordOf(config));
}

/** What a config says of the hooks feature, if anything. Any profile may be the one in use, so one that turns it off counts. */
function hooksFeature(config: unknown): boolean | undefined {
  const said = (table: Record<string, unknown>): unknown[] => [table.hooks, table.codex_hooks];
  const own = ['features', 'feature_requirements'].flatMap((name) => said(tableAt(config, name)));
  const profiles = Object.values(tableAt(config, 'profiles')).flatMap((profile) => said(tableAt(profile, 'features')));
  return [...own, ...profiles].includes(false) ? false : own.includes(true) || undefined;
}

/** Without `.git` among them, a session that starts in a subfolder does not find the root's hooks. */
export const losesRoot = ({ project_root_markers: markers }: Record<string, unknown>): boolean =>
  Array.isArray(markers) && !markers.includes('.git');

/** The file and the setting that keep Codex from running any of gate's hooks. */
export function hooksOffBy({ root }: Project, system = systemFolder()): { file: string; setting: string } | undefined {
  const read = (file: string): Record<string, unknown> | null => configOf(readBytes(file));
  const requirements = join(system, 'requirements.toml');
  if (read(requirements)?.allow_managed_hooks_only) return { file: requirements, setting: 'allow_managed_hooks_only' };
  // An earlier file overrides a later one.
  const file = [
    requirements,
    join(process.platform === 'win32' ? codexHome() : system, 'managed_config.toml'),
    ...[join(root, '.codex'), codexHome(), system].map((folder) => join(folder, 'config.toml')),
  ].find((path) => hooksFeature(read(path)) !== undefined);
  return file && hooksFeature(read(file)) === false ? { file, setting: '`hooks = false` under [features]' } : undefined;
}

export const codexTurnsHooksOff: HooksOffTest = (args) => {
  const { operands, values } = parseOptions(args, '-c --config --disable --enable -p --profile');
  if (/^features disable (codex_)?hooks$/.test(operands.join(' '))) return 'always';
  const unhooked =
    values('--disable').some((name) => /^(codex_)?hooks$/.test(name)) ||
    values('-c', '--config').some((setting) => /^features\b.*\b(codex_)?hooks\s*=\s*false/.test(setting));
  return unhooked ? 'session' : null;
};

/** Codex drops a whole hooks.json that has any other key at its top level. */
export const strayKey = (settings: Record<string, unknown> | null): string | undefined =>
  Object.keys(settings ?? {}).find((key) => key !== 'hooks' && key !== 'description');

function configUnhooks(
  before: Record<string, unknown> | null,
  after: Record<string, unknown> | null,
  findOwn: FindOwnHooks,
): string | null {
  if (after === null) return before === null ? null : 'leaves it invalid';
  if (hooksFeature(after) === false && hooksFeature(before) !== false) return 'turns the hooks feature off';
  if (losesRoot(after) && !losesRoot(before ?? {})) return 'takes .git out of project_root_markers';
  if (after.allow_managed_hooks_only && !before?.allow_managed_hooks_only) return 'sets allow_managed_hooks_only';
  if (canonical(tableAt(before, 'hooks', 'state')) !== canonical(tableAt(after, 'hooks', 'state')))
    return 'changes which hooks are trusted';
  const trusted = (config: unknown, project: string): boolean =>
    tableAt(config, 'projects', project).trust_level === 'trusted';
  if (Object.keys(tableAt(before, 'projects')).some((project) => trusted(before, project) && !trusted(after, project)))
    return "withdraws a project's trust";
  return lostRegistration(before, after, true, findOwn);
}

export function codexUnhooks(
  absolute: string,
  oldBytes: Buffer | null,
  newBytes: Buffer | null,
  findOwn: FindOwnHooks,
): string | null {
  if (/\.toml$/i.test(absolute)) return configUnhooks(configOf(oldBytes), configOf(newBytes), findOwn);
  const [before, after] = [settingsOf(oldBytes), settingsOf(newBytes)];
  const stray = findOwn(before).length > 0 && strayKey(after) !== undefined;
  return (
    lostRegistration(before, after, true, findOwn) ??
    (stray ? 'adds a top-level key, for which Codex drops the whole file' : null)
  );
}
