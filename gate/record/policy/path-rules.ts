import { join } from 'node:path';
import { highest } from '../../../math/criticality.ts';
import { isSecretFile } from '../../base/repo/file-kind.ts';
import { foldPath } from '../../base/repo/fold-path.ts';
import { inside, realEntry, realPath } from '../../base/repo/paths.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { absoluteOf, type Place, placeOf } from '../../base/repo/place.ts';
import { userState } from '../../base/repo/project.ts';
import { isStartupFile } from '../../base/repo/startup-files.ts';
import { statOf } from '../../base/state/disk.ts';
import { createdByAgent } from '../authorship/authorship.ts';
import { JOURNAL } from '../authorship/state-names.ts';
import type { FileChange } from '../model/candidate.ts';
import type { Context } from '../model/context.ts';
import type { PathFacts, Protection } from '../model/evidence.ts';
import { guardedNames } from './aliases.ts';
import { stageOf } from './config.ts';
import { policyPath, withFile } from './files.ts';
import { loosening } from './loosening.ts';

/** A write, as the path rules see it. */
export interface WriteTarget {
  path: string;
  /** The path as the call spelled it, if a symlink led elsewhere. */
  via?: string;
  /** Absent when the bytes cannot be known beforehand. */
  change?: { before: Buffer | null; after: Buffer | null };
}

export function targetOf({ file, before, after }: FileChange): WriteTarget {
  return { path: file.path, via: file.via, change: file.binding === 'input' ? undefined : { before, after } };
}

/**
 * Every name in the worktree under which a path rule could know the target: its real one, the one that the call used, the
 * symlink that this ends in, which some programs replace, and those of the guarded paths that lead to it.
 */
function spellings(context: Context, { via }: WriteTarget, place: Place): string[] {
  const { root } = context.project;
  const link = via === undefined ? [] : [realEntry(join(root, via))];
  const aliases = [place.absolute, ...link].flatMap((absolute) => guardedNames(context, absolute));
  const names = [place.relative, via, ...link.map((absolute) => inside(root, absolute)), ...aliases];
  return [...new Set(names)].filter((name) => typeof name === 'string');
}

function policyProtection({ policy }: Context, path: string, { change }: WriteTarget): Protection | null {
  const ways = change ? loosening(policy.texts, withFile(policy.texts, path, change.after)) : ['may loosen it'];
  return ways.length > 0
    ? { rule: 'protected.policy', why: `it sets gate's rules, and this change ${ways.join('; ')}` }
    : null;
}

function settingsProtection({ hosts }: Context, absolute: string, { change }: WriteTarget): Protection | null {
  const how = change ? hosts.unhooks(absolute, change.before, change.after) : 'may switch gate off';
  return how ? { rule: 'protected.host-settings', why: `it is a host's settings file, and this change ${how}` } : null;
}

/** Why only a person may allow this write, or null. */
function protection(context: Context, target: WriteTarget, place: Place, names: string[]): Protection | null {
  const { project, hosts } = context;
  if (place.zone === 'git') {
    return inside(project.state.dir, place.absolute) === null && inside(realPath(userState()), place.absolute) === null
      ? { rule: 'protected.git', why: "it is one of git's own files" }
      : { rule: 'protected.state', why: "it is part of gate's state and runtime" };
  }
  if (names.some((name) => foldPath(name) === JOURNAL))
    return { rule: 'protected.state', why: 'it tells gate which files to put back' };
  const policyFile = names.map(policyPath).find((path) => path !== undefined);
  if (policyFile) return policyProtection(context, policyFile, target);

  const paths = [place.absolute, ...names.map((name) => absoluteOf(project, name))];
  const settings = paths.find(hosts.isSettings);
  if (settings) return settingsProtection(context, settings, target);
  const startup = paths.find(isStartupFile);
  const how = startup && target.change && hosts.unhooks(startup, target.change.before, target.change.after);
  if (how) return { rule: 'protected.host-settings', why: `shells read it when they start, and this change ${how}` };

  const secret = [...(place.zone === 'scratch' ? [] : [target.path]), ...names].some(isSecretFile);
  if (secret && statOf(place.absolute) && !createdByAgent(project, target.path)) {
    return { rule: 'protected.secret', why: 'it is a secret file that the agent did not create' };
  }
  return null;
}

/** What the path alone says about a write. The kind of change is left unknown. */
export function pathFacts(context: Context, target: WriteTarget, place = placeOf(context, target.path)): PathFacts {
  const { config, bounds } = context.policy;
  const names = spellings(context, target, place);
  const allowed = context.policy.local.always
    ?.filter(({ paths }) => paths.includes(target.path))
    .map(({ rule }) => rule);
  const guard = protection(context, target, place, names);
  return {
    path: target.path,
    stage: highest(names.map((name) => stageOf(config, name))) ?? 'C2',
    kind: 'unknown',
    forbidden: names.map((name) => findPattern(bounds?.forbidden ?? [], name)).find((area) => area !== undefined),
    protection: guard && !allowed?.includes(guard.rule) ? guard : undefined,
    allowed,
  };
}
