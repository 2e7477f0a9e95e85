import { resolve } from 'node:path';
import { setting } from '../../base/repo/git/config.ts';
import { branchBehind, commitOf, isBranch } from '../../base/repo/git/refs.ts';
import { realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { readText } from '../../base/state/disk.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { GitStep } from '../../parse/shell/core/effect.ts';
import { leaseRulings, type Push } from './git-lease.ts';
import type { GitCase } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

/** The branch that is checked out when the push runs. A rebase that is open leads back to the branch that it left. */
function currentBranch(cwd: string, steps: GitStep[]): string {
  const switched = steps
    .flatMap(({ kind, names }) => (kind === 'switch' || kind === 'create' ? { kind, name: names?.[0] ?? '' } : []))
    .findLast(({ kind, name }) => name !== '' && name !== 'HEAD' && (kind === 'create' || isBranch(cwd, name)));
  const rebased = (): string | undefined =>
    ['rebase-merge', 'rebase-apply']
      .map((folder) => readText(resolve(findCheckout(cwd)?.gitDir ?? cwd, folder, 'head-name')))
      .map((text) => /^refs\/heads\/(.+)/.exec(text ?? '')?.[1])
      .find(Boolean);
  return switched?.name ?? branchBehind(cwd, 'HEAD') ?? rebased() ?? 'HEAD';
}

/** The remote that a push goes to, and what it puts on which branch there. */
function pushOf({ subject, repository: { cwd, root } }: GitCase): Push {
  const steps = (subject.after ?? []).filter((step) => findCheckout(realPath(step.cwd))?.root === root);
  const current = currentBranch(cwd, steps);
  const [named, ...refs] = subject.names ?? [];
  const upstream = setting(cwd, `branch.${current}.remote`) ?? 'origin';
  const remote =
    named ?? setting(cwd, `branch.${current}.pushRemote`) ?? setting(cwd, 'remote.pushDefault') ?? upstream;
  const tracked = refs.length === 0 && setting(cwd, 'push.default') === 'upstream';
  const specs =
    refs.length > 0 ? refs : [`${current}:${(tracked && setting(cwd, `branch.${current}.merge`)) || current}`];
  const short = (name: string): string =>
    name === 'HEAD' || name === '@' ? current : name.replace(/^(refs\/)?heads\//, '');
  const updates = specs.map((spec) => {
    const [source = '', branch = source] = spec.replace(/^\+/, '').split(':').map(short);
    return { source, branch, tip: commitOf(cwd, `refs/remotes/${remote}/${branch}`) };
  });
  return { cwd, remote, upstream, current, updates, steps };
}

function defaultBranches({ cwd, remote }: Push): string[] {
  const head = /^[\w.-]+$/.test(remote) && branchBehind(cwd, `refs/remotes/${remote}/HEAD`);
  return head ? [head.slice(remote.length + 1)] : ['main', 'master', 'trunk'];
}

/** A push that forces or deletes. */
export function rewritesRemote(found: GitCase): Ruling[] {
  const { rule, subject } = found;
  const push = pushOf(found);
  const { cwd, remote, updates } = push;
  const branches = updates.map(({ branch }) => branch);
  const every =
    subject.names === null || subject.flags.includes('all') || branches.some((branch) => branch.includes('*'));
  if (rule === 'git.push-lease' && !every) {
    const defaults = defaultBranches(push);
    if (!branches.some((branch) => defaults.includes(branch))) return leaseRulings(found, push, defaults);
  }
  const names = updates.map(
    ({ branch, tip }) => `${remote}/${branch}${tip ? ` (last seen at ${tip.slice(0, 7)})` : ''}`,
  );
  const what = every ? `branches of ${oneLine(remote)}` : listed(names);
  const reason =
    rule === 'git.push-delete'
      ? `it would delete ${what} from the remote`
      : rule === 'git.push-force'
        ? `it would overwrite ${what} with no lease, so commits that nobody here has seen can be lost`
        : `it would rewrite the history of ${every ? what : `the default branch, ${what}`}`;
  const commits = updates.flatMap(({ source, tip }) => [tip, source && commitOf(cwd, source)]);
  return [ask(rule, reason, [remote, ...branches, ...commits.map((commit) => commit ?? '')])];
}
