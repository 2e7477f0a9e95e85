import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { statusPaths } from '../../base/repo/content-id.ts';
import { realEntry, withParents } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { Effect, FileTarget } from '../../parse/shell/core/effect.ts';
import { rebuiltTest } from '../../record/checkpoint/loose-files.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { deletesRepositories, discarding } from './discard.ts';
import { expand } from './disk.ts';
import { isHistory } from './history.ts';
import { anchorOf, outsideRulings } from './outside.ts';
import { ask, type Ruling } from './ruling.ts';

const CACHES =
  /(^|\/)(node_modules|__pycache__|\.(venv|next|turbo|pytest_cache|mypy_cache|ruff_cache)|[^/]*\.(log|pyc))\/?$/;

function isNestedHistory(path: string): boolean {
  const [whole, rest] = /.\/\.git(?:$|\/(.*))/.exec(path) ?? [];
  return whole !== undefined && (rest === undefined || isHistory(rest));
}

/** Whose work destroying paths inside the project would take. */
function projectRulings(context: Context, rule: RuleId, file: FileTarget): Ruling[] {
  const { project } = context;
  const paths = (file.glob ? expand(file).map(realEntry) : [anchorOf(file)]).filter((path) => {
    const stat = statOf(path);
    return stat !== null && (file.recursive || !stat.isDirectory());
  });
  if (paths.length === 0) return [];
  const { files, repositories } = contentsOf(paths, rebuiltTest(project));
  const named = (all: string[]): string[] => all.map((path) => nameOf(project, path));
  const targets = named(paths);
  const nested = [...named(repositories).filter(Boolean), ...targets.filter(isNestedHistory)];
  if (nested.length > 0) return [deletesRepositories(rule, nested)];

  const deleted = new Set(targets);
  const isDeleted = (path: string): boolean => withParents(path).some((part) => deleted.has(part));
  const work = project.git
    ? statusPaths(project).filter(isDeleted)
    : named(files).filter((path) => !looksLikeOutput(path));
  return discarding(project, rule, work);
}

/** A target that cannot be resolved is the worst that it could be. In a task or a script, that is its author's care. */
function unresolvedRulings({ project }: Context, { rule, target, via }: Effect): Ruling[] {
  if (via || CACHES.test(target)) return [];
  if (rule === 'files.delete')
    return discarding(project, rule, statusPaths(project), `deletes ${oneLine(target)}, which could be`);
  const regenerated = /^(\.\/)?[\w.-]+\/?$/.test(target) && looksLikeOutput(target);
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
  if (zone === 'git' || (file.guessed && effect.via)) return [];
  if (zone !== 'project') return outsideRulings(context, rule, file);
  return file.fate === 'destroyed' ? projectRulings(context, rule, file) : [];
}
