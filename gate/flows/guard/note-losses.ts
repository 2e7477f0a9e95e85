import { isAbsolute, posix } from 'node:path';
import { lazy } from '../../base/memo.ts';
import type { Project } from '../../base/repo/project.ts';
import { listed } from '../../base/text/printable.ts';
import { shellWord } from '../../base/text/quote.ts';
import { recordedVersion } from '../../record/authorship/authorship.ts';
import type { CommandCall } from '../../record/authorship/open-calls.ts';
import type { Checkpoint, SavedStep } from '../../record/checkpoint/checkpoint-log.ts';
import { hasCopy, holdersAmong } from '../../record/checkpoint/contents.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { addFindings } from '../../record/session/session.ts';

const MAX_NAMED = 10;

/** What a running program keeps beside its data, and removes when it ends. */
const RUNTIME_FILE = /\.(log(\.\d+)?|pid|lock|swp)$|-(wal|shm|journal)$/;
const LOG = /\.(log|out|jsonl|ndjson)$|(^|\/)logs?\//;

/** A log that has only become longer has been added to. An id that is no hash has the size in it. */
const isLongerLog = ({ path, before, after }: SavedStep): boolean =>
  LOG.test(path) && Number(after?.split(':')[1]) >= Number(before?.split(':')[1]);

const foldersOf = (paths: string[]): string[] => [...new Set(paths.map((path) => `${posix.dirname(path)}/`))];

/** The files whose earlier content is now nowhere: not in the store, not in git, and not under another name. */
function lostFiles(project: Project, steps: SavedStep[]): string[] {
  const unsaved = steps.filter(
    ({ before, after, commit }) => before && before !== after && !commit && !hasCopy(project.state, before),
  );
  const isMoved = lazy(() =>
    holdersAmong(
      project,
      steps.map(({ path }) => path),
    ),
  );
  return unsaved
    .filter((step) => !step.before?.startsWith('stat:0:') && !isLongerLog(step) && !isMoved().has(step.before ?? ''))
    .filter((step) => recordedVersion(project, step.path, step.before)?.owner !== 'session')
    .map(({ path }) => path);
}

/** Puts in the report what a command took that the person would not expect, each with its way back if it has one. */
export function noteLosses(
  context: SessionContext,
  call: CommandCall,
  { id, steps }: Checkpoint,
  gone: string[],
): void {
  const { project } = context;
  const lost = [...lostFiles(project, steps), ...gone.map((folder) => `${folder}/`)];
  const isLost = new Set(lost);
  const taken = steps.filter(({ path, before, after }) => before !== null && before !== after && !isLost.has(path));
  // The report's list of files has the ignored ones that a command names. A test run may rewrite its own, but not delete them.
  const ignored = taken
    .filter(({ ignored, inferred, owner, after }) => ignored && (owner === 'session' ? inferred : after === null))
    .filter((step) => recordedVersion(project, step.path, step.before) === undefined && !RUNTIME_FILE.test(step.path));
  const beside = ignored.filter(({ path }) => isAbsolute(path));
  const [deleted = [], changed = []] = [true, false].map((isGone) =>
    ignored.filter(({ path, after }) => !isAbsolute(path) && (after === null) === isGone).map(({ path }) => path),
  );
  const discarded = call.destructive
    ? taken.filter(
        ({ path, before, ignored, commit }) => !ignored && !commit && recordedVersion(project, path, before)?.inferred,
      )
    : [];
  const doubtful = [...discarded, ...beside];
  const unwatched = (call.tree?.loose?.cut ?? []).map((folder) => `${folder || '.'}/`);
  const back = (paths: string[]): string =>
    `gate rewind ${id}${paths.length === 1 ? ` --path ${shellWord(paths[0] ?? '')}` : ''}`;
  const about = (paths: string[]): string => `${listed(paths)}, by ${call.label}: ${back(paths)}`;
  addFindings(context, [
    ...lost.slice(0, MAX_NAMED).map((path) => finding('lost', `${path}, by ${call.label}`, { key: path })),
    ...(lost.length > MAX_NAMED
      ? [
          finding(
            'lost',
            `${listed(foldersOf(lost.slice(MAX_NAMED)), 10)}: ${lost.length - MAX_NAMED} more files, by ${call.label}`,
          ),
        ]
      : []),
    ...(deleted.length > 0 ? [finding('ignored files deleted', about(deleted))] : []),
    ...(changed.length > 0 ? [finding('ignored files changed', about(changed), { key: changed.join() })] : []),
    ...(doubtful.length > 0 ? [finding('may have been yours', about(doubtful.map(({ path }) => path)))] : []),
    ...(unwatched.length > 0
      ? [
          finding(
            'folders not checked',
            `${listed(unwatched)}: too many files to watch, so changes there are not saved`,
            { key: 'unwatched' },
          ),
        ]
      : []),
  ]);
}
