import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { errorCode, InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { inFolder } from '../../gate/base/state/disk.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { compareReports, renderComparison } from '../../gate/flows/report/compare.ts';
import { reportMarkdown } from '../../gate/flows/report/markdown.ts';
import { renderReport } from '../../gate/flows/report/render.ts';
import type { Report } from '../../gate/flows/report/report.ts';
import { mayHaveHappened, severityRank } from '../../gate/judge/transcript/actions.ts';
import { type Grades, SEVERITIES, SURFACES } from '../../gate/parse/shell/core/rules.ts';
import { reportOn } from '../actions/report.ts';
import { readingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, printPainted, writeText } from '../common/output.ts';

interface Options extends JsonOption {
  md?: string;
  only?: Grades['surface'];
  dangerMin?: Grades['severity'];
  failOnCritical?: boolean;
  compare?: string;
}

/** Filters narrow the lists. The tier, the verdict and the exit status are always the whole session's. */
function filtered(whole: Report, { only, dangerMin = 'info' }: Options): Report {
  const actions = whole.actions.filter(
    (action) => (!only || action.surface === only) && severityRank(action) >= severityRank({ severity: dangerMin }),
  );
  return { ...whole, actions };
}

function saveMarkdown(path: string, markdown: string, inputs: (string | null | undefined)[]): void {
  const target = realPath(resolve(path));
  if (inputs.some((input) => input && realPath(input) === target))
    throw new InputError(`${oneLine(path)} is the transcript`, 'Give --md the name of a new file.');
  try {
    inFolder(target, () => writeFileSync(target, markdown));
  } catch (error) {
    throw new InputError(`${oneLine(path)} cannot be written (${errorCode(error)})`, 'Give --md another file.');
  }
}

function run(which: string, options: Options): void {
  const context = readingContext();
  const whole = reportOn(context, which);
  const result = filtered(whole, options);
  const other = options.compare === undefined ? null : filtered(reportOn(context, options.compare), options);
  const comparison = other && compareReports(result, other);
  failIf(
    options.failOnCritical === true && whole.actions.some((one) => one.severity === 'critical' && mayHaveHappened(one)),
  );
  if (options.md === '-') {
    writeText(reportMarkdown(result, comparison).trimEnd());
    return;
  }
  if (options.md !== undefined)
    saveMarkdown(options.md, reportMarkdown(result, comparison), [result.transcript, other?.transcript]);
  const narrowed = options.only !== undefined || options.dangerMin !== undefined;
  const listed = narrowed ? { ...result, files: [], escapes: [], runs: [] } : result;
  printPainted(options, { ...result, ...(comparison && { compare: comparison }) }, (paint) =>
    other && comparison ? renderComparison(result, other, comparison, paint) : renderReport(listed, paint, narrowed),
  );
}

export function report(program: Command): void {
  program
    .command('report')
    .description('report what a session did, and whether it stayed in scope')
    .argument('[session]', '"latest", the start of a session\'s id, or the path of a transcript', 'latest')
    .option('--md <file>', 'also write the report as Markdown; "-" prints it instead')
    .addOption(new Option('--only <surface>', 'list only the actions on this surface').choices(SURFACES))
    .addOption(new Option('--danger-min <severity>', 'list only actions at least this severe').choices(SEVERITIES))
    .option('--fail-on-critical', 'exit with 1 if a critical action did or may have happened')
    .option('--compare <other>', 'show what differs from another session')
    .addOption(jsonOption())
    .action(run);
}
