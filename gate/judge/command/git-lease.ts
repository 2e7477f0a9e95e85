import { isEnabled } from '../../base/repo/git/config.ts';
import { commitsBeyond, reflog, uncopiedCommits } from '../../base/repo/git/history.ts';
import { commitOf } from '../../base/repo/git/refs.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { GitStep } from '../../parse/shell/core/effect.ts';
import type { GitCase } from './repository.ts';
import { ask, type Ruling } from './ruling.ts';

// A lease says only that the remote is where its tracking ref is. Any fetch makes that true, whoever has pushed since.

interface Update {
  source: string;
  branch: string;
  /** Where the remote's branch was last seen. */
  tip: string | undefined;
}

export interface Push {
  cwd: string;
  remote: string;
  /** The remote that a bare fetch or pull goes to. */
  upstream: string;
  current: string;
  updates: Update[];
  /** What the command line does in this repository before it pushes. */
  steps: GitStep[];
}

const branchIn = (spec: string): string => spec.replace(/^\+?(refs\/)?(heads\/)?|:.*/g, '');

/** The revisions that a step takes into the branch. Null if only the running command knows them. */
function takenBy({ kind, names }: GitStep, { current }: Push): string[] | null {
  if (kind !== 'take' && kind !== 'pull') return [];
  if (names === null || names.some((name) => name.includes('FETCH_HEAD'))) return null;
  const [remote, ...specs] = names;
  const pulled = specs.length > 0 ? specs.map((spec) => `${remote}/${branchIn(spec)}`) : ['@{upstream}'];
  return (kind === 'pull' ? pulled : names).map((name) => name.replace(/^.*\.\./, '').replace(/^(?=@\{)/, current));
}

function fetches({ kind, names }: GitStep, { remote, upstream }: Push, branch: string): boolean {
  if (names === null) return false;
  if (kind === 'fetch-all') return names.length === 0 || names.includes(remote);
  const [from = upstream, ...specs] = names;
  const covers = (spec: string): boolean => branchIn(spec) === branch || spec.includes('*');
  return kind === 'fetch' && from === remote && (specs.length === 0 || specs.some(covers));
}

/** Whether the command line fetches this branch, and builds on nothing that it has fetched before it pushes. */
function isRenewed(push: Push, branch: string): boolean {
  const fetch = push.steps.findIndex((step) => fetches(step, push, branch));
  const isLocal = (name: string): boolean =>
    /^(HEAD|@)([~^]\d*)*$/.test(name) ||
    (!name.includes('@{') && commitOf(push.cwd, `refs/heads/${name}`) !== undefined);
  return fetch !== -1 && push.steps.slice(fetch).every((step) => takenBy(step, push)?.every(isLocal));
}

/** The commits up to `tip` that the pushed branch never had, as itself or as a copy. Each is given in words. */
function strangers(push: Push, { source, branch }: Update, tip: string, defaults: string[]): string[] {
  const { cwd, remote, current, steps } = push;
  const own = commitOf(cwd, `refs/heads/${source}`) ? `refs/heads/${source}` : 'HEAD';
  const [had, pushed] = [reflog(cwd, own), commitOf(cwd, source)];
  const taken = source === current ? steps.map((step) => takenBy(step, push)) : [];
  // With no reflog, a commit that was amended here cannot be told from someone else's.
  if (had.length === 0 || pushed === undefined || taken.includes(null)) return [];
  const sent = reflog(cwd, `refs/remotes/${remote}/${branch}`).filter(({ text }) => /(^| )update by push$/.test(text));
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

/** A leased push to other branches than the default. It passes, unless gate can see that its lease protects nothing. */
export function leaseRulings(
  { rule, subject: { flags, leases = [] } }: GitCase,
  push: Push,
  defaults: string[],
): Ruling[] {
  const { cwd, remote } = push;
  const gitChecks =
    flags.includes('if-includes') || (!flags.includes('no-if-includes') && isEnabled(cwd, 'push.useForceIfIncludes'));
  return push.updates.flatMap((update) => {
    const { source, branch } = update;
    const lease = leases.find((text) => branchIn(text) === branch) ?? leases.find((text) => text === '');
    const [, expected] = lease?.split(/:(.*)/s) ?? [];
    // git itself refuses these: the branch is not forced, or it must have had the remote's commits.
    if (lease === undefined || (gitChecks && expected === undefined)) return [];
    const name = oneLine(`${remote}/${branch}`);
    const tip = expected === undefined ? update.tip : commitOf(cwd, expected);
    const binds = [remote, branch, tip ?? '', commitOf(cwd, source) ?? ''];
    const lost = tip ? strangers(push, update, tip, defaults) : [];
    if (lost.length > 0) {
      const pull = oneLine(`git pull --rebase ${shellWord(remote)} ${shellWord(branch)}`);
      const reason = `it would drop ${count(lost.length, 'commit')} of ${name} that ${oneLine(source)} never had: ${listed(lost, 5)}. Run \`${pull}\` first`;
      return [ask(rule, reason, binds)];
    }
    const reason = `the fetch before it renews its lease, so it would overwrite whatever others have pushed to ${name}. Fetch in a call of its own, or use \`--force-with-lease --force-if-includes\``;
    return expected === undefined && isRenewed(push, branch) ? [ask(rule, reason, binds)] : [];
  });
}
