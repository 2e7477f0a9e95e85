import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { InputError } from '../../base/errors/errors.ts';
import { readHead } from '../../base/repo/head.ts';
import { inside } from '../../base/repo/paths.ts';
import { cleanPattern } from '../../base/repo/patterns.ts';
import { absoluteOf, nameOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBytes } from '../../base/state/disk.ts';
import { decodeText, requireNoNul } from '../../base/text/decode.ts';
import { requireSize } from '../../base/text/limits.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { Context } from '../../record/model/context.ts';
import { readFields, splitDocument } from './fields.ts';
import { type BoundedPath, readLinks, readMarkdown } from './markdown.ts';
import type { Adapter } from './presets.ts';
import { filesBelow, type RepositoryFiles, readRepositoryFiles, repositoryFilesOf } from './repository-files.ts';

interface BoundsSource extends BoundedPath {
  file: string;
}

/** A bounds file, as `gate bounds` writes it. */
export interface Derived {
  branch?: string;
  editable_paths: string[];
  forbidden_areas: string[];
  task_files?: string[];
  sources: BoundsSource[];
}

const statAt = (path: string) => statSync(path, { throwIfNoEntry: false });

function matching({ root }: Project, globs: string[], tree: RepositoryFiles): string[] {
  const found = globs.map(cleanPattern).flatMap((glob) => {
    const { base, isGlob } = picomatch.scan(glob);
    if (!isGlob) return [glob];
    const among = base === '' ? tree.files : statAt(join(root, base))?.isDirectory() ? filesBelow(root, base) : [];
    const isMatch = picomatch(glob, { dot: true });
    return among.filter((file) => isMatch(file));
  });
  return [...new Set(found)].filter((file) => statAt(join(root, file))?.isFile()).sort();
}

/** The documents to read: the named file, those in the named folder, or those of the whole repository. */
function documentsOf(project: Project, adapter: Adapter, tree: RepositoryFiles, given?: string): string[] {
  if (given === undefined || given === project.root) return matching(project, adapter.files, tree);
  const name = nameOf(project, given);
  const stat = statAt(given);
  if (!stat) throw new InputError(`${oneLine(name)} does not exist`, 'Check the path.');
  if (!stat.isDirectory()) return [name];
  const isMatch = picomatch(
    adapter.files.map((glob) => posix.basename(cleanPattern(glob))),
    { dot: true },
  );
  return filesBelow(given, '')
    .filter((file) => isMatch(posix.basename(file)))
    .map((file) => posix.join(name, file));
}

/** Spec Kit names the branch after the feature's folder, and people often do likewise elsewhere. */
function ofBranch(files: string[], branch: string | null): string[] {
  const name = posix.basename(branch ?? '');
  const own = files.filter((file) => file.split('/').some((part) => part.replace(/\.spec\.md$/, '') === name));
  return own.length > 0 ? own : files;
}

function readDocument(project: Project, file: string, adapter: Adapter, whole: RepositoryFiles): BoundsSource[] {
  const absolute = absoluteOf(project, file);
  requireSize(statAt(absolute)?.size ?? 0, 4, oneLine(file), 'Name a smaller document, or write bounds.json yourself.');
  const text = decodeText(readBytes(absolute) ?? Buffer.alloc(0))
    .replace(/\r\n?/g, '\n')
    .normalize('NFC');
  requireNoNul(text, oneLine(file));
  const { data, body } = splitDocument(text, file);
  const folder = inside(project.root, absolute) === null ? '.' : posix.dirname(file);
  const start = adapter.relative_to === 'file' ? folder : '.';
  const tree =
    start === '.'
      ? whole
      : repositoryFilesOf(
          whole.files.flatMap((path) => (path.startsWith(`${start}/`) ? [path.slice(start.length + 1)] : [])),
          whole.instructionFiles,
        );
  const from =
    (base: string) =>
    (found: BoundedPath): BoundsSource => {
      const path = found.path.replaceAll('\\', '/');
      // A path that starts with one of the root's folders, and none of this file's, was written from the root.
      const [first = ''] = path.split('/');
      const rooted = first === '' || (whole.paths.has(first) && !whole.paths.has(posix.join(base, first)));
      return {
        ...found,
        path: posix.join(rooted ? '.' : base, path.startsWith('../') && base === '.' ? posix.join(folder, path) : path),
        file,
      };
    };
  const prose = readMarkdown(body, adapter, tree, oneLine(file));
  const fields = readFields(data, file, adapter).map(
    (found): BoundedPath =>
      prose.forbidsItself && adapter.text === 'rules' ? { ...found, bound: 'forbidden' } : found,
  );
  const sources = [
    ...[...fields, ...prose.found].map(from(start)),
    ...readLinks(body, adapter.links).map(from(folder)),
  ];
  // A task list cites the plan and the spec that lie beside it.
  return adapter.text === 'tasks' && folder !== '.'
    ? sources.filter(
        ({ path, bound }) =>
          bound === 'forbidden' ||
          !/(^|\/)(plan|spec|design|requirements|research|data-model|tasks)\.md$/.test(path) ||
          !(path.startsWith('**/') || path.startsWith(`${folder}/`)),
      )
    : sources;
}

/** Each bound once. A bare name is dropped where the document also gives that file's folder. */
function distinct(sources: BoundsSource[]): BoundsSource[] {
  const key = ({ bound, path }: BoundsSource): string => `${bound} ${cleanPattern(path)}`;
  const forbidden = new Set(sources.filter(({ bound }) => bound === 'forbidden').map(({ path }) => cleanPattern(path)));
  const placed = new Set(
    sources.filter(({ path }) => !path.includes('*')).map(({ bound, path }) => `${bound} **/${posix.basename(path)}`),
  );
  const seen = new Set<string>();
  return sources.filter((source) => {
    const dropped =
      seen.has(key(source)) ||
      placed.has(key(source)) ||
      (source.bound === 'editable' && forbidden.has(cleanPattern(source.path)));
    seen.add(key(source));
    return !dropped;
  });
}

/** The bounds that a repository's documents state. `given` is the absolute path of one document, or of a folder of them. */
export async function deriveBounds(
  { project, hosts }: Pick<Context, 'project' | 'hosts'>,
  adapter: Adapter,
  given?: string,
): Promise<{ bounds: Derived; warnings: string[] }> {
  const tree = await readRepositoryFiles(project, hosts.instructionFiles);
  const { branch } = readHead(project);
  const all = documentsOf(project, adapter, tree, given);
  if (all.length === 0)
    throw new InputError(`no file matches ${listed(adapter.files) || 'the adapter'}`, 'Name the file to read.');
  const files = adapter.one_task && given === undefined ? ofBranch(all, branch) : all;
  const found = files.flatMap((file) => readDocument(project, file, adapter, tree));
  const isOutside = ({ path }: BoundsSource): boolean => /^(\.\.(\/|$)|!|~\/|[a-z]:\/)/i.test(path);
  const unusable = found.filter(isOutside);
  const sources = distinct(found.filter((source) => !isOutside(source)));
  if (sources.length === 0)
    throw new InputError(
      `no editable or forbidden path was found in ${listed(files)}`,
      'Empty bounds would allow everything, so none were made. Name the paths there, or write bounds.json yourself.',
    );
  const paths = (bound: BoundedPath['bound']): string[] =>
    sources.filter((source) => source.bound === bound).map(({ path }) => path);
  const ticked =
    adapter.text === 'tasks' ? files.filter((file) => inside(project.root, absoluteOf(project, file))) : [];
  return {
    bounds: {
      ...(adapter.one_task && branch && { branch }),
      editable_paths: paths('editable'),
      forbidden_areas: paths('forbidden'),
      ...(ticked.length > 0 && { task_files: ticked }),
      sources,
    },
    warnings: [
      ...unusable.map(
        ({ path, file, line }) =>
          `${oneLine(file)}:${line} names ${oneLine(path)}, which is outside the repository and is left out.`,
      ),
      ...(adapter.one_task && files.length > 1 && given === undefined
        ? [`${listed(files)} were read together. Name one to narrow the bounds.`]
        : []),
    ],
  };
}
