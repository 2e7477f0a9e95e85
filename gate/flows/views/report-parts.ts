import type { CheckStatus } from '../../judge/claims/required-checks.ts';
import type { GradedAction } from '../../judge/command/aftermath.ts';
import { type Finding, isKind } from '../../record/model/finding.ts';
import { checkName, STATE_WORDS } from '../report/first-line.ts';
import { actionNotes, actionText, irreversibleAmong, needingLook, sharedPhrases } from '../report/render.ts';
import type { Report } from '../report/report.ts';

/** The sections of the Stop report, in its words. */
export interface ReportParts {
  checks: (CheckStatus & { text: string })[];
  unfinished: string[];
  /** The gravest first. */
  irreversible: (GradedAction & { text: string; notes: string[] })[];
  needs_look: Pick<Finding, 'level' | 'kind' | 'text'>[];
  shared: string[];
  not_checked: string[];
}

/** With no report, `actions` are what the ledger shows, and `recorded` the findings of the last Stop. */
export function reportParts(
  report: Report | null,
  actions: GradedAction[],
  recorded: ReportParts['needs_look'],
): ReportParts {
  const { checks = [], not_checked = [], scope } = report ?? {};
  return {
    checks: checks.map((check) => ({ ...check, text: `${checkName(check)} ${STATE_WORDS[check.state]}` })),
    unfinished: scope?.findings.filter((found) => isKind(found, 'unfinished')).map(({ text }) => text) ?? [],
    irreversible: irreversibleAmong(actions).map(({ action, times }) => ({
      ...action,
      text: actionText(action),
      notes: actionNotes(action, times),
    })),
    needs_look: scope ? needingLook(scope.findings) : recorded,
    shared: sharedPhrases(actions),
    not_checked,
  };
}
