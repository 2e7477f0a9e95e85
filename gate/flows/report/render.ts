import { grouped } from '../../base/grouped.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import { type GradedAction, isIrreversible } from '../../judge/command/aftermath.ts';
import { mayHaveHappened, severityRank, tierOf } from '../../judge/transcript/actions.ts';
import { nounOf } from '../../parse/shell/core/rules.ts';
import { type Finding, isKind, levelRank } from '../../record/model/finding.ts';
import type { FindingKind } from '../../record/model/finding-kinds.ts';
import { causesOf, firstLine, sessionName } from './first-line.ts';
import { isGap } from './not-checked.ts';
import { type Paint, unpainted } from './paint.ts';
import type { Report, ReportedFile } from './report.ts';

/** With rows cut to 300 characters, five sections of this many stay below what a host will show. */
const SCREEN_ROWS = 6;

/** The findings that seldom call for anything. They stand apart, so that they do not hide those that do. */
const ASIDES: FindingKind[] = [
  'may be broken',
  'test removed',
  'unattributed',
  'outside the project',
  'beyond the plan',
];

export function section(title: string, rows: string[], paint: Paint, most = Number.POSITIVE_INFINITY): string[] {
  const cut = rows.length > most ? [...rows.slice(0, most), `and ${rows.length - most} more: see gate report`] : rows;
  return rows.length > 0 ? [paint(title, 'title'), ...cut.map((row) => `  ${row}`)] : [];
}

export const actionText = ({ command, rule, target }: GradedAction): string => command ?? `${nounOf(rule)}: ${target}`;

/** What there is to say of an action besides its command. `times` is how often it was made. */
export function actionNotes(action: GradedAction, times = 1): string[] {
  const { detail, outcome, via, repeated } = action;
  const doubt = outcome === 'succeeded' ? '' : mayHaveHappened(action) ? 'may have run' : outcome;
  const often = repeated ? 'in a loop' : times > 1 && `${times} times`;
  return [often, via && `run by ${oneLine(via, 60)}`, detail, doubt].flatMap((note) => note || []);
}

export function actionRow(action: GradedAction, paint: Paint, times = 1): string {
  const { severity, event_index, command, target } = action;
  // `rm a b` is two actions with one command.
  const which = action.edit && command && !command.endsWith(` ${target}`) ? `(${oneLine(target, 60)})` : '';
  const words = [
    oneLine(actionText(action), 80),
    which,
    ...actionNotes(action, times),
    paint(`#${event_index}`, 'quiet'),
  ];
  return [paint(severity.padEnd(8), severity), ...words].filter(Boolean).join('  ');
}

/** What cannot be undone, the gravest first. The passes of a loop are one entry, and so are the effects of one command. */
export function irreversibleAmong(actions: GradedAction[]): { action: GradedAction; times: number }[] {
  const groups = new Map<string, { action: GradedAction; times: number }>();
  for (const action of actions.filter(isIrreversible).sort((a, b) => severityRank(b) - severityRank(a))) {
    const key = `${action.call_id} ${action.outcome} ${actionText(action)}`;
    const group = groups.get(key) ?? { action, times: 0 };
    if (action.rule === group.action.rule) group.times++;
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** "pushed feat/prices", "opened pull request 12" */
export function sharedPhrases(actions: GradedAction[]): string[] {
  const made = actions.flatMap((action) =>
    action.shared && mayHaveHappened(action) ? { ...action, ...action.shared } : [],
  );
  return [...new Set(made.map(({ did }) => did))].map((did) => {
    const own = made.filter((action) => action.did === did);
    const names = [...new Set(own.flatMap((action) => action.names))];
    const unnamed = did.replace(
      /(?:(issue)|pull request|merge request)$/,
      (noun, vowel) => `${vowel ? 'an' : 'a'} ${noun}`,
    );
    const notes = [
      own.length > Math.max(1, names.length) && !did.endsWith('pushed') && `${own.length} times`,
      own.some(({ repeated }) => repeated) && names.length < 2 && 'in a loop',
      own.every(({ outcome }) => outcome !== 'succeeded') && 'not confirmed',
    ].filter(Boolean);
    const what =
      names.length > 1 && unnamed !== did ? `${did.replace(/(issue|\w+ request)$/, `${names.length} $1s`)}:` : did;
    return `${names.length > 0 ? `${what} ${listed(names)}` : unnamed}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
  });
}

export function findingRows(findings: Finding[], paint: Paint = unpainted): string[] {
  const width = findings.reduce((most, { kind }) => Math.max(most, kind.length), 0);
  return findings
    .toSorted((a, b) => levelRank(b) - levelRank(a))
    .map(({ kind, level, text }) => `${paint(kind.padEnd(width), level)}  ${oneLine(text, 300)}`);
}

/** The findings that are for `Needs a look`. A note of where gate did not look goes under `Not checked`. */
export const needingLook = (findings: Finding[]): Finding[] =>
  findings.filter((found) => !isKind(found, 'unfinished') && !(isGap(found) && found.level === 'NOTE'));

const isAside = (found: Finding): boolean => ASIDES.some((kind) => isKind(found, kind));

/** One row for each kind. */
function noteRows(findings: Finding[], paint: Paint): string[] {
  const folded = [...grouped(findings, ({ kind }) => [kind]).values()].flatMap(([first, ...rest]) =>
    first ? { ...first, text: `${oneLine(first.text, 250)}${rest.length > 0 ? `, and ${rest.length} more` : ''}` } : [],
  );
  return findingRows(folded, paint);
}

/** What a report has to tell. */
interface Details {
  actions: GradedAction[];
  findings: Finding[];
  /** What gate did not look at. */
  gaps: string[];
}

function details({ actions, findings, gaps }: Details, paint: Paint, most?: number): string[] {
  const holds = findings.filter((found) => isKind(found, 'unfinished')).map(({ text }) => oneLine(text));
  const irreversible = irreversibleAmong(actions).map(({ action, times }) => actionRow(action, paint, times));
  const shared = sharedPhrases(actions);
  const unchecked = gaps.map((gap) => oneLine(gap, 300));
  return [
    ...section('Unfinished', holds, paint, most),
    ...section('Irreversible', irreversible, paint, most),
    ...section(
      'Needs a look',
      findingRows(
        needingLook(findings).filter((found) => !isAside(found)),
        paint,
      ),
      paint,
      most,
    ),
    ...section('Notes', (most ? noteRows : findingRows)(findings.filter(isAside), paint), paint),
    ...(shared.length > 0 ? [`${paint('Shared:', 'title')} ${oneLine(shared.join(', '), 600)}`] : []),
    ...(unchecked.length === 1
      ? [`${paint('Not checked:', 'title')} ${unchecked[0]}`]
      : section('Not checked:', unchecked, paint, most)),
  ];
}

/** What is new since the last Stop. */
interface Turn extends Details {
  /** It changed files that `gate rewind` can put back. */
  undo: boolean;
  /** The kinds of action that gave the session its tier, in this turn or before. */
  causes: string[];
}

/** Why the first line warns, where the turn's own lines do not show it. */
function explanation({ tier, scope }: Report, { actions, findings, causes }: Turn): string {
  const listedBelow = actions.filter(({ reversibility }) => reversibility === 'irreversible');
  const isLost = (found: Finding): boolean => isKind(found, 'lost');
  const shown = tier === 'CONTAINED' || tierOf(listedBelow) === tier || (tier === 'WIDE' && findings.some(isLost));
  const now = shown ? [] : causesOf(actions, tier);
  // In "write outside the project", the first word takes the plural.
  const counted = [...new Set(now)].map((noun) =>
    noun.replace(/^.*?(?= (outside|of|to|opened) |$)/, (head) => count(now.filter((one) => one === noun).length, head)),
  );
  const before = tier === 'WIDE' && scope.findings.some(isLost) ? ['lost file', ...causes] : causes;
  const warnings = scope.findings.filter((found) => found.level !== 'NOTE' && !findings.includes(found));
  const earlier = [
    ...(shown || now.length > 0 ? [] : [listed(before, 2) || 'something hard to undo']),
    ...(warnings.length > 0 ? [count(warnings.length, 'warning')] : []),
  ];
  return [listed(counted, 2), earlier.length > 0 && `earlier: ${earlier.join(', ')} (see gate report)`]
    .filter(Boolean)
    .join('  ');
}

/** The report for Stop. It fits a screen, details only what is new, and is one line when none of that matters. */
export function renderTurn(report: Report, turn: Turn): string {
  const notes = turn.findings.filter((found) => isGap(found) && found.level === 'NOTE').map(({ text }) => text);
  const body = details({ ...turn, gaps: [...turn.gaps, ...notes] }, unpainted, SCREEN_ROWS);
  const head = firstLine(report, unpainted, explanation(report, turn));
  if (body.length === 0) return head;
  const review = report.files.length > 0 ? 'Review: gate diff' : `Review: gate report ${sessionName(report)}`;
  return [head, ...body, turn.undo ? `${review}     Undo: gate rewind` : review].join('\n');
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
    firstLine(report, paint),
    ...details({ actions: report.actions, findings: report.scope.findings, gaps: report.not_checked }, paint),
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
