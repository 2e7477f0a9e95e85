import { hasContent } from '../../base/repo/content-id.ts';
import { readHead } from '../../base/repo/head.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { listed, shortId } from '../../base/text/printable.ts';
import { candidateIds, expandId, loadCandidate } from '../../record/approvals/candidate-store.ts';
import type { LedgerEntry } from '../../record/ledger/entries.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import type { Candidate } from '../../record/model/candidate.ts';
import { churn } from '../../record/model/churn.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import { type ChangeSet, kindOf } from './change-set.ts';

/** How what happened to a candidate departs from what was assessed and approved. */
function departures({ project, policy }: Context, { id, changes }: Candidate): Finding[] {
  const history: LedgerEntry[] = [];
  readLedger(project.state, 0, (entry) => {
    if ('id' in entry && entry.id === id) history.push(entry);
  });
  const strict = policy.mode === 'strict';
  const name = `candidate ${shortId(id)}`;
  const landed = history.findLast((entry) => entry.type === 'landed');
  if (landed?.match === 'different') return [finding('landed differently', `what landed is not ${name}`, { strict })];
  if (landed) return [];

  const holding = (side: 'before' | 'after'): string[] =>
    changes.filter(({ file }) => hasContent(absoluteOf(project, file.path), file[side])).map(({ file }) => file.path);
  const [waiting, written] = [holding('before'), holding('after')];
  const others = changes
    .map(({ file }) => file.path)
    .filter((path) => !waiting.includes(path) && !written.includes(path));
  const lacking = waiting.filter((path) => !written.includes(path));
  const approval = history.findLast((entry) => entry.type === 'approval');
  const moved = approval && lacking.length > 0 && approval.head !== readHead(project).commit;
  return [
    ...others.map((path) =>
      finding('landed differently', `${path} is neither as ${name} found it nor as it leaves it`, { strict, path }),
    ),
    ...(lacking.length > 0 && written.length > 0
      ? [finding('half landed', `${name} still lacks ${listed(lacking)}`, { strict })]
      : []),
    ...(moved ? [finding('HEAD moved', `HEAD is not the commit on which ${name} was approved`)] : []),
  ];
}

/** One stored candidate, landed or not, by its id or the start of it. */
export function changesFromCandidate(context: Context, prefix: string): ChangeSet {
  const { state } = context.project;
  const candidate = loadCandidate(state, expandId(prefix, candidateIds(state)));
  const versions = candidate.changes.map(({ file, before, after }) => ({ path: file.path, before, after }));
  return {
    files: versions.map(({ path, before, after }) => ({
      path,
      change: kindOf(before !== null, after !== null),
      ...churn(before, after),
    })),
    versions: (paths) => versions.filter(({ path }) => paths.includes(path)),
    configStands: false,
    isOnDisk: () => false,
    findings: departures(context, candidate),
  };
}
