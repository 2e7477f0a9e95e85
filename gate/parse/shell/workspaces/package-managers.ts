import type { Invocation } from '../core/invocation.ts';
import type { Options } from '../core/options.ts';
import { findWorkspace, type Member, memberOf, reachable } from './members.ts';
import { byName, byPath, bySelector, selected } from './select.ts';

// Each function gives the packages that a tool's flags select, or undefined if it has no such flag.

export function npmMembers(call: Invocation, options: Options): Member[] | undefined {
  const wanted = options.values('-w', '--workspace');
  if (wanted.length === 0 && (!options.has('--workspaces') || options.values('--workspaces').includes('false')))
    return undefined;
  const workspace = findWorkspace(call);
  if (!workspace) return [];
  const { root, members } = workspace;
  const match = (word: string): Member[] => [
    ...byName(members, word),
    ...[call, call.within(root.folder)].flatMap((from) =>
      [word, `${word}/*`].flatMap((path) => byPath(from, workspace, path)),
    ),
  ];
  const found = selected(members, wanted, match).filter((member) => member !== root);
  return options.has('--include-workspace-root') ? [root, ...found] : found;
}

/** pnpm and bun. */
export function filteredMembers(call: Invocation, options: Options): Member[] | undefined {
  const filters = options.values('--filter', '-F', '--filter-prod');
  const isPnpm = call.name === 'pnpm';
  const all = isPnpm ? options.has('-r', '--recursive') : options.has('--workspaces');
  const atRoot = isPnpm && options.has('-w', '--workspace-root');
  if (filters.length === 0 && !all && !atRoot) return undefined;
  const workspace = findWorkspace(call, ['**']);
  if (!workspace) return [];
  const { root, members } = workspace;
  if (filters.length === 0 && !all) return [root];
  const found = selected(members, filters, (selector) => bySelector(call, workspace, selector));
  if (atRoot || options.has('--include-workspace-root') || members.length === 0) return [...new Set([root, ...found])];
  return isPnpm || filters.length === 0 ? found : found.filter((member) => member !== root);
}

/** `yarn workspace NAME`. */
export function yarnMember(call: Invocation, name: string): Member[] {
  const workspace = findWorkspace(call);
  return workspace ? byName([workspace.root, ...workspace.members], name) : [];
}

/** `yarn workspaces foreach`, or with no options, the `yarn workspaces run` of Yarn 1. */
export function yarnMembers(call: Invocation, options?: Options): Member[] {
  const workspace = findWorkspace(call);
  if (!workspace || !options) return workspace?.members ?? [];
  const all = [workspace.root, ...workspace.members];
  const match = (pattern: string): Member[] => [
    ...byName(all, pattern),
    ...byPath(call.within(workspace.root.folder), workspace, pattern),
  ];
  const from = options.values('--from');
  const start = from.length > 0 ? from.flatMap(match) : [memberOf(workspace, call)];
  const follows = options.has('-R', '--recursive') && !options.has('--since');
  const candidates = new Set(follows ? reachable(start, 'needs') : all);
  const patterns = [...options.values('--include'), ...options.values('--exclude').map((pattern) => `!${pattern}`)];
  return selected(all, patterns, match).filter(
    (member) => candidates.has(member) && !(options.has('--no-private') && member.manifest.private === true),
  );
}
