import { count, oneLine } from '../../base/text/printable.ts';
import { type Action, mayHaveHappened, severityRank } from '../../judge/transcript/actions.ts';
import { nounOf } from '../../parse/shell/core/rules.ts';
import { type Finding, isKind } from '../../record/model/finding.ts';
import { type Paint, unpainted } from './paint.ts';
import type { Report, ReportedFile } from './report.ts';

/** With rows cut to 300 characters, three sections of this many stay far below what a host will show. */
const SCREEN_ROWS = 6;

export const sessionName = ({ session_id }: Pick<Report, 'session_id'>): string =>
  oneLine(session_id ?? 'unknown').slice(0, 8);

export function headline(report: Report, paint: Paint = unpainted): string {
  const { verdict, churn } = report.scope;
  return `gate  ${paint(report.tier)}  scope ${paint(verdict)}  ${count(churn.files, 'file')} +${churn.added} -${churn.removed}  session ${sessionName(report)}`;
}

export function section(title: string, rows: string[], paint: Paint, most = Number.POSITIVE_INFINITY): string[] {
  const cut = rows.length > most ? [...rows.slice(0, most), `and ${rows.length - most} more`] : rows;
  return rows.length > 0 ? [paint(title, 'title'), ...cut.map((row) => `  ${row}`)] : [];
}

export const actionText = ({ command, rule, target }: Action): string => command ?? `${nounOf(rule)} ${target}`;

export function actionRow(action: Action, paint: Paint): string {
  const { severity, detail, outcome, event_index, command, target } = action;
  const doubt = outcome === 'succeeded' ? '' : mayHaveHappened(action) ? 'may have run' : outcome;
  // `rm a b` is two actions with one command.
  const which = action.edit && command && !command.endsWith(` ${target}`) ? `(${oneLine(target, 60)})` : '';
  const words = [oneLine(actionText(action), 80), which, detail, doubt, paint(`#${event_index}`, 'quiet')];
  return [paint(severity.padEnd(8), severity), ...words].filter(Boolean).join('  ');
}

export function findingRows(findings: Finding[], paint: Paint = unpainted): string[] {
  const width = findings.reduce((most, { kind }) => Math.max(most, kind.length), 0);
  const order = ['BLOCK', 'WARN', 'NOTE'];
  return findings
    .toSorted((a, b) => order.indexOf(a.level) - order.indexOf(b.level))
    .map(({ kind, level, text }) => `${paint(kind.padEnd(width), level)}  ${oneLine(text, 300)}`);
}

export const isIrreversible = (action: Action): boolean =>
  action.reversibility === 'irreversible' && mayHaveHappened(action);

function summary(actions: Action[]): string[] {
  const tally = new Map<string, number>();
  const lesser = actions.filter((one) => mayHaveHappened(one) && one.severity !== 'info' && !isIrreversible(one));
  for (const { rule } of lesser) tally.set(nounOf(rule), (tally.get(nounOf(rule)) ?? 0) + 1);
  const calls = (outcome: string, commands: boolean): number =>
    new Set(
      actions
        .filter((action) => action.outcome === outcome && (action.command !== undefined) === commands)
        .map(({ call_id }) => call_id),
    ).size;
  const unsuccessful = ['failed', 'denied'].flatMap((outcome) =>
    [true, false]
      .filter((commands) => calls(outcome, commands) > 0)
      .map((commands) => `${count(calls(outcome, commands), commands ? 'command' : 'call')} ${outcome}`),
  );
  return [...[...tally].slice(0, 8).map(([noun, amount]) => count(amount, noun)), ...unsuccessful];
}

function details(actions: Action[], findings: Finding[], paint: Paint, most?: number): string[] {
  const irreversible = actions.filter(isIrreversible).sort((a, b) => severityRank(b) - severityRank(a));
  const holds = findings.filter((found) => isKind(found, 'unfinished'));
  return [
    ...section(
      'Unfinished',
      holds.map(({ text }) => oneLine(text)),
      paint,
      most,
    ),
    ...section('Irreversible', [...new Set(irreversible.map((action) => actionRow(action, paint)))], paint, most),
    ...section(
      'Needs a look',
      findingRows(
        findings.filter((found) => !holds.includes(found)),
        paint,
      ),
      paint,
      most,
    ),
  ];
}

/** What is new since the last Stop. */
interface Turn {
  actions: Action[];
  findings: Finding[];
  /** It changed files that `gate rewind` can put back. */
  undo: boolean;
}

/** The report for Stop. It fits a screen, details only what is new, and is one line when none of that matters. */
export function renderTurn(report: Report, { actions, findings, undo }: Turn): string {
  const body = details(actions, findings, unpainted, SCREEN_ROWS);
  if (body.length === 0) return headline(report);
  const also = summary(actions);
  const footer = [
    also.length > 0 && `Also: ${also.join(', ')}`,
    `Details: gate report ${sessionName(report)}`,
    undo && 'Undo: gate rewind',
  ];
  return [headline(report), ...body, footer.filter(Boolean).join('     ')].join('\n');
}

export const fileRow = ({ path, change, added, removed, edits }: ReportedFile): string =>
  `${change.padEnd(8)}  ${oneLine(path)}  +${added} -${removed}  ${count(edits, 'edit')}`;

export const callCount = ({ tool_calls, subagent_tool_calls: more }: Report): string =>
  `${count(tool_calls, 'tool call')}${more > 0 ? `, and ${more} by subagents` : ''}`;

/** The whole session, for `gate report`. With `everything`, harmless actions are listed too. */
export function renderReport(report: Report, paint: Paint, everything: boolean): string[] {
  const rest = report.actions.filter(
    (action) => !isIrreversible(action) && (everything || !mayHaveHappened(action) || action.severity !== 'info'),
  );
  const runs = report.runs
    .filter(({ kind }) => kind !== 'required')
    .map(({ kind, result, command, summary: line, event_index }) =>
      [
        paint(result.padEnd(8), result),
        kind.padEnd(9),
        oneLine(command, 80),
        line && oneLine(line),
        event_index && paint(`#${event_index}`, 'quiet'),
      ]
        .filter(Boolean)
        .join('  '),
    );
  return [
    headline(report, paint),
    ...details(report.actions, report.scope.findings, paint),
    ...section('Files', [...report.files, ...report.escapes].map(fileRow), paint),
    ...section(
      'Other actions',
      rest.map((action) => actionRow(action, paint)),
      paint,
    ),
    ...section('Checks', runs, paint),
    callCount(report),
  ];
}
