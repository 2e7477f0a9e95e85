import { resolve } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { realPath } from '../../base/repo/paths.ts';
import type { Effect, Outgoing } from '../../parse/shell/core/effect.ts';
import type { Context } from '../../record/model/context.ts';
import { unseenCost } from './git.ts';
import { scanCommit } from './git-commit.ts';
import { skipsHooks } from './git-hooks.ts';
import { pushRulings } from './git-push.ts';
import { type Push, planPush } from './git-push-plan.ts';
import { scanPush, unsentPaths } from './git-sent.ts';
import { leakRulings } from './leak-rulings.ts';
import { isScratch } from './outside.ts';
import { repositoryAt } from './repository.ts';
import type { Ruling } from './ruling.ts';
import { scanPackage, scanUpload } from './uploads.ts';

function goesToScratch(context: Context, { cwd, config, remote }: Push): boolean {
  const url = config.get(`remote.${remote}.pushurl`) ?? config.get(`remote.${remote}.url`) ?? remote;
  return /^(file:\/\/|\.{0,2}\/)/.test(url) && isScratch(context, realPath(resolve(cwd, url.replace('file://', ''))));
}

/** The plans of a push, without those from one temp folder to another. A clone in one can still push to a real remote. */
function realPushes(context: Context, push: Outgoing): Push[] {
  if (push.cwd === null) return [];
  const temporary = repositoryAt(context, push.cwd).kind === 'temporary';
  return planPush(realPath(push.cwd), push).filter((plan) => !temporary || !goesToScratch(context, plan));
}

const isPushed = (context: Context, effects: Effect[]): boolean =>
  effects.some(({ outgoing: push }) => push?.by === 'push' && realPushes(context, push).length > 0);

/** Whether a push sends source from the branch that is checked out. `uncommitted` says that a commit before it may add some. */
export function sendsSource(context: Context, outgoing: Outgoing, uncommitted: boolean): boolean {
  return realPushes(context, outgoing).some((push) => {
    const updates = push.updates.filter(({ source }) => source === push.current);
    const commits = uncommitted && push.steps.some(({ kind }) => kind === 'commit');
    return updates.length > 0 && (commits || unsentPaths({ ...push, updates }).some(isSource));
  });
}

/** Another config file can take hooks away, with no word of the command saying so. */
function hookRulings(context: Context, { rule }: Effect, outgoing: Outgoing): Ruling[] {
  const repository = repositoryAt(context, outgoing.cwd);
  const { HOME = homeFolder(), ...others } = outgoing.config?.variables ?? {};
  if (!('root' in repository) || (HOME === homeFolder() && Object.keys(others).length === 0)) return [];
  return skipsHooks({ context, rule, subject: { ...outgoing, flags: [outgoing.by] }, repository, earlier: [] });
}

/** What a commit, a push, an upload or a publish would cost. `later` holds the effects after it. */
export function outgoingRulings(context: Context, effect: Effect, later: Effect[]): Ruling[] {
  const { rule, target, outgoing } = effect;
  if (!outgoing) return [];
  const looks = context.policy.config.rules['secrets.leak'] !== 'pass';
  const { by, cwd } = outgoing;
  if (by === 'upload' || by === 'publish') {
    const look = by === 'upload' ? scanUpload : scanPackage;
    return looks && cwd !== null ? leakRulings(by, () => look(realPath(cwd), outgoing)) : [];
  }
  if (by === 'commit') {
    const counts =
      looks && cwd !== null && (repositoryAt(context, cwd).kind !== 'temporary' || isPushed(context, later));
    const leaks = counts ? leakRulings('commit', () => scanCommit(realPath(cwd), outgoing)) : [];
    return [...leaks, ...hookRulings(context, effect, outgoing)];
  }
  if (cwd === null) {
    const slight =
      !rule.startsWith('git.push-') || (rule === 'git.push-lease' && !/\b(main|master|trunk)\b/.test(target));
    return slight ? [] : [unseenCost(effect)];
  }
  const pushes = realPushes(context, outgoing);
  return [
    ...pushes.flatMap((push) => pushRulings(rule, outgoing, push)),
    ...pushes.flatMap((push) => (looks ? leakRulings('push', () => scanPush(push)) : [])),
    ...hookRulings(context, effect, outgoing),
  ];
}
