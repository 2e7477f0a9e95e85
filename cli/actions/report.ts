import { InputError } from '../../gate/base/errors/errors.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { buildReport, type Report } from '../../gate/flows/report/report.ts';
import { chooseSession } from '../../gate/flows/report/sessions.ts';
import type { Context } from '../../gate/record/model/context.ts';

export function reportOn(context: Context, which: string): Report {
  const { record, transcript } = chooseSession(context, which);
  const result = buildReport(context, record, transcript);
  if (result.host !== null) return result;
  const why = result.scope.findings.find(({ kind }) => kind === 'transcript')?.text ?? 'it has no messages';
  throw new InputError(
    `${oneLine(which)} is not a transcript of a host that gate knows (${why})`,
    "Give the session's .jsonl file, with one JSON object on each line.",
  );
}
