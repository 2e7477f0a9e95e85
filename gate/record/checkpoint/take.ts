import { isAbsolute, join } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { Fault } from '../../base/errors/errors.ts';
import { dirtyPaths } from '../../base/repo/content-id.ts';
import { ignoredEntries, sharingStatus } from '../../base/repo/git/status.ts';
import { readHead, reflogSize } from '../../base/repo/head.ts';
import { count } from '../../base/text/printable.ts';
import type { Snapshot } from '../authorship/open-calls.ts';
import type { Context } from '../model/context.ts';
import { POLICY_PATHS } from '../policy/files.ts';
import { checkoutBeside } from '../session/checkouts.ts';
import { CAPS } from './caps.ts';
import { type Allowance, saveFiles } from './contents.ts';
import { filesBeside } from './files-beside.ts';
import { looseFiles } from './loose-files.ts';
import { freeRoom } from './prune.ts';
import type { Receipt } from './receipt.ts';
import { surveyNow } from './survey.ts';

const MAX_SKIPPED = 50;

interface SnapshotRequest {
  /** The files that were saved first. */
  receipt?: Receipt;
  /** The call may change files that it does not name, so ignored ones and nested repositories are saved too. */
  loose?: boolean;
  /** The folders in which it may do so, if any are outside the project. */
  folders?: string[];
}

/** Every snapshot of one call draws on the same allowances. */
interface Allowances {
  uncommitted: Allowance;
  ignored: Allowance;
  repositories: number;
}

function snapshotOf(context: Context, request: SnapshotRequest, left: Allowances): Snapshot {
  const { receipt, loose = false, folders = [] } = request;
  const { project, hosts } = context;
  const dirty = dirtyPaths(project);
  const { mode, unusual, over, submodules } = surveyNow(context);
  const first = new Set(receipt?.files.map(([path]) => path));
  const rest = (paths: string[]): string[] => paths.filter((path) => !first.has(path) && first.add(path));
  const own = saveFiles(project, rest([...POLICY_PATHS, ...dirty, ...unusual]), 'contents.json', left.uncommitted);

  const found = loose ? looseFiles(project, submodules) : undefined;
  // A host writes its own settings while a command runs, and a rewind must not take them back.
  const data = rest(found?.files ?? []).filter((path) => !hosts.projectSettings.includes(path));
  const ignored = saveFiles(project, data, 'ignored.json', left.ignored, { countsStored: true });
  const beside = rest(filesBeside(context, folders)).filter((path) => isAbsolute(path) && !hosts.isSettings(path));
  const outside = saveFiles(project, beside, 'beside.json', left.ignored, { countsStored: true });
  const repositories = found?.repositories ?? [];
  const entered = repositories.filter(() => left.repositories-- > 0);
  const nested = entered.flatMap((path) => {
    try {
      const there = { ...context, project: checkoutBeside(project, join(project.root, path)) };
      return { path, tree: snapshotOf(there, { loose }, left) };
    } catch (error) {
      if (error instanceof Fault && timeLeft() > 0) return [];
      throw error;
    }
  });
  const cut = [...(found?.cut ?? []), ...repositories.filter((path) => !nested.some((inner) => inner.path === path))];

  const skipped = [
    ...cut.map((path) => `${path || '.'}/ (not watched)`),
    ...(over > 0 ? [`the exact line ends or modes of ${count(over, 'unchanged file')}`] : []),
    ...[receipt?.unsaved ?? [], own.unsaved, ignored.unsaved, outside.unsaved]
      .flat()
      .map((path) => `${path} (past the caps)`),
    ...nested.flatMap(({ path, tree }) => tree.skipped.map((what) => `${path}: ${what}`)),
  ];
  const more = skipped.length > MAX_SKIPPED ? [`and ${skipped.length - MAX_SKIPPED} more`] : [];
  return {
    head: readHead(project).commit,
    reflog: project.git ? reflogSize(project.git) : 0,
    mode,
    files: [receipt?.files ?? [], own.files, ignored.files, outside.files].flat(),
    dirty,
    beside: beside.length > 0 ? beside : undefined,
    ignored: project.git ? ignoredEntries(project.root) : [],
    skipped: [...skipped.slice(0, MAX_SKIPPED), ...more],
    loose: found && { rebuilt: [...found.rebuilt, ...hosts.projectSettings], cut, submodules, nested },
  };
}

/** Saves the worktree as HEAD plus every file that HEAD does not hold exactly. */
export function takeSnapshot(context: Context, request: SnapshotRequest = {}): Snapshot {
  const bytes = Math.min(CAPS.unnamedBytes, freeRoom(context.project.state) / 2);
  const allowance = (): Allowance => ({ bytes, files: CAPS.newFiles, large: request.loose === true });
  const left = { uncommitted: allowance(), ignored: allowance(), repositories: CAPS.nestedRepositories };
  return sharingStatus(() => snapshotOf(context, request, left));
}
