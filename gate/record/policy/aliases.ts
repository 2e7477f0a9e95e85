import { join, posix } from 'node:path';
import { inside, realPath } from '../../base/repo/paths.ts';
import { literalFolder } from '../../base/repo/patterns.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import type { Context } from '../model/context.ts';
import { POLICY_PATHS } from './files.ts';

/** A path that a rule names, and the real path that a symlink on the way takes it to. */
interface Alias {
  name: string;
  real: string;
}

function findAliases({ project: { root }, policy, hosts }: Context): Alias[] {
  const { C3, C4 } = policy.config.criticality;
  const patterns = [...(policy.bounds?.forbidden ?? []), ...C3, ...C4];
  const stats = new Map<string, ReturnType<typeof statOf>>();
  function hasLink(name: string): boolean {
    let at = root;
    for (const part of name.split('/')) {
      at = join(at, part);
      if (!stats.has(at)) stats.set(at, statOf(at));
      if (!stats.get(at)?.isDirectory()) return stats.get(at)?.isSymbolicLink() === true;
    }
    return false;
  }
  return [...new Set([...patterns.map(literalFolder), ...POLICY_PATHS, ...hosts.projectSettings, '.env'])]
    .filter(hasLink)
    .map((name) => ({ name, real: realPath(join(root, name)) }));
}

const found = new WeakMap<Project, { policy: Context['policy']; aliases: Alias[] }>();

function aliasesOf(context: Context): Alias[] {
  const { project, policy } = context;
  const known = found.get(project);
  if (known?.policy === policy) return known.aliases;
  const aliases = findAliases(context);
  found.set(project, { policy, aliases });
  return aliases;
}

/** With `vault` a symlink to `data`, a write to `data/key` changes `vault/key`, however it is spelled. */
export function guardedNames(context: Context, absolute: string): string[] {
  return aliasesOf(context).flatMap(({ name, real }) => {
    const rest = inside(real, absolute);
    return rest === null ? [] : posix.join(name, rest);
  });
}
