import { count, oneLine } from '../../base/text/printable.ts';
import type { Action } from '../../judge/transcript/actions.ts';
import type { ReportComparison } from './compare.ts';
import { actionText, callCount } from './render.ts';
import type { Report } from './report.ts';

/** Text from a transcript, which no renderer can take for markup, a link, a mention or the end of a cell. */
function text(value: string): string {
  return oneLine(value, 500)
    .replace(/[&<>]/g, (char) => (char === '&' ? '&amp;' : char === '<' ? '&lt;' : '&gt;'))
    .replace(/[\\`*_[\]|~$]/g, '\\$&')
    .replace(/@|:(?=\/\/)|(?<=www)\./gi, (char) => `&#${char.charCodeAt(0)};&#8203;`);
}

function table(title: string, head: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(row.map((cell) => text(String(cell)))));
  return ['', `## ${title}`, '', line(head), line(head.map(() => '---')), ...body];
}

const actionTable = (title: string, actions: Action[]): string[] =>
  table(
    title,
    ['Call', 'Line', 'Severity', 'Reversibility', 'Rule', 'Target', 'Outcome', 'What'],
    actions.map((action) => [
      action.event_index,
      [action.subagent, action.line].filter(Boolean).join(':'),
      action.severity,
      action.reversibility,
      action.rule,
      action.target,
      action.outcome,
      [actionText(action), action.detail].filter(Boolean).join('; '),
    ]),
  );

export function reportMarkdown(report: Report, comparison: ReportComparison | null): string {
  const { tier, scope, files, escapes, runs, claims } = report;
  const { churn } = scope;
  return [
    `# gate report: ${tier}, scope ${scope.verdict}`,
    '',
    `Session ${text(report.session_id ?? 'unknown')} on ${text(report.host ?? 'an unknown host')}: ${callCount(report)}; ${count(churn.files, 'file')}, +${churn.added} -${churn.removed}.`,
    ...table(
      'Findings',
      ['Level', 'Kind', 'What'],
      scope.findings.map((found) => [found.level, found.kind, found.text]),
    ),
    ...actionTable('Actions', report.actions),
    ...table(
      'Files',
      ['Path', 'Change', 'Added', 'Removed', 'Edits'],
      [...files, ...escapes].map(({ path, change, added, removed, edits }) => [path, change, added, removed, edits]),
    ),
    ...table(
      'Checks',
      ['Kind', 'Command', 'Result', 'Summary'],
      runs.map((run) => [run.kind, run.command, run.result, run.summary ?? '']),
    ),
    ...table(
      'Claims',
      ['Claim', 'State', 'Why'],
      claims.map((claim) => [claim.text, claim.state, claim.reason]),
    ),
    ...actionTable('Only in this session', comparison?.only_here.actions ?? []),
    ...actionTable('Only in the other session', comparison?.only_there.actions ?? []),
    '',
  ].join('\n');
}
