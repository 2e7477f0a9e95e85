import { join, posix } from 'node:path';
import picomatch from 'picomatch/posix';
import { InputError } from '../../base/errors/errors.ts';
import { defaultBranches, listRefs } from '../../base/repo/git/refs.ts';
import { readHead } from '../../base/repo/head.ts';
import { inside } from '../../base/repo/paths.ts';
import { cleanPattern } from '../../base/repo/patterns.ts';
import { absoluteOf, nameOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { listed, oneLine } from '../../base/text/printable.ts';
import type { Context } from '../../record/model/context.ts';
import { type BoundsSource, describeUnread, readDocuments, statAt } from './documents.ts';
import type { BoundedPath } from './markdown.ts';
import type { Adapter } from './presets.ts';
import { filesBelow, filesCovered, type RepositoryFiles, readRepositoryFiles } from './repository-files.ts';

/** A bounds file, as `gate bounds` writes it. */
export interface Derived {
  branch?: string;
  editable_paths: string[];
  forbidden_areas: string[];
  task_files?: string[];
  /** `files` is how many the path covered when it was found. */
  sources: (BoundsSource & { files: number })[];
}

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

/**
 * The bounds that a repository's documents state. `given` is the absolute path of one document, or of a folder of them.
 * `warn` is told of each rule that gave no bound, also when none did.
 */
export async function deriveBounds(
  { project, hosts }: Pick<Context, 'project' | 'hosts'>,
  adapter: Adapter,
  given: string | undefined,
  warn: (message: string) => void,
): Promise<Derived> {
  const tree = await readRepositoryFiles(project, hosts.instructionFiles);
  const { branch } = readHead(project);
  const all = documentsOf(project, adapter, tree, given);
  if (all.length === 0)
    throw new InputError(`no file matches ${listed(adapter.files) || 'the adapter'}`, 'Name the file to read.');
  const files = adapter.one_task && given === undefined ? ofBranch(all, branch) : all;
  const { sources, unread, outside } = readDocuments(project, files, adapter, tree);
  for (const rule of unread) warn(describeUnread(rule));
  for (const { path, file, line } of outside)
    warn(`${oneLine(file)}:${line} names ${oneLine(path)}, which is outside the repository and is left out.`);
  if (adapter.one_task && files.length > 1 && given === undefined)
    warn(`${listed(files)} were read together. Name one to narrow the bounds.`);
  if (sources.length === 0)
    throw new InputError(
      `no editable or forbidden path was found in ${listed(files)}`,
      'Empty bounds would allow everything, so none were made. Name the paths there, or write bounds.json yourself.',
    );
  const paths = (bound: BoundedPath['bound']): string[] =>
    sources.filter((source) => source.bound === bound).map(({ path }) => path);
  const ticked =
    adapter.text === 'tasks' ? files.filter((file) => inside(project.root, absoluteOf(project, file))) : [];
  // A task that is planned on the default branch is carried out on another.
  const isTasks = adapter.one_task && branch && !defaultBranches(listRefs(project.root)).includes(branch);
  return {
    ...(isTasks && { branch }),
    editable_paths: paths('editable'),
    forbidden_areas: paths('forbidden'),
    ...(ticked.length > 0 && { task_files: ticked }),
    sources: sources.map((source) => ({ ...source, files: filesCovered(tree, source.path).length })),
  };
}
