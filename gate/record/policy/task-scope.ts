import { resolve } from 'node:path';
import { Fault, InputError, Refusal } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import { inside, realPath } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { oneLine } from '../../base/text/printable.ts';
import type { ScopeRequest } from '../../parse/shell/core/effect.ts';
import { openCalls } from '../authorship/open-calls.ts';
import type { Context } from '../model/context.ts';
import type { Bounds, LocalSettings, TaskScope } from '../model/policy.ts';
import { checkedPatterns, withListedPaths } from './bounds.ts';
import { updateLocal } from './local.ts';
import { boundsWays } from './loosening.ts';

/** What stands for the bounds file where there is only a task's scope. */
export const TASK_SOURCE = 'gate scope';

const NONE = { editable: [], forbidden: [], maxFiles: null, maxLines: null };

/**
 * A scope is for the branch that it was set on. An agent must not be able to leave it by switching, so it still holds during a
 * call that began there, at the end of which `followBranch` takes it along.
 */
export function taskScopeOf(project: Project, { scopes }: LocalSettings): TaskScope | null {
  const scope = scopes?.find(({ worktree }) => worktree === project.worktree);
  if (!scope) return null;
  const { branch } = readHead(project);
  const isLeaving = (): boolean =>
    openCalls(project).some(({ root, from }) => root === project.root && [scope.branch, null].includes(from.branch));
  return branch === null || branch === scope.branch || isLeaving() ? scope : null;
}

/**
 * A task's forbidden areas add to the file's. Its editable paths and budget take the place of the file's, but an agent's only
 * as long as they are tighter: the file may change after them.
 */
export function withTask(bounds: Bounds | null, task: TaskScope | null): Bounds | null {
  if (!task) return bounds;
  const base = bounds ?? { ...NONE, file: TASK_SOURCE, branch: null, warnings: [] };
  const forbidden = [...new Set([...base.forbidden, ...task.forbidden])];
  const laid = {
    ...base,
    forbidden,
    editable: task.editable.length > 0 ? task.editable : base.editable,
    maxFiles: task.maxFiles ?? base.maxFiles,
    maxLines: task.maxLines ?? base.maxLines,
  };
  return task.by === 'agent' && boundsWays(bounds, laid).length > 0 ? { ...base, forbidden } : laid;
}

type Limits = Pick<Bounds, keyof typeof NONE>;

const textOf = (limits: Limits | null): string =>
  JSON.stringify(limits && [limits.editable, limits.forbidden, limits.maxFiles, limits.maxLines]);

export const isSameScope = (a: Limits | null, b: Limits | null): boolean => textOf(a) === textOf(b);

function patternsFrom({ root }: Project, cwd: string, typed: string[], what: string): string[] {
  const names = withListedPaths(typed).map((path) => {
    const name = inside(root, resolve(realPath(cwd), path.trim())) ?? inside(root, realPath(resolve(cwd, path)));
    if (name !== null && path.trim() !== '' && !path.startsWith('!')) return name;
    throw new InputError(
      `"${oneLine(path)}" is not a path in ${root}`,
      'Name files, folders or globs in this worktree.',
    );
  });
  return checkedPatterns(names, what, TASK_SOURCE);
}

/** The scope after a request, which replaces the editable paths and each limit that it gives, and adds forbidden areas. */
export function nextScope({ project, policy }: Context, request: ScopeRequest, by: TaskScope['by']): TaskScope | null {
  const kept = (request.clear ? null : policy.task) ?? NONE;
  const editable = patternsFrom(project, request.cwd, request.editable, 'the paths');
  const next = {
    editable: editable.length > 0 ? editable : kept.editable,
    forbidden: [...new Set([...kept.forbidden, ...patternsFrom(project, request.cwd, request.forbidden, '--forbid')])],
    maxFiles: request.maxFiles ?? kept.maxFiles,
    maxLines: request.maxLines ?? kept.maxLines,
  };
  const scope = isSameScope(next, NONE) ? null : { ...next, branch: readHead(project).branch, by: 'person' as const };
  if (by === 'person') return scope;
  const ways = boundsWays(policy.bounds, withTask(policy.fileBounds, scope));
  if (ways.length > 0)
    throw new Refusal(
      `only the person can loosen the task's scope, and this ${ways.join('; ')}`,
      'Ask them to run it in their own terminal, or stay within the scope.',
    );
  return scope && { ...scope, by: policy.task?.by ?? by };
}

function saveScope({ state, worktree }: Project, scope: TaskScope | null): void {
  updateLocal(state, (local) => {
    const others = local.scopes?.filter((other) => other.worktree !== worktree) ?? [];
    local.scopes = scope ? [...others, { ...scope, worktree }] : others;
  });
}

/** Carries out a request, and brings the context's policy up to date. An agent's that would loosen the bounds is refused. */
export function changeScope(context: Context, request: ScopeRequest, by: TaskScope['by']): void {
  const { project, policy } = context;
  const task = nextScope(context, request, by);
  if (isSameScope(task, policy.task) && (task || !request.clear || project.state.dry)) return;
  if (project.state.dry)
    throw new Fault(
      `${project.state.dir} cannot be written: it is read-only here`,
      "In an agent's sandbox, give the paths as plain words, so that gate's hook can record them. Or run this outside it.",
    );
  saveScope(project, task);
  context.policy = { ...policy, task, bounds: withTask(policy.fileBounds, task) };
}

/** After an agent's call: takes the scope along to the branch that the call has switched to. */
export function followBranch({ project, policy: { task } }: Context): void {
  const branch = task && readHead(project).branch;
  if (task && branch !== null && branch !== task.branch) saveScope(project, { ...task, branch });
}

/** Ends the scope of a branch that the person has left, or it would come back with that branch. Returns what to tell them. */
export function endLeftScope({ project, policy: { local, task } }: Context): string[] {
  const left = task ? undefined : local.scopes?.find(({ worktree }) => worktree === project.worktree);
  if (!left || taskScopeOf(project, local)) return [];
  updateLocal(project.state, (now) => {
    now.scopes = now.scopes?.filter(({ worktree, branch }) => worktree !== left.worktree || branch !== left.branch);
  });
  const where = left.branch === null ? 'a detached HEAD' : `the branch ${oneLine(left.branch)}`;
  return [
    `gate: the scope that was set on ${where} has ended with the switch of branch. \`gate scope\` sets a new one.`,
  ];
}
