import { count, oneLine } from '../../base/text/printable.ts';
import type { GradedAction } from '../../judge/command/aftermath.ts';
import { isKind, levelRank } from '../../record/model/finding.ts';
import type { ReportComparison } from './compare.ts';
import { checkName, STATE_WORDS } from './first-line.ts';
import { actionNotes, actionText, callCount, irreversibleAmong, needingLook, sharedPhrases } from './render.ts';
import type { Report } from './report.ts';

/** Beyond this many, the list of files is folded away too. */
const OPEN_FILES = 20;

/** Text from a transcript, which no renderer can take for markup, a link, a mention or the end of a cell. */
function text(value: string): string {
  return oneLine(value, 500)
    .replace(/[&<>]/g, (char) => (char === '&' ? '&amp;' : char === '<' ? '&lt;' : '&gt;'))
    .replace(/[\\`*_[\]|~$]/g, '\\$&')
    .replace(/@|:(?=\/\/)|(?<=www)\./gi, (char) => `&#${char.charCodeAt(0)};&#8203;`);
}

function table(head: string[], rows: (string | number)[][]): string[] {
  if (rows.length === 0) return [];
  const line = (cells: string[]): string => `| ${cells.join(' | ')} |`;
  const body = rows.map((row) => line(row.map((cell) => text(String(cell)))));
  return [line(head), line(head.map(() => '---')), ...body];
}

const actionTable = (actions: GradedAction[]): string[] =>
  table(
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

const part = (title: string, lines: string[]): string[] => (lines.length > 0 ? [`## ${title}`, '', ...lines, ''] : []);

const folded = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? ['<details>', `<summary>${title}</summary>`, '', ...lines, '', '</details>', ''] : [];

const bullets = (items: string[]): string[] => items.map((item) => `- ${item}`);

function changes({ files, escapes, scope }: Report): string[] {
  const { churn, bounded, out_of_scope, forbidden_hits } = scope;
  const all = [...files, ...escapes];
  if (all.length === 0) return ['No files changed.'];
  const within = bounded && out_of_scope.length + forbidden_hits.length === 0 ? ", within the task's paths" : '';
  const rows = table(
    ['File', 'Change', 'Lines'],
    all.map(({ path, change, added, removed }) => [path, change, `+${added} -${removed}`]),
  );
  return [
    `${count(churn.files, 'file')}, +${churn.added} -${churn.removed}${within}.`,
    '',
    ...(all.length > OPEN_FILES ? folded(count(all.length, 'file'), rows).slice(0, -1) : rows),
  ];
}

function checks(report: Report): string[] {
  if (report.checks.length === 0) return ['No check has run on these changes.'];
  return [
    'Since the last change of source:',
    '',
    ...table(
      ['Check', 'Command', 'Result'],
      report.checks.map((check) => [checkName(check), check.command, STATE_WORDS[check.state]]),
    ),
  ];
}

/** The report as a pull request's description. What a reviewer needs comes first, and the record is folded away. */
export function reportMarkdown(report: Report, comparison: ReportComparison | null): string {
  const { tier, scope, actions, runs, claims } = report;
  const waiting = scope.findings.filter((found) => isKind(found, 'unfinished'));
  const looks = [...needingLook(scope.findings), ...waiting].sort((a, b) => levelRank(b) - levelRank(a));
  const irreversible = irreversibleAmong(actions).map(({ action, times }) => {
    const notes = actionNotes(action, times);
    return text(`${actionText(action)}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`);
  });
  return [
    ...part('What changed', changes(report)),
    ...part('Checks', checks(report)),
    ...part('Needs a look', bullets(looks.map((found) => `**${text(found.kind)}**: ${text(found.text)}`))),
    ...part('Cannot be undone', bullets(irreversible)),
    ...part('Shared', bullets(sharedPhrases(actions).map(text))),
    ...part('Not checked', bullets(report.not_checked.map(text))),
    ...part('Only in this session', actionTable(comparison?.only_here.actions ?? [])),
    ...part('Only in the other session', actionTable(comparison?.only_there.actions ?? [])),
    ...folded(callCount(report), actionTable(actions)),
    ...folded(
      'The last run of each check',
      table(
        ['Kind', 'Command', 'Result', 'Summary'],
        runs.map((run) => [run.kind, run.command, run.result, run.summary ?? '']),
      ),
    ),
    ...folded(
      "The agent's claims",
      table(
        ['Claim', 'State', 'Why'],
        claims.map((claim) => [claim.text, claim.state, claim.reason]),
      ),
    ),
    `gate report: ${tier}${scope.bounded ? `, scope ${scope.verdict}` : ''}. Session ${text(report.session_id ?? 'unknown')} on ${text(report.host ?? 'an unknown host')}.`,
    '',
  ].join('\n');
}
