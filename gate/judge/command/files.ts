import { trackedFiles } from '../../base/repo/git/files.ts';
import { realEntry } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Effect, FileTarget } from '../../parse/shell/core/effect.ts';
import { CAPS, isRegenerated } from '../../record/checkpoint/caps.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { statusPaths } from '../../record/session/content-id.ts';
import { beyondCaps, deletesRepositories, discarding } from './discard.ts';
import { contentsOf, expand } from './disk.ts';
import { isHistory } from './history.ts';
import { anchorOf, outsideRulings } from './outside.ts';
import { pastCaps } from './persons-work.ts';
import { ask, type Ruling } from './ruling.ts';

const CACHES =
  /(^|\/)(node_modules|__pycache__|\.(venv|next|turbo|pytest_cache|mypy_cache|ruff_cache)|[^/]*\.(log|pyc))\/?$/;

function untrackedAmong({ project }: Context, paths: string[]): string[] {
  if (!project.git || paths.length === 0) return paths;
  const committed = new Set(trackedFiles(project.root));
  for (const path of statusPaths(project)) committed.delete(path);
  return paths.filter((path) => !committed.has(path));
}

function isNestedHistory(path: string): boolean {
  const [whole, rest] = /.\/\.git(?:$|\/(.*))/.exec(path) ?? [];
  return whole !== undefined && (rest === undefined || isHistory(rest));
}

/** What destroying paths inside the project would cost. */
function projectRulings(context: Context, rule: RuleId, file: FileTarget): Ruling[] {
  const { project } = context;
  const destroys = file.fate === 'destroyed';
  const paths = (file.glob ? expand(file).map(realEntry) : [anchorOf(file)]).filter((path) => {
    const stat = statOf(path);
    return stat !== null && (file.recursive || !stat.isDirectory()) && (destroys || stat.size > CAPS.fileBytes);
  });
  if (paths.length === 0) return [];
  const { files, repositories, cut } = contentsOf(paths, (folder) => isRegenerated(nameOf(project, folder)));
  const named = (all: string[]): string[] => all.map((path) => nameOf(project, path));
  const [targets, names] = [named(paths), named(files)];
  const nested = [...named(repositories).filter(Boolean), ...targets.filter(isNestedHistory)];
  if (nested.length > 0) return [deletesRepositories(rule, nested)];
  if (cut) return beyondCaps(project, rule, targets);

  const deleted = new Set(targets);
  const isDeleted = (path: string): boolean =>
    deleted.has(path) || (path.includes('/') && isDeleted(path.slice(0, path.lastIndexOf('/'))));
  const work = !destroys
    ? []
    : project.git
      ? statusPaths(project).filter(isDeleted)
      : names.filter((path) => !isRegenerated(path));
  const large = pastCaps(project, names).length > 0 ? pastCaps(project, untrackedAmong(context, names)) : [];
  return [...discarding(project, rule, work), ...beyondCaps(project, rule, large)];
}

/** A target that cannot be resolved is the worst that it could be. In a task or a script, that is its author's care. */
function unresolvedRulings({ project }: Context, { rule, target, indirect }: Effect): Ruling[] {
  if (indirect || CACHES.test(target)) return [];
  if (rule === 'files.delete')
    return discarding(project, rule, statusPaths(project), `deletes ${oneLine(target)}, which could be`);
  const regenerated = /^(\.\/)?[\w.-]+\/?$/.test(target) && isRegenerated(target);
  if (rule !== 'files.delete-recursive' || regenerated) return [];
  return [
    ask(
      rule,
      `gate cannot tell what ${oneLine(target)} will be, and it is deleted with all that it holds. A plain path would settle it`,
    ),
  ];
}

/** What an effect on files would cost. */
export function fileRulings(context: Context, effect: Effect): Ruling[] {
  const { file, rule } = effect;
  if (!file) return effect.unresolved ? unresolvedRulings(context, effect) : [];
  const { zone } = placeOf(context, anchorOf(file));
  if (zone === 'git' || (file.guessed && effect.indirect)) return [];
  if (zone !== 'project') return outsideRulings(context, rule, file);
  return file.fate === 'destroyed' || file.fate === 'replaced' ? projectRulings(context, rule, file) : [];
}
