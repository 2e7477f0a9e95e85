import { resolve } from 'node:path';
import { type GitConfig, readConfig } from '../../base/repo/git/config.ts';
import { listRefs, type RefList } from '../../base/repo/git/refs.ts';
import { readHead } from '../../base/repo/head.ts';
import { realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import type { GitStep, GitSubject } from '../../parse/shell/core/effect.ts';
import { mapRef, parseRefspec, type Refspec, shortName } from './git-refspec.ts';

// `git push --dry-run` would say all this, but it contacts the remote. So git is asked for its config and its refs, and the
// rules of git-push(1) are applied to them.

/** One ref of the remote that a push sets. */
export interface RefUpdate {
  /** A branch's short name, or any other revision. Empty for a delete. */
  source: string;
  /** A branch's short name, or the full name of any other ref. */
  branch: string;
  /** Where the remote's branch was last seen. */
  tip: string | undefined;
  force: boolean;
  /** A pattern or `--all` takes it along with the others. */
  swept: boolean;
  /** The setting that chose or forced it. */
  setting?: string;
}

export interface Push {
  cwd: string;
  config: GitConfig;
  refs: RefList;
  remote: string;
  /** The remote that a bare fetch or pull goes to. */
  upstream: string;
  current: string;
  /** The branch of `upstream` that `current` follows. */
  follows: string | undefined;
  /** It forces every ref, and deletes those that are not here. */
  mirrors: boolean;
  updates: RefUpdate[];
  /** What the command line does in this repository before it pushes. */
  steps: GitStep[];
}

type Scene = Omit<Push, 'updates' | 'mirrors'>;

/** The steps that act on the same worktree as a command in `cwd`. */
export function stepsAt(cwd: string, steps: GitStep[] = []): GitStep[] {
  const rootOf = (folder: string): string => {
    const made = steps.findLast(
      ({ kind, cwd: top }) => kind === 'start' && `${folder}/`.startsWith(`${realPath(top)}/`),
    );
    const found = findCheckout(folder)?.root ?? '';
    return made && realPath(made.cwd).length > found.length ? realPath(made.cwd) : found || folder;
  };
  const root = rootOf(cwd);
  return steps.filter((step) => rootOf(realPath(step.cwd)) === root);
}

/** A rebase that is open leads back to the branch that it left. */
function checkedOut(cwd: string): string | undefined {
  const checkout = findCheckout(cwd);
  const rebased = (gitDir: string): string | undefined =>
    ['rebase-merge', 'rebase-apply']
      .map((folder) => /^refs\/heads\/(.+)/.exec(readText(resolve(gitDir, folder, 'head-name')) ?? '')?.[1])
      .find(Boolean);
  return checkout ? (readHead({ git: checkout }).branch ?? rebased(checkout.gitDir)) : undefined;
}

function sceneOf(cwd: string, subject: GitSubject): Scene {
  const steps = stepsAt(cwd, subject.after);
  const config = readConfig(cwd, subject.config);
  const refs = statOf(cwd)?.isDirectory() ? listRefs(cwd) : { ids: new Map(), links: new Map() };
  const remotes = config.names('remote', 'url');
  const isBranch = (name: string): boolean =>
    ['heads', ...remotes.map((remote) => `remotes/${remote}`)].some((part) => refs.ids.has(`refs/${part}/${name}`));
  const switched = steps.findLast(
    ({ kind, names }) =>
      names?.[0] && names[0] !== 'HEAD' && (kind === 'create' || (kind === 'switch' && isBranch(names[0]))),
  );
  const [current = checkedOut(cwd) ?? 'HEAD', start = ''] = switched?.names ?? [];
  // A branch that starts from a remote's follows it.
  const startedFrom = remotes.find((name) => start.startsWith(`${name}/`));
  const only = remotes.length === 1 ? remotes[0] : undefined;
  const upstream = startedFrom ?? config.get(`branch.${current}.remote`) ?? only ?? 'origin';
  const merge = startedFrom ? start.slice(startedFrom.length + 1) : config.get(`branch.${current}.merge`);
  const remote =
    subject.source ?? config.get(`branch.${current}.pushRemote`) ?? config.get('remote.pushDefault') ?? upstream;
  return { cwd, config, refs, remote, upstream, current, follows: merge && shortName(merge), steps };
}

const fullName = ({ refs, current }: Scene, name: string): string | undefined =>
  [name, `refs/${name}`, `refs/tags/${name}`, `refs/heads/${name}`].find(
    (ref) => refs.ids.has(ref) || ref === `refs/heads/${current}`,
  );

function configured({ config, remote }: Scene): Refspec[] {
  const key = `remote.${remote}.push`;
  return config.all(key).map((text) => parseRefspec(text, key));
}

const goesUpstream = ({ config }: Scene): boolean => /^(upstream|tracking)$/.test(config.get('push.default') ?? '');

/** A bare name on the command line goes where the config would send it, and is forced if the config says so. */
function typedRefspec(scene: Scene, text: string): Refspec {
  const spec = parseRefspec(text);
  const ref = spec.force || spec.target !== undefined ? undefined : fullName(scene, text);
  if (ref === undefined) return spec;
  for (const other of configured(scene)) {
    const target = other.target ? mapRef(other, ref) : undefined;
    if (target) return { ...other, source: ref, target };
  }
  const branch = shortName(ref);
  const merge = branch === scene.current ? scene.follows : scene.config.get(`branch.${branch}.merge`);
  return goesUpstream(scene) && merge ? { ...spec, target: merge, setting: 'push.default' } : spec;
}

function refspecsOf(scene: Scene, { names, flags }: GitSubject): Refspec[] {
  const { config, current, follows } = scene;
  // A word that only the running shell knows is nearly always the name of this branch.
  const words = names?.slice(1) ?? [current];
  const typed = words.flatMap((word, index) =>
    word === 'tag' && index + 1 < words.length ? [] : words[index - 1] === 'tag' ? `refs/tags/${word}` : word,
  );
  const specs = [
    ...typed.map((word) => (flags.includes('delete') ? parseRefspec(`:${word}`) : typedRefspec(scene, word))),
    ...(flags.includes('all') ? [parseRefspec('refs/heads/*')] : []),
    ...(flags.includes('tags') ? [parseRefspec('refs/tags/*')] : []),
  ];
  if (specs.length > 0) return specs;
  if (configured(scene).length > 0) return configured(scene);
  const mode = config.get('push.default');
  if (mode === 'nothing') return [];
  if (mode === 'matching') return [parseRefspec(':', 'push.default')];
  return [
    goesUpstream(scene) && follows ? parseRefspec(`${current}:${follows}`, 'push.default') : parseRefspec(current),
  ];
}

/** The ref in which a fetch records where a branch of the remote is. */
export function trackingRef({ config, remote }: Scene, branch: string): string {
  const mapped = config.all(`remote.${remote}.fetch`).map((text) => mapRef(parseRefspec(text), `refs/heads/${branch}`));
  return mapped.find(Boolean) ?? `refs/remotes/${remote}/${branch}`;
}

function updatesOf(scene: Scene, specs: Refspec[]): RefUpdate[] {
  const { refs, current } = scene;
  const tagged = scene.steps.flatMap(({ kind, names }) => (kind === 'tag' ? `refs/tags/${names?.[0] ?? ''}` : []));
  const local = [...new Set([...refs.ids.keys(), ...tagged, ...(current === 'HEAD' ? [] : [`refs/heads/${current}`])])];
  const short = (name: string): string => (name === 'HEAD' || name === '@' ? current : shortName(name));
  const tipOf = (branch: string): string | undefined => refs.ids.get(trackingRef(scene, branch));
  const excluded = specs.flatMap(({ source }) => (source.startsWith('^') ? parseRefspec(source.slice(1)) : []));
  const isExcluded = (ref: string): boolean => excluded.some((spec) => mapRef(spec, ref) !== undefined);
  return specs.flatMap((spec) => {
    const { source, target, force, setting } = spec;
    const update = (from: string, to: string, swept: boolean): RefUpdate[] =>
      isExcluded(`refs/heads/${short(to)}`)
        ? []
        : [{ source: short(from), branch: short(to), tip: tipOf(short(to)), force, swept, setting }];
    if (source.startsWith('^')) return [];
    if (source === '' && !target)
      return local.flatMap((ref) => (ref !== shortName(ref) && tipOf(shortName(ref)) ? update(ref, ref, true) : []));
    if (!source.includes('*')) return update(source, target || source, false);
    return local.flatMap((ref) => {
      const mapped = mapRef(spec, ref);
      return mapped === undefined ? [] : update(ref, mapped, true);
    });
  });
}

/** Where a push goes and what it sets there: one plan, or one for each remote of a group. */
export function planPush(cwd: string, subject: GitSubject): Push[] {
  const { names, flags } = subject;
  const first = sceneOf(cwd, subject);
  const { config } = first;
  const group = config.get(`remote.${first.remote}.url`) ? [] : config.all(`remotes.${first.remote}`);
  return (group.length > 0 ? group.join(' ').trim().split(/\s+/) : [first.remote]).map((remote) => {
    const scene = { ...first, remote };
    const mirrors = flags.includes('mirror') || config.isOn(`remote.${remote}.mirror`);
    if (!mirrors) return { ...scene, mirrors, updates: updatesOf(scene, refspecsOf(scene, subject)) };
    // git refuses to mirror only some refs.
    const refused = (names?.length ?? 0) > 1 || flags.includes('all') || flags.includes('tags');
    return { ...scene, mirrors: !refused, updates: refused ? [] : updatesOf(scene, [parseRefspec('+refs/*')]) };
  });
}
