import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Command } from 'commander';
import { submit } from '../../gate/flows/obligations/submit.ts';
import { stage as runStaged } from '../../gate/flows/rewind/stage.ts';
import { isPlainProceed } from '../../gate/judge/decision/decide.ts';
import { type Candidate, makeCandidate } from '../../gate/record/model/candidate.ts';
import { describeAssessment } from '../common/assessment.ts';
import { recordingContext, requireReadablePolicy } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';

/** In a sandbox the candidate cannot be stored, so it is left as a request that the hook can read. */
function saveRequest({ changes }: Candidate): string {
  const files = changes.map(({ file: { path }, after }) =>
    after ? { path, content_base64: after.toString('base64') } : { path, delete: true },
  );
  const path = join(mkdtempSync(join(tmpdir(), 'gate-')), 'request.json');
  writeFileSync(path, JSON.stringify({ files }));
  return path;
}

export function stage(program: Command): void {
  program
    .command('stage')
    .description('run a codemod on a scratch copy, and assess what it changed as one candidate')
    .usage('[options] -- <command...>')
    .argument('<command...>', 'the program and its arguments')
    .addOption(jsonOption())
    .showHelpAfterError('Put the command after --, as in `gate stage -- npx prettier --write src`.')
    .action(async (command: string[], options: JsonOption) => {
      const context = recordingContext();
      requireReadablePolicy(context);
      const { project } = context;
      const candidate = makeCandidate(project, await runStaged(project, command, process.cwd()));
      if (candidate.changes.length === 0)
        return print(options, { id: null, files: [] }, () => ['The command changed nothing.']);
      const assessment = submit(context, { candidate, risks: [] });
      if (project.state.dry)
        warn(`gate's state is read-only here. Run \`gate assess ${saveRequest(candidate)}\` to record this.`);
      print(options, assessment, () => describeAssessment(assessment, !project.state.dry));
      failIf(!isPlainProceed(assessment));
    });
}
