import { join } from 'node:path';
import * as z from 'zod/mini';
import { plainlyTrackedFiles } from '../../base/repo/git/files.ts';
import { treeEntries } from '../../base/repo/git/objects.ts';
import { dirtyFiles } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { worktreeEntry } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import type { Context } from '../model/context.ts';
import { CAPS } from './caps.ts';

// A file that git calls unchanged need not be copied, because HEAD has it. That fails where line ends are converted, a filter
// runs, git was told not to look, or the mode is more than git records. A survey finds those files, and they are copied too.

const NAME = 'survey.json';
const PLAIN_FILE = 0o100644;

const shape = () =>
  z.object({
    /** HEAD and the turn. When either changes, the tree is surveyed again. */
    key: z.string(),
    /** The mode of every tracked file that is not in `unusual`. */
    mode: z.number(),
    unusual: z.array(z.string()),
    /** How many more there were than a checkpoint can hold. */
    over: z.number(),
    submodules: z.array(z.string()),
  });
type Survey = z.infer<ReturnType<typeof shape>>;
const FORMAT: Format<Survey> = { version: 1, verbatim: true, shape };

function commonest(values: number[]): number | undefined {
  const counts = new Map<number, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

function examine(root: string, head: string): Omit<Survey, 'key'> {
  const entries = treeEntries(root, head, { sizes: true });
  const files = entries.flatMap((entry) => {
    const stat = entry.gitMode === '160000' ? null : statOf(join(root, entry.path));
    return stat ? [{ ...entry, mode: stat.mode, converted: stat.size !== entry.size }] : [];
  });
  const mode = commonest(files.filter(({ gitMode }) => gitMode === '100644').map((file) => file.mode)) ?? PLAIN_FILE;
  // A filter can change bytes and keep their number.
  const ordinary = new Set(plainlyTrackedFiles(root));
  const unusual = files
    .filter((file) => file.converted || file.mode !== mode || !ordinary.has(file.path))
    .map(({ path }) => path);
  const submodules = entries.filter(({ gitMode }) => gitMode === '160000').map(({ path }) => path);
  return {
    mode,
    unusual: unusual.slice(0, CAPS.newFiles),
    over: Math.max(0, unusual.length - CAPS.newFiles),
    submodules,
  };
}

/**
 * The survey for this HEAD and turn. Changed files join it until the next one, since a checkout can leave them unchanged to
 * git with other bytes than they had.
 */
export function surveyNow({ project, caller }: Context): Survey {
  const head = readHead(project).commit;
  const key = `${head} ${caller?.session} ${caller?.turn}`;
  if (head === null) return { key, mode: PLAIN_FILE, unusual: [], over: 0, submodules: [] };
  const name = worktreeEntry(project, NAME);
  const stored = readDocument(project.state, name, FORMAT);
  const found = stored?.key === key ? stored : { key, ...examine(project.root, head) };
  const changed = dirtyFiles(project.root).flatMap(({ path, untracked }) => (untracked ? [] : path));
  const current = { ...found, unusual: [...new Set([...found.unusual, ...changed])].slice(0, CAPS.newFiles) };
  if (found !== stored || current.unusual.length > found.unusual.length)
    writeDocument(project.state, name, FORMAT, current);
  return current;
}
