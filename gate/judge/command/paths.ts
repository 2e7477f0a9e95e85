import { join, relative } from 'node:path';
import { looksLikeOutput } from '../../base/repo/build-output.ts';
import { isSecretFile } from '../../base/repo/file-kind.ts';
import { ignoredAmong } from '../../base/repo/git/files.ts';
import { inside, realEntry, realPath } from '../../base/repo/paths.ts';
import { findPattern, reachesInto } from '../../base/repo/patterns.ts';
import { absoluteOf, nameOf, placeOf } from '../../base/repo/place.ts';
import { contentsOf } from '../../base/repo/walk.ts';
import { readBytes, statOf } from '../../base/state/disk.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { FileTarget } from '../../parse/shell/core/effect.ts';
import type { Context } from '../../record/model/context.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { guardedNames } from '../../record/policy/aliases.ts';
import { POLICY_PATHS } from '../../record/policy/files.ts';
import { pathFacts, type WriteTarget } from '../../record/policy/path-rules.ts';
import { decideByPath } from '../decision/decide.ts';
import { OUT_OF_BOUNDS } from '../decision/messages.ts';
import { expand, folderBeforeWildcard } from './disk.ts';
import { ask, deny, type Ruling } from './ruling.ts';

const GIT_FOLDERS =
  /^(objects|refs|reftable|logs|hooks|info|modules|worktrees|branches|remotes|common|lfs|annex|svn|rebase-\w+|sequencer|rr-cache|lost-found|git-crypt|gate)$/i;

export function resolveTarget({ project }: Context, { path, action, through }: FileTarget): WriteTarget {
  const name = nameOf(project, action === 'delete' && !through ? realEntry(path) : realPath(path));
  const via = inside(project.root, path);
  return { path: name, via: via === null || via === name ? undefined : via };
}

/** Whether any path rule could name this file. It saves working out the facts of every file in a large folder. */
function mayBeGuarded(context: Context, { path, via }: WriteTarget): boolean {
  const { policy, hosts, project } = context;
  if (via !== undefined || guardedNames(context, absoluteOf(project, path)).length > 0) return true;
  const patterns = [...(policy.bounds?.forbidden ?? []), ...policy.config.criticality.C4, ...POLICY_PATHS];
  return findPattern(patterns, path) !== undefined || isSecretFile(path) || hosts.isSettings(absoluteOf(project, path));
}

/** A folder that is deleted or moved takes the guarded paths below it, and one that is copied brings its own. */
function guardedBelow(context: Context, file: FileTarget, folder: string): WriteTarget[] {
  const { project, policy, hosts } = context;
  const absolute = absoluteOf(project, folder);
  const source = file.from ?? (file.recursive ? absolute : undefined);
  if (source === undefined || !statOf(source)?.isDirectory()) return [];
  const areas = [...(policy.bounds?.forbidden ?? []), ...policy.config.criticality.C4];
  const skips = (path: string): boolean => {
    const name = nameOf(project, join(absolute, relative(source, path)));
    return looksLikeOutput(name) && !areas.some((area) => reachesInto(area, name));
  };
  const inProject = placeOf(context, folder).zone === 'project';
  const names = inProject
    ? contentsOf([source], skips).files.map((path) => nameOf(project, join(absolute, relative(source, path))))
    : hosts.projectSettings
        .map((name) => join(absolute, name.replace(/^[^/]*\//, '')))
        .filter((path) => !file.from && statOf(path));
  // A copy writes through the symlinks that are already where its files go.
  const targets = names.map((path) =>
    file.from ? resolveTarget(context, { ...file, path: absoluteOf(project, path) }) : { path },
  );
  return targets.filter((target) => mayBeGuarded(context, target));
}

/** A shell's start-up file is guarded only by what it says, so the rules need all that is known of that. */
function withStartupText(target: WriteTarget, { path, startupText }: FileTarget): WriteTarget {
  if (startupText === undefined) return target;
  return { ...target, change: { before: readBytes(path), after: Buffer.from(startupText) } };
}

/** Every path that the targets stand for, as the path rules see it. */
function targetsOf(context: Context, file: FileTarget): WriteTarget[] {
  const folder = folderBeforeWildcard(file.path);
  const searches = file.path.includes('**') && placeOf(context, realPath(folder)).zone !== 'project';
  const matches = searches ? [] : expand(file);
  // A pattern that matches nothing now may match what an earlier part of the command line makes.
  const paths = file.glob && matches.length === 0 ? [join(folder, '*')] : matches;
  return paths.flatMap((path) => {
    const target = withStartupText(resolveTarget(context, { ...file, path }), file);
    const plain =
      paths.length > 50 && placeOf(context, target.path).zone === 'project' && !mayBeGuarded(context, target);
    return [...(plain ? [] : [target]), ...guardedBelow(context, file, target.path)];
  });
}

/** Whether gate would no longer run once this path is gone. */
function carriesGate({ project, hosts }: Context, { path }: WriteTarget): boolean {
  const absolute = absoluteOf(project, path);
  if (/^(|runtime(\/hook\.cjs)?)$/.test(inside(project.state.dir, absolute) ?? '-')) return true;
  return (
    hosts.isSettings(absolute) &&
    statOf(absolute)?.isFile() === true &&
    hosts.unhooks(absolute, readBytes(absolute), null) !== null
  );
}

/** Other tools keep their state in folders of their own under `.git`, and clearing that costs the repository nothing. */
function isGuest({ project }: Context, { path }: WriteTarget): boolean {
  const [, folder] = /^([\w.-]+)\/./.exec(inside(project.git?.commonDir ?? '', absoluteOf(project, path)) ?? '') ?? [];
  return folder !== undefined && !GIT_FOLDERS.test(folder);
}

/** A path that is refused to an edit is refused to the shell. Each rule is given once, so that lifting one leaves the others. */
export function pathRulings(context: Context, files: FileTarget[]): Ruling[] {
  const rulings = new Map<RuleId, Ruling>();
  for (const file of files) {
    for (const target of targetsOf(context, file)) {
      const decision = decideByPath([pathFacts(context, target)]);
      if (!decision || (decision.rule === 'protected.git' && file.action === 'delete' && isGuest(context, target)))
        continue;
      if ((file.action === 'delete' || file.fate === 'destroyed') && carriesGate(context, target))
        return [
          deny(
            'gate.control',
            `removing ${oneLine(target.path)} would switch gate off`,
            'Only the person may, with `gate off` or `gate uninstall`.',
          ),
        ];
      const { rule, reason } = decision;
      if (!rulings.has(rule))
        rulings.set(rule, decision.decision === 'reject' ? deny(rule, reason, OUT_OF_BOUNDS) : ask(rule, reason));
    }
  }
  return [...rulings.values()];
}

/** The path rules that `counts` on files that git sweeps away. gate's settings are then a bystander, so the person may allow it. */
export function bystanderRulings(context: Context, paths: string[], counts: (rule: RuleId) => boolean): Ruling[] {
  const files = paths.map(
    (path): FileTarget => ({ path: join(context.project.root, path), glob: false, action: 'delete' }),
  );
  return pathRulings(context, files)
    .filter(({ rule }) => counts(rule))
    .map((ruling) => (ruling.rule === 'gate.control' ? ask('protected.host-settings', ruling.reason) : ruling));
}

function ignoredOrNone({ project }: Context, paths: string[]): Set<string> {
  try {
    // `dist/` in .gitignore matches an absent folder only if it is asked about as one.
    const asked = paths.flatMap((path) => (statOf(absoluteOf(project, path)) ? [path] : [path, `${path}/`]));
    return project.git ? ignoredAmong(project.root, asked) : new Set();
  } catch {
    return new Set();
  }
}

/** In `strict`, a file that git tracks or would track is written only as an approved candidate. */
export function strictRulings(context: Context, files: FileTarget[]): Ruling[] {
  const inProject = (path: string): boolean => placeOf(context, path).zone === 'project';
  const paths = files
    .filter((file) => inProject(realPath(folderBeforeWildcard(file.path))) || !file.glob)
    .flatMap((file) => expand(file).map((path) => resolveTarget(context, { ...file, path }).path))
    .filter(inProject);
  const ignored = ignoredOrNone(context, paths.filter(Boolean));
  const tracked = paths.filter((path) => !ignored.has(path) && !ignored.has(`${path}/`)).map((path) => path || '.');
  const next =
    'Make the change with your edit tool, or give a diff to `gate assess` and then run `gate apply`. Scratch files belong in the temp folder.';
  return tracked.length > 0
    ? [deny('strict.shell-write', `in strict mode the shell may not write ${listed(tracked)}`, next)]
    : [];
}
