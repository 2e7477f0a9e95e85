import { statSync } from 'node:fs';
import { posix } from 'node:path';
import { inside, realPath } from '../../base/repo/paths.ts';
import { cleanPattern } from '../../base/repo/patterns.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBytes } from '../../base/state/disk.ts';
import { decodeText, requireNoNul } from '../../base/text/decode.ts';
import { requireSize } from '../../base/text/limits.ts';
import { oneLine } from '../../base/text/printable.ts';
import { readFields, splitDocument } from './fields.ts';
import { type BoundedPath, readLinks, readMarkdown, type UnreadLine } from './markdown.ts';
import { type Adapter, ownFolderOf } from './presets.ts';
import { type RepositoryFiles, repositoryFilesOf } from './repository-files.ts';

export interface BoundsSource extends BoundedPath {
  file: string;
}

export interface UnreadRule extends UnreadLine {
  file: string;
}

interface Reading {
  sources: BoundsSource[];
  unread: UnreadRule[];
}

/** `@AGENTS.md` takes in another document. */
const IMPORT = /(?<!\S)@([\w./-]{1,200}\.md)\b/g;

export const statAt = (path: string) => statSync(path, { throwIfNoEntry: false });

function readDocument(
  project: Project,
  file: string,
  adapter: Adapter,
  whole: RepositoryFiles,
  importedAt?: string,
): Reading & { imports: string[]; start: string } {
  const absolute = absoluteOf(project, file);
  requireSize(statAt(absolute)?.size ?? 0, 4, oneLine(file), 'Name a smaller document, or write bounds.json yourself.');
  const text = decodeText(readBytes(absolute) ?? Buffer.alloc(0))
    .replace(/\r\n?/g, '\n')
    .normalize('NFC');
  requireNoNul(text, oneLine(file));
  const { data, body } = splitDocument(text, file);
  const folder = inside(project.root, absolute) === null ? '.' : posix.dirname(file);
  const home = posix.basename(folder) === ownFolderOf(posix.basename(file)) ? posix.dirname(folder) : folder;
  const start = adapter.relative_to === 'file' ? (importedAt ?? home) : '.';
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
  const isCited = ({ path, bound }: BoundsSource): boolean =>
    adapter.text === 'tasks' &&
    folder !== '.' &&
    bound === 'editable' &&
    /(^|\/)(plan|spec|design|requirements|research|data-model|tasks)\.md$/.test(path) &&
    (path.startsWith('**/') || path.startsWith(`${folder}/`));
  const imports = adapter.text === 'rules' ? [...body.matchAll(IMPORT)] : [];
  return {
    sources: sources.filter((source) => !isCited(source)),
    unread: prose.forbidsItself && fields.length > 0 ? [] : prose.unread.map((line) => ({ ...line, file })),
    imports: imports.map(([, path = '']) => posix.join(folder, path)),
    start,
  };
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

/**
 * What these documents say, and those in the repository that they take in. `outside` has the paths that lead out of it.
 * With `onFault`, a document that cannot be read does not stop the others.
 */
export function readDocuments(
  project: Project,
  files: string[],
  adapter: Adapter,
  tree: RepositoryFiles,
  onFault?: (error: unknown) => void,
): Reading & { outside: BoundsSource[] } {
  const seen = new Set<string>();
  const read = (file: string, importedAt?: string): Reading[] => {
    const real = realPath(absoluteOf(project, file));
    if (seen.has(real)) return [];
    if (importedAt !== undefined && (inside(project.root, real) === null || !statAt(real)?.isFile())) return [];
    seen.add(real);
    const reading = readDocument(project, file, adapter, tree, importedAt);
    // A file of instructions speaks of its own folder, whoever takes it in.
    const speaksOf = (name: string): string =>
      tree.instructionFiles.includes(posix.basename(name)) ? posix.dirname(name) : reading.start;
    return [reading, ...reading.imports.flatMap((name) => read(name, speaksOf(name)))];
  };
  const readings = files.flatMap((file) => {
    try {
      return read(file);
    } catch (error) {
      if (!onFault) throw error;
      onFault(error);
      return [];
    }
  });
  const found = readings.flatMap(({ sources }) => sources);
  const isOutside = ({ path }: BoundsSource): boolean => /^(\.\.(\/|$)|!|~\/|[a-z]:\/)/i.test(path);
  return {
    sources: distinct(found.filter((source) => !isOutside(source))),
    unread: readings.flatMap(({ unread }) => unread),
    outside: found.filter(isOutside),
  };
}

export const describeUnread = ({ file, line, kind, text }: UnreadRule): string =>
  `${oneLine(file)}:${line} ${kind === 'command' ? 'is about a command, which bounds cannot hold' : 'was not understood'}: ${oneLine(text, 120)}`;
