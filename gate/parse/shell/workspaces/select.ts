import { inside } from '../../../base/repo/paths.ts';
import type { Invocation } from '../core/invocation.ts';
import { isKnown, plain } from '../core/words.ts';
import { globTest, type Member, reachable, type Workspace } from './members.ts';

/** The members that a name or a glob names. A name that only the running shell knows could be any. */
export function byName(members: Member[], pattern: string): Member[] {
  const matches = globTest(plain(pattern), true);
  return isKnown(pattern) ? members.filter(({ name }) => matches(name)) : members;
}

/** The members whose folder a path or a glob names, as seen from where the call runs. */
export function byPath(call: Invocation, { root, members }: Workspace, pattern: string): Member[] {
  const absolute = call.path(pattern, true);
  if (absolute === null) return members;
  const matches = globTest(inside(root.folder, absolute) ?? '..');
  return [root, ...members].filter(({ path }) => matches(path));
}

/** What a list of patterns selects, where `!` takes away. With only those, it starts from all. */
export function selected(all: Member[], patterns: string[], match: (pattern: string) => Member[]): Member[] {
  const wanted = patterns.filter((pattern) => !pattern.startsWith('!'));
  // What depends on the shell or on git's history is not sure to take a member away.
  const sure = patterns.filter((pattern) => pattern.startsWith('!') && isKnown(pattern) && !pattern.includes('['));
  const unwanted = new Set(sure.flatMap((pattern) => match(pattern.slice(1))));
  return [...new Set(wanted.length > 0 ? wanted.flatMap(match) : all)].filter((member) => !unwanted.has(member));
}

/** One `--filter` of pnpm, turbo or bun: `...^name{folder}[commit]^...`, of which every part is optional. */
export function bySelector(call: Invocation, workspace: Workspace, selector: string): Member[] {
  const { root, members } = workspace;
  if (!isKnown(selector)) return members;
  const [, dependents, core = '', dependencies] = /^(\.{3}\^?)?(.*?)(\^?\.{3})?$/s.exec(plain(selector)) ?? [];
  const subject = core.replace(/(\.{3})?\[[^\]]*\]$/, '');
  const [, name = '', folder] = subject.startsWith('.')
    ? ['', '', subject]
    : (/^(.*?)(?:\{([^,]*)\})?$/s.exec(subject) ?? []);
  const placed = folder === undefined ? [root, ...members] : byPath(call, workspace, folder);
  const named = name === '' ? placed : name === '//' ? [root] : byName(placed, name);
  // The scope may be left out.
  const found = named.length > 0 ? named : byName(placed, `@*/${name}`);
  const related = (mark: string | undefined, by: 'needs' | 'neededBy'): Member[] =>
    mark ? reachable(mark.includes('^') ? found.flatMap((member) => member[by]) : found, by) : [];
  const above = related(dependents, 'neededBy');
  const both = dependents && dependencies ? reachable(above, 'needs') : [];
  return dependents || dependencies ? [...above, ...related(dependencies, 'needs'), ...both] : found;
}
