import { mergeBase } from '../../base/repo/git/history.ts';
import { commitOf, defaultBranches } from '../../base/repo/git/refs.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import type { GitSubject } from '../../parse/shell/core/effect.ts';
import type { RuleId } from '../../record/model/rules.ts';
import { isLeased, isRenewed, leaseRulings } from './git-lease.ts';
import type { Push, RefUpdate } from './git-push-plan.ts';
import { ask, type Ruling } from './ruling.ts';

/** Whether a branch that only comes along stays where it is or moves forward, so that a lease on it forces nothing. */
function onlyAdvances(push: Push, { source, branch, tip, swept }: RefUpdate): boolean {
  const moves = push.steps.some(({ kind }) => kind === 'take' || kind === 'pull' || kind === 'commit');
  const touched =
    source === push.current || push.steps.some(({ kind, names }) => kind !== 'fetch' && names?.[0] === source);
  if (!swept || (moves && touched) || isRenewed(push, branch)) return false;
  const pushed = commitOf(push.cwd, source);
  return tip === undefined || (pushed !== undefined && mergeBase(push.cwd, tip, pushed) === tip);
}

const named = ({ remote }: Push, updates: RefUpdate[]): string =>
  listed(updates.map(({ branch, tip }) => `${remote}/${branch}${tip ? ` (last seen at ${tip.slice(0, 7)})` : ''}`));

/** The push of this branch alone, which no setting adds to. */
function plainPush({ remote, current, mirrors }: Push): string {
  const setting = mirrors ? ` -c ${shellWord(`remote.${remote}.mirror=false`)}` : '';
  return oneLine(`git${setting} push ${shellWord(remote)} ${shellWord(`${current}:${current}`)}`);
}

/** What a push would force or delete, whether its words say so or git's config does. `typed` is the rule of its words. */
export function pushRulings(typed: RuleId, subject: GitSubject, push: Push): Ruling[] {
  const { cwd, refs, remote, updates } = push;
  const { names, flags } = subject;
  const hold = (
    rule: RuleId,
    what: string,
    held: RefUpdate[],
    setting = held.find((u) => u.setting)?.setting,
  ): Ruling[] => {
    const sourceId = (source: string): string | undefined =>
      refs.ids.get(`refs/heads/${source}`) ??
      refs.ids.get(source) ??
      (source && refs.ids.size > 0 ? commitOf(cwd, source) : '');
    const binds = held.flatMap(({ source, branch, tip }) => [branch, tip ?? '', sourceId(source) ?? '']);
    const why = setting ? `. That comes from ${oneLine(setting)} in git's config` : '';
    const way = setting && typed === 'git.push' ? `, which \`${plainPush(push)}\` leaves out` : '';
    return [ask(rule, `it would ${what}${why}${way}`, [remote, ...binds])];
  };
  const every = `branches of ${oneLine(remote)}`;
  const unseen = 'with no lease, so commits that nobody here has seen can be lost';
  if (push.mirrors) {
    const setting = flags.includes('mirror') ? undefined : `remote.${remote}.mirror`;
    return hold('git.push-force', `overwrite ${every} ${unseen}, and delete those that are not here`, updates, setting);
  }
  const unknown = names === null;
  const sent = updates.filter(({ source }) => source !== '');
  const forced = sent.filter(({ force }) => force || flags.includes('force'));
  const deleted = updates.filter(({ source }) => source === '');
  const rulings: Ruling[] = [];
  if (typed === 'git.push-force' && (unknown || forced.length === 0))
    rulings.push(...hold(typed, `overwrite ${every} ${unseen}`, sent));
  else if (forced.length > 0)
    rulings.push(...hold('git.push-force', `overwrite ${named(push, forced)} ${unseen}`, forced));
  if ((typed === 'git.push-delete' && unknown) || (flags.includes('prune') && updates.some(({ swept }) => swept)))
    rulings.push(...hold('git.push-delete', `delete ${every} from the remote`, updates));
  else if (deleted.length > 0)
    rulings.push(...hold('git.push-delete', `delete ${named(push, deleted)} from the remote`, deleted));
  if (!subject.leases?.length || typed === 'git.push-force') return rulings;
  if (unknown) return [...rulings, ...hold('git.push-lease', `rewrite the history of ${every}`, sent)];

  const defaults = defaultBranches(push.refs, push.remote);
  const leased = sent.filter((update) => !update.force && isLeased(subject, update));
  const others = leased.filter(({ branch }) => !defaults.includes(branch));
  const rewritten = leased.filter((update) => !others.includes(update) && !onlyAdvances(push, update));
  const what = `rewrite the history of the default branch, ${named(push, rewritten)}`;
  return [
    ...rulings,
    ...(rewritten.length > 0 ? hold('git.push-lease', what, rewritten) : []),
    ...leaseRulings(subject, push, others, defaults),
  ];
}
