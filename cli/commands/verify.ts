import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { writeNoCaches } from '../../gate/base/loader/code-cache.ts';
import { realEntry } from '../../gate/base/repo/paths.ts';
import { nameOf } from '../../gate/base/repo/place.ts';
import { decodeText } from '../../gate/base/text/decode.ts';
import type { ChangeSet } from '../../gate/flows/verify/change-set.ts';
import { readExecutorReport } from '../../gate/flows/verify/executor-report.ts';
import { changesFromCandidate } from '../../gate/flows/verify/from-candidate.ts';
import { changesFromDiff } from '../../gate/flows/verify/from-diff.ts';
import { changesFromGit } from '../../gate/flows/verify/from-git.ts';
import { verifyChange } from '../../gate/flows/verify/verify-change.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { CONFIG_PATH } from '../../gate/record/policy/config.ts';
import { describeVerification } from '../actions/verify.ts';
import { readingContext, requireReadablePolicy } from '../common/context.ts';
import { inputBytes, inputName } from '../common/input-file.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print, warn } from '../common/output.ts';

interface Options extends JsonOption {
  bounds?: string;
  diff?: string;
  staged?: boolean;
  base?: string;
  branch?: string;
  report?: string;
  strict?: boolean;
  deep?: boolean;
  format: 'text' | 'github' | 'json';
}

const nameIn = ({ project }: Context, file: string): string =>
  file === '-' ? 'stdin' : nameOf(project, realEntry(resolve(file)));

function changesOf(
  context: Context,
  id: string | undefined,
  { diff, staged, base, bounds, report }: Options,
): ChangeSet | Promise<ChangeSet> {
  if (id !== undefined && (diff ?? staged ?? base) !== undefined)
    throw new InputError("a candidate's id cannot go with --diff, --staged or --base", 'Give one change.');
  if ([diff, bounds, report].filter((file) => file === '-').length > 1)
    throw new InputError('only one option can read stdin', 'Put the others in files.');
  if (id !== undefined) return changesFromCandidate(context, id);
  if (diff !== undefined) return changesFromDiff(context.project, inputBytes(diff, 'diff'), inputName(diff));
  const except = [bounds, report].flatMap((file) => (file === undefined ? [] : nameIn(context, file)));
  return changesFromGit(context.project, { base, staged, except });
}

async function run(id: string | undefined, options: Options): Promise<void> {
  writeNoCaches();
  const context = readingContext();
  const { policy } = context;
  const broken = policy.broken.filter(({ path }) => options.bounds === undefined || path === CONFIG_PATH);
  const warnings = policy.warnings.filter((warning) => !policy.bounds?.warnings.includes(warning));
  requireReadablePolicy({ ...context, policy: { ...policy, broken, warnings } });
  const changes = await changesOf(context, id, options);
  const { verification, bounds } = verifyChange(context, changes, {
    ...options,
    bounds:
      options.bounds === undefined
        ? undefined
        : { path: nameIn(context, options.bounds), text: decodeText(inputBytes(options.bounds, 'bounds file')) },
    report:
      options.report === undefined
        ? undefined
        : readExecutorReport(decodeText(inputBytes(options.report, 'report')), inputName(options.report)),
  });
  for (const warning of bounds?.warnings ?? []) warn(warning);
  const { verdict } = verification;
  print({ json: options.json || options.format === 'json' }, { ...verification, bounds: bounds?.file ?? null }, () =>
    describeVerification(verification, bounds, options.format === 'github'),
  );
  failIf(verdict === 'BLOCK' || (verdict === 'WARN' && options.strict === true));
}

export function verify(program: Command): void {
  program
    .command('verify')
    .description('check a change against the bounds, and for breaks: by default, the working tree against HEAD')
    .argument('[id]', 'check this stored candidate')
    .option('--staged', 'check the index instead of the working tree')
    .option('--base <ref>', 'start from where HEAD left this branch or commit')
    .addOption(new Option('--diff <file>', 'check a unified diff, or - for stdin').conflicts(['staged', 'base']))
    .option('--bounds <file>', "use this bounds file instead of the repository's")
    .option('--branch <name>', 'the branch that the change is on, if HEAD is detached')
    .option('--report <file>', "check the claims in an executor's JSON report")
    .option('--deep', 'have the TypeScript compiler check the users of the changed symbols')
    .option('--strict', 'make a change outside the editable paths a BLOCK, and exit with 1 on any WARN')
    .addOption(
      new Option('--format <format>', 'github prints annotations').choices(['text', 'github', 'json']).default('text'),
    )
    .addOption(jsonOption())
    .action(run);
}
