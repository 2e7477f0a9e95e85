import { isAbsolute, join, resolve } from 'node:path';
import { inside } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import type { Scene } from '../transcript/actions.ts';
import { type Aftermath, endedInFailure, type GradedAction, harmless } from './aftermath.ts';

/** git's line for each ref that it moved: what happened to it, and its name on the remote. */
const MOVED = /^ *[+*-]? +(\w+\.\.\.?\w+|\[new \w+\]|\[deleted\]) +(?:\S+ -> )?(\S+)/gm;
/** Branches that others build on or that are deployed, by their usual names. */
const LONG_LIVED =
  /^(main|master|trunk|default|dev|develop|development|next|stable|stage|staging|prod|production|gh-pages|releases?([/-].*)?|v?\d+(\.(\d+|x))+.*)$/;

/** What a fetch prints looks the same, under `From` instead of `To`. */
const pushOutput = ({ result }: Aftermath): string => result?.output.replace(/^From \S+\r?\n( .*\n?)*/gm, '') ?? '';

const isOnlyPush = ({ others }: Aftermath): boolean => !others.some(({ outgoing }) => outgoing?.by === 'push');

/** Whether it goes to a repository in a temp folder. A project that lives in one can have its real remote beside it. */
function goesToTemp(scene: Scene, aftermath: Aftermath): boolean {
  const { cwd, source = 'origin', config } = aftermath.effect?.outgoing ?? {};
  const given = config?.edits.findLast(({ key }) => key === `remote.${source}.url`)?.value;
  const printed = isOnlyPush(aftermath) ? /^To (\S+)/m.exec(pushOutput(aftermath))?.[1] : undefined;
  const url = (printed ?? given ?? source).replace(/^file:\/\//, '');
  if (!/^\.{0,2}\//.test(url) || (!cwd && !isAbsolute(url))) return false;
  const path = resolve(cwd ?? '/', url);
  const isProjects = cwd && inside(scene.root, cwd) !== null && !isAbsolute(source);
  return scene.isScratch(path) && !(isProjects && scene.isScratch(scene.root));
}

function defaultBranch({ root }: Scene, remote = 'origin'): string | undefined {
  const commonDir = statOf(root) ? findCheckout(root)?.commonDir : undefined;
  const head = commonDir && /^[\w.-]+$/.test(remote) ? readText(join(commonDir, 'refs/remotes', remote, 'HEAD')) : null;
  return head?.trim().replace(`ref: refs/remotes/${remote}/`, '');
}

/** The branches that the words of a push name, or null if it may send more, or gate cannot tell. */
function typedBranches(scene: Scene, { effect, branch }: Aftermath, output: string): string[] | null {
  const push = effect?.outgoing;
  if (!push?.names || push.flags.some((flag) => flag === 'all' || flag === 'tags')) return null;
  const steps = push.after ?? [];
  const switched = steps.findLast(({ kind }) => kind === 'create' || kind === 'switch');
  const isHere = push.cwd !== null && inside(scene.root, push.cwd) !== null;
  const current =
    /^branch '(\S+)' set up to track/im.exec(output)?.[1] ?? (switched ? switched.names?.[0] : isHere ? branch : null);
  const names = (push.names.length > 1 ? push.names.slice(1) : ['HEAD']).map((spec) => {
    const name = spec.replace(/^.*:/, '').replace(/^refs\/heads\//, '');
    return name === 'HEAD' || name === '@' ? current : name;
  });
  const isTag = (name: string): boolean =>
    name === 'tag' || steps.some(({ kind, names: made }) => kind === 'tag' && made?.[0] === name);
  const branches = names.flatMap((name) => (name && !isTag(name) ? name : []));
  return branches.length === names.length ? branches : null;
}

/** Grades a push by where it went and what it sent. */
export function gradedPush(action: GradedAction, scene: Scene, aftermath: Aftermath): GradedAction {
  const output = pushOutput(aftermath);
  const moved = [...output.matchAll(MOVED)].map(([, how = '', name = '']) => ({ how, name }));
  if (moved.length === 0 && endedInFailure(aftermath)) return { ...action, outcome: 'failed' };
  if (goesToTemp(scene, aftermath)) return harmless(action, 'to a temporary repository');
  const pushes = 1 + aftermath.others.filter(({ outgoing }) => outgoing?.by === 'push').length;
  if (!action.repeated && moved.length === 0 && (output.match(/^Everything up-to-date/gm)?.length ?? 0) >= pushes)
    return harmless(action, 'nothing was sent');
  if (action.rule !== 'git.push' && action.rule !== 'git.push-lease') return action;

  const typed = typedBranches(scene, aftermath, output);
  const own = isOnlyPush(aftermath) || !typed ? moved : moved.filter(({ name }) => typed.includes(name));
  if (own.some(({ how }) => how === '[new tag]' || how === '[deleted]')) return action;
  const names = own.length > 0 ? own.map(({ name }) => name) : typed;
  const main = defaultBranch(scene, aftermath.effect?.outgoing?.source);
  if (!names || names.some((name) => name === main || LONG_LIVED.test(name) || name.startsWith('refs/'))) return action;
  const did = own.some(({ how }) => how.includes('...')) ? 'force-pushed' : 'pushed';
  return { ...action, routine: true, shared: { did, names } };
}
