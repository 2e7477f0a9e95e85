import type { Command } from 'commander';
import { shortId } from '../../gate/base/text/printable.ts';
import { localTime } from '../../gate/base/text/time.ts';
import { assessmentsOf, recompute as fromRecord, type Recomputed } from '../../gate/flows/learning/recompute.ts';
import { readingContext } from '../common/context.ts';
import { columns, learnedLines } from '../common/learned.ts';
import { jsonOption } from '../common/options.ts';
import { failIf, type JsonOption, print } from '../common/output.ts';

const fixed = (value: number): string => value.toFixed(4);

function lines({
  id,
  at,
  decision,
  rule,
  learned,
  terms,
  scores,
  recorded,
  by_priors,
  differing,
}: Recomputed): string[] {
  const names = Object.keys(scores) as (keyof typeof scores)[];
  const scoreRows = names.map((name) => [name, ...[recorded, scores, by_priors].map((one) => fixed(one[name]))]);
  return [
    `${shortId(id)}  ${localTime(Date.parse(at))}  ${decision} (${rule})`,
    ...learnedLines(learned ?? undefined),
    ...columns([
      ['gain', `${fixed(terms.p_success)} x ${fixed(terms.benefit)}`, fixed(terms.gain)],
      ...terms.events.map(({ event, p_event, disutility, loss }) => [
        event,
        `${fixed(p_event)} x ${fixed(disutility)}`,
        fixed(-loss),
      ]),
      ['review cost', '', fixed(-terms.review_cost)],
      ['margin for uncertainty', '', fixed(-terms.margin)],
    ]),
    ...columns([['', 'recorded', 'recomputed', 'by the priors'], ...scoreRows]),
    differing.length > 0 ? `It differs from the record in ${differing.join(', ')}.` : 'It matches the record.',
  ];
}

export function recompute(program: Command): void {
  program
    .command('recompute')
    .description("work out a candidate's scores again from the ledger, with the facts that they used")
    .argument('<id>', "the candidate's id, or the start of it")
    .addOption(jsonOption())
    .action((prefix: string, options: JsonOption) => {
      const assessments = assessmentsOf(readingContext().project.state, prefix).map(fromRecord);
      const matches = assessments.every(({ differing }) => differing.length === 0);
      print(options, { matches, assessments }, () => assessments.flatMap(lines));
      failIf(!matches);
    });
}
