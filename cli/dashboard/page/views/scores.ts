import type { Assessment } from '../../../../gate/record/model/assessment.ts';
import type { FactsUsed } from '../../../../gate/record/model/learned.ts';
import type { ScoreInput } from '../../../../math/score.ts';
import { type Terms, termsOf } from '../../../../math/terms.ts';
import { type Child, h, svg } from '../common/dom.ts';
import { fixed, panel, percent } from '../common/parts.ts';

/** A bar from one share of the width to another, and a mark at zero. */
function bar(tone: string, from: number, to: number, zero = 0): SVGElement {
  const at = (share: number): string => `${(100 * share).toFixed(2)}%`;
  return svg(
    'svg.bar',
    { 'aria-hidden': 'true' },
    svg('rect.track', { width: '100%', height: '100%', rx: 2 }),
    svg('rect', { class: tone, x: at(Math.min(from, to)), width: at(Math.abs(to - from)), height: '100%', rx: 2 }),
    zero > 0 && svg('line', { x1: at(zero), x2: at(zero), y1: -3, y2: 9 }),
  );
}

const term = (name: string, how: string, value: string, drawing: Child, total = false): HTMLElement =>
  h(
    'li.term',
    { class: total && 'total' },
    h('span', name, ' ', h('span.quiet', how)),
    h('span.value', value),
    drawing,
  );

const spaced = (name: string): string => name.replaceAll('_', ' ');

function loss({ events, expected_loss }: Terms): HTMLElement {
  const scale = Math.max(expected_loss, 0.5);
  let sum = 0;
  const rows = events.map(({ event, p_event, disutility, loss: part }) => {
    sum += part;
    return term(
      spaced(event),
      `${percent(p_event)} × ${fixed(disutility)}`,
      fixed(part, 3),
      bar('bad', (sum - part) / scale, sum / scale),
    );
  });
  const total = term(
    'Expected loss',
    events.length > 0 ? '' : 'no harm is foreseen',
    fixed(expected_loss, 3),
    null,
    true,
  );
  return panel('Expected loss', 'chance × cost', h('ul.terms', rows, total));
}

function rau({ gain, p_success, benefit, expected_loss, review_cost, margin, rau: total }: Terms): HTMLElement {
  const [low, high] = [Math.min(0, total, gain), Math.max(0, gain)];
  const place = (value: number): number => (value - low) / (high - low || 1);
  let sum = 0;
  const step = (name: string, how: string, amount: number): HTMLElement => {
    sum += amount;
    return term(
      name,
      how,
      fixed(amount, 3),
      bar(amount < 0 ? 'bad' : 'good', place(sum - amount), place(sum), place(0)),
    );
  };
  return panel(
    'Risk-adjusted utility',
    'RAU',
    h(
      'ul.terms',
      step('benefit', `${percent(p_success)} × ${fixed(benefit)}`, gain),
      step('expected loss', '', -expected_loss),
      step('review cost', '', -review_cost),
      step('uncertainty', '1.28 standard deviations', -margin),
      term('RAU', '', fixed(total, 3), bar('accent', place(0), place(total), place(0)), true),
    ),
    total < 0 && h('p.more', 'RAU below 0 holds a change only at C3, or if it breaks a published API.'),
  );
}

function learnedPanel({ adjustments, promotion }: FactsUsed): HTMLElement {
  const rows = adjustments.map(({ input, without, facts }) =>
    term(
      spaced(input),
      facts.map(({ scope, shift }) => `${scope} odds ×${fixed(Math.exp(shift))}`).join(', '),
      `was ${percent(without)}`,
      null,
    ),
  );
  return panel('Learned facts used', h('a.mono', { href: '/calibration' }, promotion), h('ul.terms', rows));
}

export function scorePanels(inputs: ScoreInput, { scores: { confidence }, learned }: Assessment): Child {
  const terms = termsOf(inputs);
  const factors = Object.entries(inputs.confidence_factors).map(([name, value]) =>
    term(name === 'p_success' ? 'chance of success' : spaced(name), '', fixed(value), null),
  );
  return [
    loss(terms),
    rau(terms),
    learned && learnedPanel(learned),
    panel(
      'Confidence',
      'geometric mean',
      h('ul.terms', factors, term('Confidence', '', fixed(confidence), null, true)),
    ),
  ];
}
