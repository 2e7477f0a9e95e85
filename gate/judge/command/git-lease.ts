import { commitsBeyond, reflog, uncopiedCommits } from '../../base/repo/git/history.ts';
import { commitOf } from '../../base/repo/git/refs.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { GitStep, GitSubject } from '../../parse/shell/core/effect.ts';
import { type Push, type RefUpdate, trackingRef } from './git-push-plan.ts';
import { ask, deny, type Ruling } from './ruling.ts';

// A lease says only that the remote is where its tracking ref is. Any fetch makes that true, whoever has pushed since.

const branchIn = (spec: string): string => spec.replace(/^\+?(refs\/)?(heads\/)?|:.*/g, '');

/** The branches that a fetch or a pull leaves in FETCH_HEAD, to be merged. */
function fetchedBy({ kind, names }: GitStep): string[] {
  const [remote, ...specs] = kind === 'fetch-all' ? [] : (names ?? []);
  return specs.length > 0 ? specs.map((spec) => `${remote}/${branchIn(spec)}`) : ['@{upstream}'];
}

/** A revision, with the names that depend on the branch spelled out, since that may not be checked out yet. */
function spelled({ remote, upstream, current, follows }: Push, name: string): string {
  if (/^(HEAD)?@\{u(pstream)?\}$/i.test(name) && follows) return `${upstream}/${follows}`;
  return /^(HEAD)?@\{push\}$/i.test(name) ? `${remote}/${current}` : name.replace(/^(?=@\{)/, current);
}

/** The revisions that a step takes into the branch. Null if only the running command knows them. */
export function takenBy(step: GitStep, push: Push): string[] | null {
  const { kind, names } = step;
  if (kind !== 'take' && kind !== 'pull') return [];
  const fetch = push.steps.slice(0, push.steps.indexOf(step)).findLast((other) => /^(fetch|pull)/.test(other.kind));
  if (names === null || (names.includes('FETCH_HEAD') && !fetch?.names)) return null;
  return (kind === 'pull' ? fetchedBy(step) : names)
    .map((name) => name.replace(/^.*\.\./, ''))
    .flatMap((name) => (name === 'FETCH_HEAD' && fetch ? fetchedBy(fetch) : name))
    .map((name) => spelled(push, name));
}

function fetches({ kind, names }: GitStep, { remote, upstream }: Push, branch: string): boolean {
  if (!/^(fetch|pull)/.test(kind)) return false;
  if (names === null) return true;
  if (kind === 'fetch-all') return names.length === 0 || names.includes(remote);
  const [from = upstream, ...specs] = names;
  const covers = (spec: string): boolean => branchIn(spec) === branch || spec.includes('*');
  return from === remote && (specs.length === 0 || specs.some(covers));
}

const isTracking = (push: Push, branch: string, name: string): boolean =>
  ['', 'refs/', 'refs/remotes/'].some((start) => start + spelled(push, name) === trackingRef(push, branch));

/** Whether the command line fetches this branch, and does not take what it has fetched of it in before it pushes. */
export function isRenewed(push: Push, branch: string): boolean {
  const fetch = push.steps.findIndex((step) => fetches(step, push, branch));
  // What is taken in before the last switch goes into another branch.
  const switched = push.steps.findLastIndex(({ kind }) => kind === 'switch' || kind === 'create');
  const takes = (step: GitStep): boolean => (takenBy(step, push) ?? []).some((name) => isTracking(push, branch, name));
  return fetch !== -1 && !push.steps.slice(Math.max(fetch, switched)).some(takes);
}

const leaseOn = ({ leases = [] }: GitSubject, branch: string): string | undefined =>
  leases.find((text) => branchIn(text) === branch) ?? leases.find((text) => text === '');

export const isLeased = (subject: GitSubject, { branch }: RefUpdate): boolean => leaseOn(subject, branch) !== undefined;

/** The commits up to `tip` that the pushed branch never had, as itself or as a copy. Each is given in words. */
function strangers(push: Push, { source, branch }: RefUpdate, tip: string, defaults: string[]): string[] {
  const { cwd, remote, current, steps } = push;
  const own = commitOf(cwd, `refs/heads/${source}`) ? `refs/heads/${source}` : 'HEAD';
  const [had, pushed] = [reflog(cwd, own), commitOf(cwd, source)];
  const taken = source === current ? steps.map((step) => takenBy(step, push)) : [];
  // With no reflog, a commit that was amended here cannot be told from someone else's.
  if (had.length === 0 || pushed === undefined || taken.includes(null)) return [];
  const sent = reflog(cwd, trackingRef(push, branch)).filter(({ text }) => /(^| )update by push$/.test(text));
  const named = [...taken.flatMap((names) => names ?? []), ...defaults.map((name) => `refs/remotes/${remote}/${name}`)];
  const known = [
    pushed,
    ...[...had, ...sent].map(({ commit }) => commit),
    ...named.flatMap((name) => commitOf(cwd, name) ?? []),
  ];
  const unseen = commitsBeyond(cwd, tip, known);
  if (unseen.size === 0) return [];
  return uncopiedCommits(cwd, tip, pushed).flatMap(({ commit, text }) => (unseen.has(commit) ? text : []));
}

/** Leased updates of other branches than the default. They pass, unless gate can see that the lease protects nothing. */
export function leaseRulings(subject: GitSubject, push: Push, updates: RefUpdate[], defaults: string[]): Ruling[] {
  const { cwd, remote, config, refs } = push;
  const { flags } = subject;
  const gitChecks =
    flags.includes('if-includes') || (!flags.includes('no-if-includes') && config.isOn('push.useForceIfIncludes'));
  return updates.flatMap((update) => {
    const { source, branch } = update;
    const [, expected] = leaseOn(subject, branch)?.split(/:(.*)/s) ?? [];
    // git itself refuses the push unless the branch has had the remote's commits.
    if (gitChecks && expected === undefined) return [];
    const name = oneLine(`${remote}/${branch}`);
    if ((expected === undefined || isTracking(push, branch, expected)) && isRenewed(push, branch)) {
      const reason = `the fetch before it renews its lease, so it would overwrite whatever others have pushed to ${name}`;
      const way =
        expected === undefined
          ? 'Add `--force-if-includes` to the push'
          : 'Push with a bare `--force-with-lease --force-if-includes`';
      // git can refuse a harmless push too: of a branch that has another name there, or that has not moved since the clone.
      return [
        deny(
          'git.push-lease',
          reason,
          `${way}, and run the command again. If git then refuses, run the push alone and without that flag, and gate will check it.`,
        ),
      ];
    }
    if (refs.ids.size === 0) return [];
    const tip = expected === undefined ? update.tip : commitOf(cwd, expected);
    const lost = tip && tip !== refs.ids.get(`refs/heads/${source}`) ? strangers(push, update, tip, defaults) : [];
    if (lost.length === 0) return [];
    const pull = oneLine(`git pull --rebase ${shellWord(remote)} ${shellWord(branch)}`);
    const reason = `it would drop ${count(lost.length, 'commit')} of ${name} that ${oneLine(source)} never had: ${listed(lost, 5)}`;
    const binds = [remote, branch, tip ?? '', commitOf(cwd, source) ?? ''];
    return [{ ...ask('git.push-lease', reason, binds), next: `Run \`${pull}\` first.` }];
  });
}
