import { atLeast, STAGES } from '../../../math/criticality.ts';
import { InputError } from '../../base/errors/errors.ts';
import { findPattern, literalFolder } from '../../base/repo/patterns.ts';
import { listed } from '../../base/text/printable.ts';
import { type Bounds, type Config, MODES, type PolicyTexts, VERDICTS } from '../model/policy.ts';
import { toleratesMore } from './bounds.ts';
import { boundsOf, configOf } from './files.ts';

/** Those of `patterns` that nothing in `by` plainly covers. Two different globs are never assumed to overlap. */
export function uncovered(patterns: string[], by: string[]): string[] {
  const folders = by.map((pattern) => pattern.replace(/\/\*\*$/, ''));
  const isCovered = (pattern: string): boolean =>
    folders.some((f) => f === '**' || pattern === f || pattern.startsWith(`${f}/`)) ||
    (literalFolder(pattern) === pattern && findPattern(by, pattern) !== undefined);
  return patterns.filter((pattern) => !isCovered(pattern));
}

const way = (verb: string, items: string[], rest = ''): string[] =>
  items.length > 0 ? [`${verb} ${listed(items.map((item) => (item === '**' ? 'every path' : item)))}${rest}`] : [];

function criticalityWays({ criticality: before }: Config, { criticality: after }: Config): string[] {
  return STAGES.flatMap((stage) => {
    const higher = STAGES.filter((other) => atLeast(other, stage));
    if (!atLeast(stage, 'C2')) {
      const already = STAGES.filter((other) => atLeast(stage, other)).flatMap((other) => before[other]);
      return way('lowers', uncovered(after[stage], already), ` to ${stage}`);
    }
    return way(
      'takes',
      uncovered(
        before[stage],
        higher.flatMap((other) => after[other]),
      ),
      ` out of ${stage}`,
    );
  });
}

function configWays(before: Config, after: Config): string[] {
  const [was, now] = [before.mode ?? 'guard', after.mode ?? 'guard'];
  // A rule with no entry has a default that depends on the repository, so only `deny` is sure to be no looser.
  const looser = Object.keys({ ...before.rules, ...after.rules }).filter(
    (rule) => VERDICTS.indexOf(after.rules[rule] ?? 'pass') < VERDICTS.indexOf(before.rules[rule] ?? 'deny'),
  );
  return [
    ...way('lowers the mode to', MODES.indexOf(now) < MODES.indexOf(was) ? [now] : []),
    ...(before.holds === 'queue' && after.holds !== 'queue' ? ["leaves holds to the host's prompt"] : []),
    ...criticalityWays(before, after),
    ...way(
      'raises max_expected_loss to',
      after.maxExpectedLoss > before.maxExpectedLoss ? [`${after.maxExpectedLoss}`] : [],
    ),
    ...way(
      'drops the check',
      before.checks.filter((check) => !after.checks.includes(check)),
    ),
    ...way('marks', uncovered(after.generated, before.generated), ' as generated'),
    ...way('relaxes the rule', looser),
  ];
}

export function boundsWays(before: Bounds | null, after: Bounds | null): string[] {
  if (!before) return [];
  if (!after) return ['removes the bounds'];
  const editable = (bounds: Bounds): string[] => (bounds.editable.length > 0 ? bounds.editable : ['**']);
  const raised = (was: number | null, now: number | null): boolean => was !== null && (now === null || now > was);
  return [
    ...way('no longer forbids', uncovered(before.forbidden, after.forbidden)),
    ...way('raises', toleratesMore(before, after) ? ['the scope tolerance'] : []),
    ...way('makes', uncovered(editable(after), editable(before)), ' editable'),
    ...way(
      'raises',
      raised(before.maxFiles, after.maxFiles) || raised(before.maxLines, after.maxLines) ? ['the churn budget'] : [],
    ),
    ...way(
      'limits the bounds to the branch',
      after.branch !== null && after.branch !== before.branch ? [after.branch] : [],
    ),
  ];
}

/** The ways in which one set of policy files allows more than another. Empty if it is the same or tighter. */
export function loosening(before: PolicyTexts, after: PolicyTexts): string[] {
  try {
    return [...configWays(configOf(before), configOf(after)), ...boundsWays(boundsOf(before), boundsOf(after))];
  } catch (error) {
    if (error instanceof InputError) return [`leaves it unreadable (${error.message})`];
    throw error;
  }
}
