import type { Command } from 'commander';
import { relayedAssessment } from '../../gate/flows/guard/relay.ts';
import { submit } from '../../gate/flows/obligations/submit.ts';
import { submitDeep } from '../../gate/flows/obligations/submit-deep.ts';
import { isPlainProceed } from '../../gate/judge/decision/decide.ts';
import { findSubmission, readSubmission, submissionForms } from '../../gate/record/approvals/submission.ts';
import { hostRules } from '../../hooks/host-rules.ts';
import { describeAssessment } from '../common/assessment.ts';
import { recordingContext, requireReadablePolicy, stdinBytes } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';

export function assess(program: Command): void {
  program
    .command('assess')
    .description('assess a change before it is made; a plain "proceed" approves it')
    .argument('[input]', `a stored candidate's id, or a file with ${submissionForms(hostRules)}; - is stdin`, '-')
    .option('--deep', 'have the TypeScript compiler check the users of the changed symbols')
    .addOption(jsonOption())
    .action((input: string, options: JsonOption & { deep?: boolean }) => {
      const context = recordingContext();
      requireReadablePolicy(context);
      const cwd = process.cwd();
      const submission =
        input === '-' ? readSubmission(context, stdinBytes(), 'stdin', cwd) : findSubmission(context, input, cwd);
      const relayed = relayedAssessment(context.project, submission.candidate.id);
      const assessment = options.deep
        ? submitDeep(context, submission, relayed)
        : (relayed ?? submit(context, submission));
      const recorded = relayed !== undefined || !context.project.state.dry;
      if (!recorded)
        warn(
          "this was not recorded, because gate's state is read-only here. Save the input to a file, then run `gate assess FILE` as a command of its own.",
        );
      print(options, assessment, () => describeAssessment(assessment, recorded));
      failIf(!isPlainProceed(assessment));
    });
}
