import { readHead, reflogSize } from '../../base/repo/head.ts';
import { count } from '../../base/text/printable.ts';
import type { Snapshot } from '../authorship/open-calls.ts';
import type { SessionContext } from '../model/context.ts';
import { POLICY_PATHS } from '../policy/files.ts';
import { isUnsaved, statusPaths } from '../session/content-id.ts';
import { identify } from './contents.ts';
import { type NamedPath, namedFiles } from './named-files.ts';
import { survey } from './survey.ts';

const MAX_SKIPPED = 50;

/** Saves the worktree as HEAD plus every file that HEAD does not hold exactly, with the ignored files among `named`. */
export function takeSnapshot({ project, caller }: SessionContext, named: NamedPath[] = []): Snapshot {
  const head = readHead(project).commit;
  const status = statusPaths(project);
  const dirty = status.filter((path) => !path.endsWith('/'));
  const { mode, unusual, over, submodules } = survey(project, head, `${caller.session} ${caller.turn}`, dirty);
  const ignored = namedFiles(project, named);
  // What the command is aimed at comes first, in case the caps run out.
  const files = identify(project, [...new Set([...POLICY_PATHS, ...ignored.files, ...dirty, ...unusual])]);
  const skipped = [
    ...ignored.skipped,
    ...status.filter((path) => path.endsWith('/')).map((path) => `${path} (a nested repository)`),
    ...submodules.map((path) => `${path}/ (a submodule)`),
    ...(over > 0 ? [`the exact line ends or modes of ${count(over, 'unchanged file')}`] : []),
    ...files.filter(([, id]) => isUnsaved(id)).map(([path]) => `${path} (past the caps)`),
  ];
  const more = skipped.length > MAX_SKIPPED ? [`and ${skipped.length - MAX_SKIPPED} more`] : [];
  return {
    head,
    reflog: project.git ? reflogSize(project.git) : 0,
    mode,
    files,
    dirty,
    skipped: [...new Set(skipped.slice(0, MAX_SKIPPED)), ...more],
  };
}
