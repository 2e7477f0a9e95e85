import { Argument, type Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { listed, oneLine, shortId } from '../../gate/base/text/printable.ts';
import { findCase, recordOutcome } from '../../gate/flows/learning/record.ts';
import { LABELS, type Labels, type Outcome, STATUSES, type Status } from '../../gate/record/model/outcome.ts';
import { signOfAgent } from '../../hooks/agent-shell.ts';
import { readingContext, writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

interface Options extends JsonOption {
  label?: string[];
  lesson?: string;
}

function parseLabels(given: string[]): Labels {
  const labels: Labels = {};
  for (const text of given) {
    const [, word, answer = 'yes'] = /^(\w+)(?:=(yes|no|true|false))?$/.exec(text) ?? [];
    const name = LABELS.find((label) => label === word);
    if (!name)
      throw new InputError(
        `--label "${oneLine(text)}" is not NAME=yes or NAME=no`,
        `The names are ${LABELS.join(', ')}.`,
      );
    const happened = answer === 'yes' || answer === 'true';
    if (labels[name] === !happened) throw new InputError(`--label ${name} is both yes and no`, 'Give it once.');
    labels[name] = happened;
  }
  return labels;
}

function describe({ status, labels, shared, lesson }: Outcome): string {
  const said = Object.entries(labels).map(([name, happened]) => `${name}=${happened ? 'yes' : 'no'}`);
  return [status, ...said, shared && 'shared with other changes', lesson && `"${oneLine(lesson, 1000)}"`]
    .filter(Boolean)
    .join(', ');
}

function show(prefix: string, options: Options): void {
  if (options.label || options.lesson !== undefined)
    throw new InputError('the status is missing', `Give one after the id: ${STATUSES.join(', ')}.`);
  const { id, files, landed, outcomes } = findCase(readingContext().project.state, prefix);
  const paths = files.map(({ path }) => path);
  print(options, { id, paths, landed, outcomes }, () => [
    `${shortId(id)}  ${landed ? 'landed' : 'not seen to land'}  ${listed(paths)}`,
    ...outcomes.map((known) => `  ${known.source.padEnd(8)}  ${describe(known)}`),
    ...(outcomes.length === 0
      ? [`Its outcome is unknown. To give it: gate outcome ${shortId(id)} ${STATUSES.join('|')}`]
      : []),
  ]);
}

export function outcome(program: Command): void {
  program
    .command('outcome')
    .description('record what became of an assessed candidate, or show it')
    .argument('<id>', "the candidate's id, or the start of it")
    .addArgument(new Argument('[status]', 'what became of it; without one, what is known is shown').choices(STATUSES))
    .option(
      '--label <name=yes|no>',
      `what happened, one of ${LABELS.join(', ')}; may be repeated`,
      (label, all: string[] = []) => [...all, label],
    )
    .option('--lesson <text>', 'words for whoever next explores this code')
    .addOption(jsonOption())
    .action((id: string, status: Status | undefined, options: Options) => {
      if (!status) return show(id, options);
      const labels = parseLabels(options.label ?? []);
      const context = writingContext();
      const sign = signOfAgent(context.project, 'outcome');
      const source = sign ? 'agent' : 'person';
      const recorded = recordOutcome(context, { id, status, labels, lesson: options.lesson, source });
      print(options, recorded, () => [
        `Recorded for ${shortId(recorded.id)}: ${describe(recorded)}.`,
        ...(sign ? [`It counts as the agent's, since ${sign}, and so it does not train.`] : []),
        ...(!sign && !recorded.landed ? ['It never landed, so it does not train.'] : []),
      ]);
    });
}
