import { join, resolve } from 'node:path';
import { foldPath } from '../../gate/base/repo/fold-path.ts';
import { homeFolder } from '../../gate/base/repo/home.ts';
import { inside, realPath, withSlashes } from '../../gate/base/repo/paths.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import { nestsTooDeeply, recordOf } from '../../gate/base/text/json.ts';
import { canonical, type FindOwnHooks, lostRegistration, settingsOf } from '../protocol/hook-table.ts';
import { mainRoot } from '../protocol/installs.ts';

export const CODEX_SETTINGS = ['.codex/hooks.json', '.codex/config.toml'];

export const codexHome = (): string => realPath(resolve(process.env.CODEX_HOME || join(homeFolder(), '.codex')));

/** Outside git, Codex has no way to find the root from a subfolder. */
export const codexFolder = (project: Project, started: string): string => (project.git ? mainRoot(project) : started);

export function isCodexSettings(absolute: string): boolean {
  const path = foldPath(withSlashes(absolute));
  if (!/\.(json|toml)$/.test(path)) return false;
  return CODEX_SETTINGS.some(
    (name) => path.endsWith(`/${name}`) || absolute === realPath(join(codexHome(), name.slice('.codex/'.length))),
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

export function hooksDisabled(config: unknown): boolean {
  const tables = [config, ...Object.values(tableAt(config, 'profiles'))];
  return tables.some(
    (table) => tableAt(table, 'features').hooks === false || tableAt(table, 'features').codex_hooks === false,
  );
}

/** Codex drops a whole hooks.json that has any other key at its top level. */
export const strayKey = (settings: Record<string, unknown> | null): string | undefined =>
  Object.keys(settings ?? {}).find((key) => key !== 'hooks' && key !== 'description');

function configUnhooks(
  before: Record<string, unknown> | null,
  after: Record<string, unknown> | null,
  findOwn: FindOwnHooks,
): string | null {
  if (after === null) return before === null ? null : 'leaves it invalid';
  if (hooksDisabled(after) && !hooksDisabled(before)) return 'turns the hooks feature off';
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
