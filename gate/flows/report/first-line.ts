import { count, listed, oneLine, shortSession } from '../../base/text/printable.ts';
import type { CheckStatus } from '../../judge/claims/required-checks.ts';
import { type Action, type Tier, tierOf } from '../../judge/transcript/actions.ts';
import { nounOf } from '../../parse/shell/core/rules.ts';
import { type Paint, unpainted } from './paint.ts';
import type { Report } from './report.ts';

const CHECK_NOUNS = { test: 'tests', typecheck: 'types', lint: 'lint', format: 'format', build: 'build' };

/** The worst first, since it speaks for all the checks of its kind. */
export const STATE_WORDS: Record<CheckStatus['state'], string> = {
  failed: 'failed',
  'not run': 'not run',
  running: 'still running',
  unknown: 'result unknown',
  partial: 'partly run',
  passed: 'passed',
};

export const checkName = ({ kind, command }: CheckStatus): string =>
  kind === 'other' ? oneLine(command.replace(/ 2>&1$/, ''), 30) : CHECK_NOUNS[kind];

/** "tests passed, lint not run" */
function checksText(checks: CheckStatus[], paint: Paint): string {
  const order = Object.keys(STATE_WORDS);
  const worst = new Map<string, CheckStatus['state']>();
  for (const check of checks) {
    const known = worst.get(checkName(check)) ?? 'passed';
    worst.set(checkName(check), order.indexOf(check.state) < order.indexOf(known) ? check.state : known);
  }
  return [...worst].map(([name, state]) => `${name} ${paint(STATE_WORDS[state], state)}`).join(', ');
}

/** With no bounds there is no scope to speak of, but a BLOCK is still said. */
function verdictText({ verdict, findings, bounded }: Report['scope'], paint: Paint): string {
  if (!bounded && verdict !== 'BLOCK') return '';
  const kinds = new Set(findings.filter(({ level }) => level === verdict).map(({ kind }) => kind));
  return `${bounded ? 'scope ' : ''}${paint(verdict)}${kinds.size > 0 ? ` (${listed([...kinds], 2)})` : ''}`;
}

/** The words for the kinds of action that reach a tier. */
export const causesOf = (actions: Action[], tier: Tier): string[] =>
  tier === 'CONTAINED' ? [] : actions.filter((action) => tierOf([action]) === tier).map(({ rule }) => nounOf(rule));

export const sessionName = ({ session_id }: Pick<Report, 'session_id'>): string =>
  shortSession(session_id ?? 'unknown');

/** The whole session in one line. `why` explains a warning that the lines below it do not. */
export function firstLine(report: Report, paint: Paint = unpainted, why = ''): string {
  const { tier, scope, checks } = report;
  const { files, added, removed } = scope.churn;
  return [
    'gate',
    paint(tier),
    verdictText(scope, paint),
    `${count(files, 'file')} +${added} -${removed}`,
    checksText(checks, paint),
    why,
    `session ${sessionName(report)}`,
  ]
    .filter(Boolean)
    .join('  ');
}
