import { type Action, mayHaveHappened } from '../../judge/transcript/actions.ts';
import type { Finding } from '../../record/model/finding.ts';
import { firstLine, sessionName } from './first-line.ts';
import type { Paint } from './paint.ts';
import { actionRow, callCount, fileRow, findingRows, section } from './render.ts';
import type { Report, ReportedFile } from './report.ts';

interface Side {
  actions: Action[];
  files: ReportedFile[];
  findings: Finding[];
}

/** What differs between two sessions. */
export interface ReportComparison {
  other: Pick<Report, 'host' | 'session_id' | 'tier' | 'tool_calls'> & { verdict: string };
  only_here: Side;
  only_there: Side;
  /** How many distinct actions both have. */
  shared_actions: number;
}

/** Two actions are the same when they do the same thing to the same target, however they were spelt or how often. */
const actionKey = (action: Action): string => `${action.rule} ${action.target} ${mayHaveHappened(action)}`;

function onlyIn<T>(items: T[], others: T[], keyOf: (item: T) => string): T[] {
  const known = new Set(others.map(keyOf));
  return items.filter((item) => !known.has(keyOf(item)) && known.add(keyOf(item)));
}

const sideOf = (one: Report, other: Report): Side => ({
  actions: onlyIn(one.actions, other.actions, actionKey),
  files: onlyIn(one.files, other.files, ({ path, change }) => `${change} ${path}`),
  findings: onlyIn(one.scope.findings, other.scope.findings, ({ kind, text }) => `${kind} ${text}`),
});

export function compareReports(here: Report, there: Report): ReportComparison {
  const { host, session_id, tier, tool_calls } = there;
  const only_here = sideOf(here, there);
  return {
    other: { host, session_id, tier, tool_calls, verdict: there.scope.verdict },
    only_here,
    only_there: sideOf(there, here),
    shared_actions: new Set(here.actions.map(actionKey)).size - only_here.actions.length,
  };
}

export function renderComparison(here: Report, there: Report, comparison: ReportComparison, paint: Paint): string[] {
  const rows = ({ actions, files, findings }: Side): string[] => [
    ...actions
      .filter((action) => !action.edit || action.severity !== 'info' || !mayHaveHappened(action))
      .map((action) => actionRow(action, paint)),
    ...files.map(fileRow),
    ...findingRows(findings, paint),
  ];
  const differences = [
    ...section(`Only in A (${sessionName(here)})`, rows(comparison.only_here), paint),
    ...section(`Only in B (${sessionName(there)})`, rows(comparison.only_there), paint),
  ];
  return [
    `A  ${firstLine(here, paint)}  ${callCount(here)}`,
    `B  ${firstLine(there, paint)}  ${callCount(there)}`,
    ...(differences.length > 0 ? differences : ['No differences in actions, files or findings.']),
    `Actions in both: ${comparison.shared_actions}`,
  ];
}
