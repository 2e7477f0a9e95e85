import { dirname, join } from 'node:path';
import type { Project } from '../../gate/base/repo/project.ts';
import { readBytes, statOf } from '../../gate/base/state/disk.ts';
import { sha256 } from '../../gate/base/state/hash.ts';
import { canonical, type Registration } from '../protocol/hook-table.ts';
import { mainRoot } from '../protocol/installs.ts';
import { codexHome, configOf, hooksOffBy, strayKey, tableAt } from './settings.ts';

export type Trust =
  'trusted' | 'untrusted' | 'modified' | 'disabled' | 'project-untrusted' | 'feature-off' | 'unreadable' | 'no-config';

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** The hash under which Codex remembers that the person has reviewed a hook. */
export function trustHash({ event, matcher, handler }: Registration): string {
  const { type, command, timeout = 600, onFailure, statusMessage, async = false } = handler;
  const hooks = [{ type, command, timeout, onFailure, statusMessage, async }];
  return `sha256:${sha256(canonical({ event_name: snakeCase(event), matcher, hooks }))}`;
}

/** Reads from Codex's own config whether it will run these hooks of the file at `path`. gate never writes that file. */
export function codexTrust(project: Project, path: string, registrations: Registration[]): Trust {
  const bytes = readBytes(join(codexHome(), 'config.toml'));
  const config = configOf(bytes);
  if (config === null) return 'unreadable';
  if (hooksOffBy(project)) return 'feature-off';
  if (bytes === null) return 'no-config';
  const isTrusted = (root: string): boolean => tableAt(config, 'projects', root).trust_level === 'trusted';
  if (dirname(path) !== codexHome() && ![project.root, mainRoot(project)].some(isTrusted)) return 'project-untrusted';
  const states = registrations.map((registration): Trust => {
    const key = [path, snakeCase(registration.event), ...registration.position].join(':');
    const { enabled, trusted_hash: hash } = tableAt(config, 'hooks', 'state', key);
    if (enabled === false) return 'disabled';
    return hash === undefined ? 'untrusted' : hash === trustHash(registration) ? 'trusted' : 'modified';
  });
  return states.find((state) => state !== 'trusted') ?? 'trusted';
}

export function codexRuns(
  project: Project,
  path: string,
  settings: Record<string, unknown> | null,
  hooks: Registration[],
): boolean {
  const loaded = statOf(join(project.root, '.codex')) !== null && strayKey(settings) === undefined;
  return loaded && codexTrust(project, path, hooks) === 'trusted';
}
