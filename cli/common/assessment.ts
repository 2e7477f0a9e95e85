import { count, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { isPlainProceed } from '../../gate/judge/decision/decide.ts';
import { decisionName, factLines, wayOut } from '../../gate/judge/decision/messages.ts';
import type { AssessedFile, Assessment } from '../../gate/record/model/assessment.ts';
import { learnedLines } from './learned.ts';

function reach({ fan_in, fan_in_percentile, blast_radius }: AssessedFile): string {
  if (!fan_in || !blast_radius) return '';
  const radius = `${blast_radius.complete ? '' : 'at least '}${count(blast_radius.files, 'file')}`;
  return `, fan-in ${fan_in} (percentile ${fan_in_percentile}), blast radius ${radius}`;
}

/** An assessment as text. Only one that was `recorded` is an approval. */
export function describeAssessment(assessment: Assessment, recorded: boolean): string[] {
  const { rule, reason, scores, files } = assessment;
  const id = shortId(assessment.id);
  const approved = recorded ? [`Approved for a day. Make exactly this change, or run \`gate apply ${id}\`.`] : [];
  return [
    `${decisionName(assessment)}  ${id}  ${rule}: ${reason}`,
    ...files.map(
      (file) =>
        `  ${file.operation}  ${oneLine(file.path)}  +${file.added} -${file.removed}  ${file.criticality} ${file.kind}${file.out_of_scope ? ', outside scope' : ''}${reach(file)}`,
    ),
    `  expected loss ${scores.expected_loss.toFixed(2)}, RAU ${scores.rau.toFixed(2)}, confidence ${scores.confidence.toFixed(2)}`,
    ...learnedLines(assessment.learned),
    ...factLines(assessment).map((fact) => `  ${fact}`),
    ...(isPlainProceed(assessment) ? approved : [wayOut(assessment, id, { again: `run \`gate assess ${id}\` again` })]),
  ];
}
