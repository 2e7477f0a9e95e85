import { InputError } from '../../gate/base/errors/errors.ts';
import { localTime } from '../../gate/base/text/time.ts';
import type { LogEntry } from '../../gate/flows/report/log.ts';
import { type AssessmentDetail, assessmentDetail } from '../../gate/flows/views/assessments.ts';
import type { ViewSource } from '../../gate/flows/views/source.ts';
import { decisionName, factLines } from '../../gate/judge/decision/messages.ts';
import { termsOf } from '../../math/terms.ts';
import { learnedLines } from '../common/learned.ts';
import { diffLines, type Line, lines } from './lines.ts';

const section = (title: string, body: Line[]): Line[] =>
  body.length > 0 ? [...lines(''), ...lines(title, 'title'), ...body] : [];
const indented = (rows: string[]): Line[] => rows.map((row) => ({ text: `  ${row}`, tone: 'plain' }));

function scoreRows({ inputs, assessment }: AssessmentDetail): string[] {
  const { events, expected_loss, gain, review_cost, margin, rau } = termsOf(inputs);
  const sum = Object.entries({ gain, loss: expected_loss, review: review_cost, uncertainty: margin });
  return [
    ...events.map(
      ({ event, p_event, disutility, loss: share }) =>
        `${event.padEnd(26)} chance ${p_event.toFixed(3)} x cost ${disutility.toFixed(2)} = ${share.toFixed(3)}`,
    ),
    `${sum.map(([name, value]) => `${name} ${value.toFixed(2)}`).join(' - ')} = RAU ${rau.toFixed(2)}`,
    `confidence ${assessment.scores.confidence.toFixed(2)}`,
  ];
}

function assessmentLines(detail: AssessmentDetail): Line[] {
  const { assessment, diffs, history } = detail;
  const { decision, reason, files } = assessment;
  const fileRows = files.map(
    ({ operation, path, added, removed, criticality, kind, out_of_scope }) =>
      `${operation}  ${path}  +${added} -${removed}  ${criticality} ${kind}${out_of_scope ? ', outside scope' : ''}`,
  );
  return [
    ...lines(`${decisionName(assessment)}: ${reason}`, decision === 'proceed' ? 'good' : 'warn'),
    ...indented([...fileRows, ...factLines(assessment)]),
    ...section('Score', [...indented(scoreRows(detail)), ...lines(learnedLines(assessment.learned))]),
    ...section(
      'History',
      indented(
        history.map(
          ({ at, type, text }) =>
            `${localTime(Date.parse(at)).slice(11)}  ${type.padEnd(10)}  ${text.replace(/^[0-9a-f]{12} */, '')}`,
        ),
      ),
    ),
    ...section(
      'Diff',
      diffs.flatMap((diff) =>
        diff.text === undefined ? lines(`${diff.path}: ${diff.missing}`, 'quiet') : diffLines(diff.text),
      ),
    ),
  ];
}

function fieldLines({ v, at, session, type, text, ...fields }: LogEntry): Line[] {
  return Object.entries(fields).flatMap(([name, value]) => {
    const rows = [value ?? []]
      .flat()
      .flatMap((item) => (typeof item === 'string' ? item.split('\n') : JSON.stringify(item)));
    return lines(rows.map((row, index) => `${(index === 0 ? name : '').padEnd(11)} ${row}`));
  });
}

/** A record about a candidate shows that candidate's assessment. Any other shows its own fields. */
export function detailsOf(source: ViewSource, entry: LogEntry): Line[] {
  const session = entry.session ? `  session ${entry.session}` : '';
  const head = lines(`${entry.type}  ${localTime(Date.parse(entry.at))}${session}`, 'title');
  const id = entry.type === 'assessment' ? entry.assessment.id : 'id' in entry ? entry.id : null;
  try {
    if (id) return [...head, ...assessmentLines(assessmentDetail(source, id, entry.at))];
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return [...head, ...fieldLines(entry)];
}
