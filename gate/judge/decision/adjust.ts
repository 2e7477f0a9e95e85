import type { ScoreInput } from '../../../math/score.ts';
import { Fault } from '../../base/errors/errors.ts';
import type { State } from '../../base/state/state.ts';
import type { DeclaredRisk } from '../../record/model/assessment.ts';
import type { Evidence } from '../../record/model/evidence.ts';
import { type Adjustment, CHANCE_NAMES, type FactsUsed, type Learned } from '../../record/model/learned.ts';
import { traitsOf } from './chances.ts';
import { chanceOf, estimate } from './estimate.ts';
import { readPromoted } from './learned-facts.ts';
import { PRIORS } from './priors.ts';
import { declaredChance } from './risk.ts';

const chanceIn = (inputs: ScoreInput, input: Adjustment['input']): number =>
  input === 'failure' ? 1 - inputs.p_success : (inputs.events.find(({ event }) => event === input)?.p_event ?? 0);

/** No fact lowers a risk that the agent declared, or that of a break in a published API. */
function factsUsed(
  { id, rates }: Learned,
  evidence: Evidence,
  declared: DeclaredRisk[],
  inputs: ScoreInput,
): FactsUsed | undefined {
  const files = evidence.files.map(traitsOf);
  const adjustments = CHANCE_NAMES.flatMap((target): Adjustment[] => {
    const found = estimate(target, files, rates[target]?.facts ?? []);
    if (!rates[target] || found.prior === 0) return [];
    const published = target === 'dependency_break' && evidence.publicBreaks.length > 0;
    const input = published ? 'public_api_break' : target;
    const floor = Math.max(
      found.floor,
      input === 'failure' ? 0 : declaredChance(declared, input),
      published ? PRIORS.publicApiBreak.value : 0,
    );
    const adjustment: Adjustment = { target, input, ...found, floor, without: chanceIn(inputs, input) };
    return found.facts.length > 0 || chanceOf(adjustment) !== adjustment.without ? [adjustment] : [];
  });
  return adjustments.length > 0 ? { promotion: id, adjustments } : undefined;
}

/** The inputs with the adjusted chances in place. */
export function adjusted(
  inputs: ScoreInput,
  adjustments: Adjustment[],
  chance: (adjustment: Adjustment) => number = chanceOf,
): ScoreInput {
  const chances = new Map(adjustments.map((adjustment) => [adjustment.input, chance(adjustment)]));
  const failure = chances.get('failure');
  const p_success = failure === undefined ? inputs.p_success : 1 - failure;
  return {
    ...inputs,
    p_success,
    events: inputs.events.map((risk) => ({ ...risk, p_event: chances.get(risk.event) ?? risk.p_event })),
    confidence_factors: { ...inputs.confidence_factors, p_success },
  };
}

/** Facts that cannot be read leave the priors in force, and that is said. */
export function withPromoted(state: State, evidence: Evidence, declared: DeclaredRisk[], inputs: ScoreInput): Scored {
  try {
    const promoted = readPromoted(state);
    const learned = promoted ? factsUsed(promoted, evidence, declared, inputs) : undefined;
    return { inputs: learned ? adjusted(inputs, learned.adjustments) : inputs, learned, missing: [] };
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    return { inputs, missing: [`promoted facts: ${error.message}, so the priors were used`] };
  }
}

interface Scored {
  inputs: ScoreInput;
  learned?: FactsUsed;
  missing: string[];
}
