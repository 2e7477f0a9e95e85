import { atLeast } from '../../../math/criticality.ts';
import type { Scores } from '../../../math/score.ts';
import { count, listed, oneLine } from '../../base/text/printable.ts';
import type { Break } from '../../parse/graph/break.ts';
import type { Decision } from '../../record/model/assessment.ts';
import type { Evidence, FileEvidence, PathFacts } from '../../record/model/evidence.ts';
import { WRITE_RULES, type WriteRuleId } from '../../record/model/rules.ts';
import { CONFIG_PATH } from '../../record/policy/config.ts';
import { PRIORS } from './priors.ts';

/** What the session has done so far that bears on this candidate. */
export interface History {
  undoesOwnChanges: boolean;
  /** The rules that have already held these same bytes. */
  heldBy: string[];
  /** How often the candidate's most tried file was sent back for a safer try. */
  tries: number;
  /** Other checkouts that the session has made, or has been told about. */
  checkouts: string[];
  /** The agent has already been shown the many uses that would break, so a hold would tell it nothing. */
  sawBreaks?: boolean;
  /** The affected tests that the session has not tried to run. */
  testsNotRun: string[];
}

export interface Facts {
  evidence: Evidence;
  scores: Scores;
  history: History;
  strict: boolean;
  maxExpectedLoss: number;
}

type Rule = (facts: Facts) => Decision | undefined;

const SAFER_TRIES = 2;

export const decided = (rule: WriteRuleId, reason: string): Decision => ({
  decision: WRITE_RULES[rule].decides,
  requires_confirmation: false,
  rule,
  reason,
});

/** A hold whose way out is to send the same bytes again. */
const once = ({ history }: Facts, decision: Decision): Decision | undefined =>
  history.heldBy.includes(decision.rule) ? undefined : decision;

const isCritical = (file: FileEvidence): boolean => atLeast(file.stage, 'C3') && file.kind !== 'cosmetic';
/** Nobody can have run the tests of a file that is only now being written. */
export const needingTests = (files: FileEvidence[]): FileEvidence[] =>
  files.filter(
    (file) =>
      isCritical(file) && file.operation === 'modify' && (file.kind === 'behavioural' || file.kind === 'side-effect'),
  );
const name = (file: PathFacts): string => oneLine(file.path);

const marked = (file: PathFacts): string =>
  `${name(file)} is marked ${file.stage === 'C4' ? 'critical' : 'sensitive'} in ${CONFIG_PATH}`;

/** The files for which a rule asks the person, among the rules that they can answer for a path once and for all. */
export function askingFiles<File extends PathFacts>(rule: string, files: File[]): File[] {
  const asks: Record<string, (file: PathFacts) => boolean> = {
    'protected.secret': ({ protection }) => protection?.rule === rule,
    'criticality.c4': ({ stage, kind }) => stage === 'C4' && kind !== 'cosmetic',
    'confirm.contract': ({ stage, kind }) => atLeast(stage, 'C3') && kind === 'contract',
  };
  return files.filter((file) => asks[rule]?.(file) && !file.allowed?.includes(rule));
}

/** 1 */
const forbidden = (files: PathFacts[]): Decision | undefined => {
  const file = files.find((found) => found.forbidden !== undefined);
  return file && decided('scope.forbidden', `${name(file)} is in the forbidden area ${oneLine(file.forbidden ?? '')}`);
};

/** 2 */
const needsPerson = (files: PathFacts[]): Decision | undefined => {
  const guarded = files.find((file) => file.protection);
  if (guarded?.protection)
    return decided(guarded.protection.rule, `${name(guarded)} is protected: ${guarded.protection.why}`);
  const [vital] = askingFiles('criticality.c4', files);
  return vital && decided('criticality.c4', marked(vital));
};

/** 3 */
const undoesOwn: Rule = ({ history }) =>
  history.undoesOwnChanges ? decided('session.undo', "it only undoes the session's own changes") : undefined;

/** 4 */
const breaksSyntax: Rule = (facts) => {
  const file = facts.evidence.files.find(
    ({ syntax, halfWrapped, operation }) => syntax && !halfWrapped && operation === 'modify',
  );
  if (!file?.syntax) return undefined;
  const reason = `${name(file)}:${file.syntax.line} would no longer parse (${oneLine(file.syntax.message)})`;
  return once(facts, decided('syntax.new-error', reason));
};

const leavesCodeOut: Rule = (facts) => {
  const { leftOut } = facts.evidence;
  if (!leftOut) return undefined;
  return once(facts, decided('code.left-out', `in ${oneLine(leftOut.path)}:${leftOut.line}, ${oneLine(leftOut.what)}`));
};

/** 5 */
const tooRisky: Rule = ({ evidence, scores, history, maxExpectedLoss }) => {
  const file = evidence.files.find(isCritical);
  const overLimit = scores.expected_loss > maxExpectedLoss;
  if (!(file || evidence.publicBreaks.length > 0) || !(overLimit || scores.rau < 0)) return undefined;
  const where = file ? marked(file) : `it breaks a published package's API (${listed(evidence.publicBreaks, 2)})`;
  const figure = overLimit
    ? `the change is too likely to break something (expected loss ${scores.expected_loss.toFixed(2)}, limit ${maxExpectedLoss})`
    : `the change risks more than it is likely to gain (utility ${scores.rau.toFixed(2)})`;
  const held = decided('risk.over-limit', `${where}, and ${figure}`);
  return history.tries < SAFER_TRIES ? held : { ...held, decision: 'ask_human' };
};

/** Those in the edited file itself are left out, since an edit in several steps passes through them. */
export const certainBreaks = ({ breaks }: Evidence): Break[] =>
  breaks.filter(({ approximate, own }) => !approximate && !own);

/** "12 uses in 10 files", or null if they are few. */
export function manyBreaks(evidence: Evidence): string | null {
  const certain = certainBreaks(evidence);
  const broken = new Set(certain.map(({ path }) => path)).size;
  const many = broken >= PRIORS.manyBreaks.value.files || certain.length >= PRIORS.manyBreaks.value.uses;
  return many ? `${count(certain.length, 'use')} in ${count(broken, 'file')}` : null;
}

/** 6 */
const needsLook: Rule = (facts) => {
  const { evidence, scores, history, strict } = facts;
  const reasons: [rule: WriteRuleId, reason: string][] = [];
  const many = manyBreaks(evidence);
  if (many && !history.sawBreaks)
    reasons.push([
      'inspect.many-breaks',
      `the change to ${listed(evidence.files.map(({ path }) => path))} breaks ${many}`,
    ]);
  const stray = evidence.files.find(({ checkout }) => checkout && !history.checkouts.includes(checkout.root));
  if (stray?.checkout) {
    const { root, here } = stray.checkout;
    reasons.push([
      'inspect.other-checkout',
      `${name(stray)} is in another checkout, ${oneLine(root)}${here ? `; in this worktree that file is ${oneLine(here)}` : ''}`,
    ]);
  }
  const drastic = evidence.files.find(
    (file) => (file.operation === 'delete' || file.kind === 'contract') && (strict || isCritical(file)),
  );
  if (drastic && scores.confidence < PRIORS.lowConfidence.value) {
    const what = drastic.operation === 'delete' ? 'deletes' : 'changes the contract of';
    reasons.push([
      'inspect.low-confidence',
      `it ${what} ${name(drastic)}, and confidence is only ${scores.confidence.toFixed(2)}`,
    ]);
  }
  // All the reasons go in one hold, so that sending it again is enough.
  const [first] = reasons;
  if (!first || history.heldBy.some((rule) => rule.startsWith('inspect.'))) return undefined;
  return decided(first[0], reasons.map(([, reason]) => reason).join('; '));
};

/** 7 */
const needsTests: Rule = ({ evidence, history: { testsNotRun } }) => {
  const file = needingTests(evidence.files).find(({ impact }) =>
    impact?.tests.some((test) => testsNotRun.includes(test)),
  );
  if (!file || testsNotRun.length === 0) return undefined;
  return decided(
    'tests.not-run',
    `${marked(file)}, and ${listed(testsNotRun)} ${testsNotRun.length > 1 ? 'have' : 'has'} not run in this session`,
  );
};

/** 8 */
function otherwise({ evidence }: Facts): Decision {
  const [file] = askingFiles('confirm.contract', evidence.files);
  if (!file) return decided('default.proceed', 'no rule holds it');
  return {
    ...decided('confirm.contract', `${marked(file)}, and what other code relies on in it would change`),
    requires_confirmation: true,
  };
}

/** Rules 1 and 2, which hold even for an approved candidate and through a fault. */
export const decideByPath = (files: PathFacts[]): Decision | undefined => forbidden(files) ?? needsPerson(files);

/** The decision for a candidate. It is pure, and the first rule that matches wins. */
export function decide(facts: Facts): Decision {
  return (
    decideByPath(facts.evidence.files) ??
    undoesOwn(facts) ??
    leavesCodeOut(facts) ??
    breaksSyntax(facts) ??
    tooRisky(facts) ??
    needsLook(facts) ??
    needsTests(facts) ??
    otherwise(facts)
  );
}

export const isPlainProceed = ({ decision, requires_confirmation }: Decision): boolean =>
  decision === 'proceed' && !requires_confirmation;
export const isForPerson = ({ decision, requires_confirmation }: Decision): boolean =>
  decision === 'ask_human' || requires_confirmation;
