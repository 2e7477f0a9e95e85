import { basename, dirname, join, resolve } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { realPath } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { statOf } from '../../base/state/disk.ts';
import { oneLine } from '../../base/text/printable.ts';
import { stampOf } from '../../parse/graph/files.ts';
import { indexPath } from '../../parse/graph/store.ts';
import type { Context, HostRules } from '../../record/model/context.ts';
import { loadPolicy } from '../../record/policy/policy.ts';
import { listPending, type Pending } from '../apply/pending.ts';
import { LedgerIndex } from './ledger-index.ts';

const LEDGER = 'ledger.jsonl';

/** What the dashboard and the terminal view look at. Nothing that takes one writes anything. */
export interface ViewSource {
  /** The repository's folder name, or the copy's. */
  name: string;
  project: Project;
  hosts: HostRules;
  /** It is a state folder alone: the worktree and the transcripts that it names are not at hand. */
  copy: boolean;
  ledger: LedgerIndex;
}

function open(name: string, project: Project, hosts: HostRules, copy: boolean): ViewSource {
  const { dir } = project.state;
  const ledger = new LedgerIndex(join(dir, LEDGER));
  ledger.refresh();
  return { name, project: { ...project, state: { dir, dry: true } }, hosts, copy, ledger };
}

export const openSource = (project: Project, hosts: HostRules): ViewSource =>
  open(basename(project.root), project, hosts, false);

/** A state folder that was copied from somewhere else, or the ledger in one. */
export function openCopy(given: string, hosts: HostRules): ViewSource {
  const path = realPath(resolve(given));
  const dir = [
    path,
    join(path, 'gate'),
    join(path, '.git', 'gate'),
    ...(basename(path) === LEDGER ? [dirname(path)] : []),
  ].find((folder) => statOf(join(folder, LEDGER))?.isFile());
  if (!dir)
    throw new InputError(
      `${oneLine(given)} ${statOf(path) ? `holds no ${LEDGER}` : 'does not exist'}`,
      "Give --state a copy of a repository's .git/gate folder.",
    );
  // Nothing can lie under a file, so every look at the worktree finds it empty.
  const project = { root: join(dir, LEDGER), git: null, worktree: '', state: { dir, dry: true } };
  const name = basename(dir) === 'gate' ? `${basename(dirname(dir))}/gate` : basename(dir);
  return open(name, project, hosts, true);
}

/** With the policy as it is now. */
export const contextOf = ({ project, hosts }: ViewSource): Context => ({
  project,
  policy: loadPolicy(project),
  hosts,
  caller: null,
});

/** Takes in what is new, and returns text that changes whenever a view might. It costs a few `stat` calls when nothing has. */
export function refresh({ ledger, project }: ViewSource): string {
  ledger.refresh();
  // Approvals, holds and learned facts are replaced by a rename, which changes their folder's time.
  const stamps = [project.state.dir, indexPath(project, 'index.json')].map((path) => stampOf(statOf(path)));
  return [ledger.revision, ...stamps].join(' ');
}

/** What `gate pending` lists. A copy has no policy files on disk to compare. */
export const waiting = (source: ViewSource): Pending[] =>
  listPending(contextOf(source)).filter(({ kind }) => kind !== 'policy' || !source.copy);

export interface SourceStatus extends Pick<ViewSource, 'name' | 'copy'> {
  /** Null in a copy, which lacks the config file. */
  mode: string | null;
  off: boolean;
  records: number;
  damaged: number;
}

export function statusOf(source: ViewSource): SourceStatus {
  const { name, copy, ledger } = source;
  const policy = copy ? null : contextOf(source).policy;
  return {
    name,
    copy,
    mode: policy?.mode ?? null,
    off: policy?.off ?? false,
    records: ledger.slots.length,
    damaged: ledger.damaged,
  };
}
