import { listed, oneLine, shortId } from '../../base/text/printable.ts';
import type { Break } from '../../parse/graph/break.ts';
import { gapsOf } from '../../parse/names/search.ts';
import type { Assessment, Decision } from '../../record/model/assessment.ts';
import type { Evidence, Weakening } from '../../record/model/evidence.ts';
import type { Bounds } from '../../record/model/policy.ts';
import { besides } from '../evidence/leftovers.ts';
import { isForPerson } from './decide.ts';

const MAX_FACTS = 8;
const MAX_BREAKS = 12;

export const OUT_OF_BOUNDS = 'Take another route, or ask the person to change the bounds.';

/** What the agent is told when only a person can let its call through. */
export const askPerson = (id: string): string =>
  `A person must allow it, with \`gate approve ${shortId(id)}\`. Until then it waits in \`gate pending\`: go on with other work, and send the same call again once it is approved.`;

/** The next step after a hold. `again` is how the same candidate is sent a second time. */
export function wayOut(decision: Decision, id: string, { again = 'send the same call again' } = {}): string {
  const approve = `a person can run \`gate approve ${shortId(id)}\``;
  if (decision.rule === 'approval.rejected') return 'Take another route, or ask the person what they want instead.';
  if (decision.decision === 'reject') return OUT_OF_BOUNDS;
  if (isForPerson(decision)) return askPerson(id);
  if (decision.rule === 'syntax.new-error') return `Fix the syntax. If it is meant, ${again}, and it will land.`;
  if (decision.rule === 'code.left-out')
    return `The file gets exactly this text, so that code would be lost. Write it out in full, or edit only the lines that change. If it is meant, ${again}, and it will land.`;
  if (decision.decision === 'revise_safer') return `Make a smaller or backward-compatible change, or ${approve}.`;
  if (decision.decision === 'test_first') return `Run those tests and ${again}, or ${approve}.`;
  return `Check these facts. If it is still right, ${again}, and it will land.`;
}

function capped(lines: string[], most = MAX_FACTS): string[] {
  return lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : lines;
}

const describeBreak = ({ path, line, symbol, why, approximate }: Break): string =>
  `${oneLine(path)}:${line} (${oneLine(symbol)}${why ? `: ${oneLine(why)}` : ''}${approximate ? '; matched by name alone' : ''})`;

/** Each file's first break comes before any file's second, so that a cut list still names the most files. */
function breakLines(breaks: Break[]): string[] {
  const isFirst = (found: Break, index: number): boolean => breaks[index - 1]?.path !== found.path;
  const ordered =
    breaks.length > MAX_BREAKS
      ? [...breaks.filter(isFirst), ...breaks.filter((found, index) => !isFirst(found, index))]
      : breaks;
  const lines = ordered
    .slice(0, MAX_BREAKS)
    .map((found) => `${found.approximate ? 'may break' : 'breaks'} ${describeBreak(found)}`);
  return ordered.length > MAX_BREAKS ? [...lines, `and ${ordered.length - MAX_BREAKS} more`] : lines;
}

const testLines = (tests: string[]): string[] => (tests.length > 0 ? [`tests to run: ${listed(tests, 5)}`] : []);
const weakenedLines = (weakened: Weakening[]): string[] =>
  capped(weakened.map(({ path, line, what }) => `tests weakened: ${oneLine(path)}:${line} ${oneLine(what)}`));

/** The facts that bear on a decision, one to a line. */
export function factLines({ breaks, affected_tests, missing_evidence, weakened_tests }: Assessment): string[] {
  return [
    ...breakLines(breaks),
    ...testLines(affected_tests),
    ...weakenedLines(weakened_tests),
    ...capped(missing_evidence.map((missing) => `missing evidence: ${oneLine(missing)}`)),
  ];
}

/** The same for a person who is asked about the change. Which tests to run is the agent's business. */
export function factsForPerson({ breaks, missing_evidence, weakened_tests }: Assessment): string[] {
  return [
    ...breakLines(breaks),
    ...weakenedLines(weakened_tests),
    ...capped(missing_evidence.map((missing) => `not checked: ${oneLine(missing)}`)),
  ];
}

/** The question at a host's prompt: what would happen and what it would cost. With no `id`, it cannot be answered later. */
export function promptText(reason: string, facts: string[] = [], id?: string, isRepeat = false): string {
  const later = id ? ` If nobody is here to answer, it waits for \`gate approve ${shortId(id)}\`.` : '';
  const always =
    id && isRepeat ? [`To stop being asked this, run \`gate approve ${shortId(id)} --always\`, now or later.`] : [];
  return [
    `gate: ${reason}.`,
    ...facts.map((fact) => `  ${fact}`),
    `A yes allows this one call.${later}`,
    ...always,
  ].join('\n');
}

export const needsApproval = ({ rule, reason }: Decision): string =>
  rule.startsWith('protected.')
    ? `${reason}. That needs your approval`
    : `${reason}, so this change needs your approval`;

export const decisionName = ({ decision, requires_confirmation }: Decision): string =>
  requires_confirmation ? `${decision}, with confirmation` : decision;

export function holdMessage(decision: Decision, facts: string[], next: string): string {
  return [
    `gate: ${decisionName(decision)} (${decision.rule}): ${decision.reason}.`,
    ...facts.map((fact) => `  ${fact}`),
    next,
  ].join('\n');
}

export function scopeNote(bounds: Bounds | null, paths: string[]): string[] {
  if (!bounds || paths.length === 0) return [];
  return [
    `gate: ${listed(paths)} ${paths.length > 1 ? 'are' : 'is'} outside the task's editable paths (${listed(bounds.editable)}). The report will say so.`,
  ];
}

function leftoverNote(places: Break[]): string[] {
  if (places.length === 0) return [];
  const names = listed([...new Set(places.map(({ symbol }) => symbol))]);
  const head = `gate: this change removes ${names}, and a search of the text still finds the name. The places are approximate: check each before you finish.`;
  return [[head, ...breakLines(places).map((line) => `  ${line}`)].join('\n')];
}

/** What the agent is told about a write that proceeds. For ordinary work that is nothing. */
export function proceedNotes(bounds: Bounds | null, evidence: Evidence): string[] {
  const { files, breaks, leftovers, affectedTests, weakened } = evidence;
  const facts = [...breakLines(breaks), ...testLines(affectedTests)].map((fact) => `  ${fact}`);
  // Silence after a change of contract would read as "no dependents".
  const unknown = files.flatMap(({ kind, operation, impact }) =>
    kind === 'contract' || operation === 'delete' ? (impact?.missing ?? []) : [],
  );
  const places = besides(leftovers?.places ?? [], breaks);
  const isElsewhere = ({ path }: Break): boolean => !files.some((file) => file.impact && file.path === path);
  if (leftovers) unknown.push(...gapsOf(leftovers));
  return [
    // Uses in the edited file alone wait for Stop, as the next edit usually mends them.
    ...(breaks.some(({ own }) => !own)
      ? [['gate: this change leaves uses that no longer fit. Update them before you finish.', ...facts].join('\n')]
      : []),
    ...leftoverNote(places.some(isElsewhere) ? places : []),
    ...[...capped(unknown.map((gap) => `missing evidence: ${oneLine(gap, 300)}`)), ...weakenedLines(weakened)].map(
      (line) => `gate: ${line}`,
    ),
    ...scopeNote(
      bounds,
      files.filter(({ outOfScope }) => outOfScope).map(({ path }) => path),
    ),
    ...files.flatMap(({ path, syntax, halfWrapped }) =>
      syntax
        ? [
            `gate: ${oneLine(path)}:${syntax.line} does not parse (${oneLine(syntax.message)}).${halfWrapped ? ' Make the closing tags match next.' : ''}`,
          ]
        : [],
    ),
  ];
}
