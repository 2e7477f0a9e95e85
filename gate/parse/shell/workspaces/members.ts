import { readdirSync } from 'node:fs';
import { join, posix } from 'node:path';
import { cached } from '../../../base/memo.ts';
import { ancestors } from '../../../base/repo/paths.ts';
import { isRecord, recordOf } from '../../../base/text/json.ts';
import { readJson } from '../../../base/text/jsonc.ts';
import { spend } from '../core/budget.ts';
import type { Invocation } from '../core/invocation.ts';
import { smallText } from '../core/script-file.ts';
import type { Classifier } from '../core/setting.ts';

const MAX_FOLDERS = 20_000;

/** One package of a monorepo. */
export interface Member {
  name: string;
  folder: string;
  /** Its folder within the workspace, which is empty for the root. */
  path: string;
  manifest: Record<string, unknown>;
  /** The members that it depends on, and those that depend on it. */
  needs: Member[];
  neededBy: Member[];
}

export interface Workspace {
  root: Member;
  /** All but the root. */
  members: Member[];
}

/** The strings of a list, or a string alone. */
export const stringsOf = (value: unknown): string[] => [value].flat().filter((item) => typeof item === 'string');

const textAt = ({ classifier }: Invocation, path: string): string | undefined =>
  classifier.written.get(path) ?? smallText(path);

export function jsonAt(call: Invocation, folder: string, name: string): Record<string, unknown> | undefined {
  const text = textAt(call, join(folder, name));
  return text === undefined ? undefined : recordOf(readJson(text, true).value);
}

/** A test for a glob. In a package's name, `*` matches the slash after the scope too. */
export function globTest(pattern: string, isName = false): (text: string) => boolean {
  const flat = (text: string): string => (isName ? text.replaceAll('/', ':') : text);
  if (!/[*?[{(]/.test(pattern)) return (text) => text === pattern;
  const matches = (require('picomatch/posix') as typeof import('picomatch'))(flat(pattern), {
    dot: true,
    nonegate: true,
  });
  return (text) => matches(flat(text));
}

function subfolders(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.flatMap((entry) =>
      entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name) ? entry.name : [],
    );
  } catch {
    return [];
  }
}

/** The folders that a list of globs names, the shallowest first. */
export function foldersMatching(root: string, globs: string[]): string[] {
  const clean = (glob: string): string => posix.normalize(glob.replace(/^!/, '')).replace(/\/(package\.json)?$/, '');
  const excluded = globs.filter((glob) => glob.startsWith('!')).map((glob) => globTest(clean(glob)));
  const found = globs.flatMap((glob) => {
    if (glob.startsWith('!')) return [];
    const parts = clean(glob).split('/');
    const wild = parts.findIndex((part) => /[*?[{(]/.test(part));
    const queue = [parts.slice(0, wild === -1 ? undefined : wild).join('/')];
    for (const path of queue)
      if (queue.length < MAX_FOLDERS && (parts.includes('**') || path === '' || path.split('/').length < parts.length))
        for (const name of subfolders(join(root, path))) queue.push(posix.join(path, name));
    const matches = globTest(parts.join('/'));
    return queue.filter((path) => path !== '' && path !== '.' && matches(path));
  });
  return [...new Set(found)].filter((path) => !excluded.some((matches) => matches(path)));
}

/** The list under `packages:`. A YAML parser would double the size of the hook. */
function pnpmGlobs(text: string): string[] {
  const list = /^["']?packages["']?\s*:((?:.|\r?\n(?=[\s#\]-]))*)/m.exec(text.replace(/(^|\s)#.*/g, '$1'))?.[1] ?? '';
  return [...list.matchAll(/"([^"]*)"|'([^']*)'|(?!- )((?:\{[^}]*\}|[^\s,[\]])+)/g)].map(
    (match) => match[1] ?? match[2] ?? match[3] ?? '',
  );
}

function globsAt(call: Invocation, folder: string): string[] | undefined {
  const pnpm = textAt(call, join(folder, 'pnpm-workspace.yaml'));
  const { workspaces } = jsonAt(call, folder, 'package.json') ?? {};
  const lerna = jsonAt(call, folder, 'lerna.json');
  const globs = [
    ...pnpmGlobs(pnpm ?? ''),
    ...stringsOf(isRecord(workspaces) ? workspaces.packages : workspaces),
    ...stringsOf(lerna?.packages),
  ];
  if (globs.length > 0) return globs;
  return lerna ? ['packages/*'] : jsonAt(call, folder, 'nx.json') && [];
}

export function memberAt(root: string, path: string, manifest: Record<string, unknown> = {}): Member {
  const [name = posix.basename(path)] = stringsOf(manifest.name);
  return { name, folder: join(root, path), path, manifest, needs: [], neededBy: [] };
}

function readWorkspace(call: Invocation, folder: string, globs: string[]): Workspace {
  const members = foldersMatching(folder, globs).flatMap((path) => {
    const manifest = jsonAt(call, join(folder, path), 'package.json');
    return manifest ? memberAt(folder, path, manifest) : [];
  });
  const root = memberAt(folder, '', jsonAt(call, folder, 'package.json'));
  const byName = new Map(members.map((member) => [member.name, member]));
  for (const member of [root, ...members])
    for (const kind of ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'])
      for (const needed of Object.keys(recordOf(member.manifest[kind])).flatMap((name) => byName.get(name) ?? [])) {
        member.needs.push(needed);
        needed.neededBy.push(member);
      }
  return { root, members };
}

const known = new WeakMap<Classifier, Map<string, Workspace>>();

/** The monorepo that a call runs in. With none, `alone` gives the globs of the packages that the tool finds by itself. */
export function findWorkspace(call: Invocation, alone: string[] = []): Workspace | undefined {
  const { classifier, setting } = call;
  if (setting.cwd === null || setting.remote) return undefined;
  const workspaces = cached(known, classifier, () => new Map<string, Workspace>());
  for (const folder of ancestors(setting.cwd)) {
    const globs = workspaces.has(folder) ? [] : globsAt(call, folder);
    if (globs) {
      const workspace = cached(workspaces, folder, () => readWorkspace(call, folder, globs));
      spend(classifier, workspace.members.length / 10);
      return workspace;
    }
    if (folder === classifier.surroundings.root) break;
  }
  spend(classifier, 1000 * alone.length);
  const workspace = readWorkspace(call, setting.cwd, alone);
  return workspace.members.length > 0 || workspace.root.manifest.scripts ? workspace : undefined;
}

/** The member whose folder a call runs in. */
export const memberOf = ({ root, members }: Workspace, { setting }: Invocation): Member =>
  [...ancestors(setting.cwd ?? '/')].flatMap((folder) => members.find((member) => member.folder === folder) ?? [])[0] ??
  root;

/** Some members, and all that can be reached from them. */
export function reachable(start: Member[], by: 'needs' | 'neededBy'): Member[] {
  const all = new Set(start);
  for (const member of all) for (const next of member[by]) all.add(next);
  return [...all];
}
