import { EFFECT_RULES, type EffectRuleId } from '../../parse/shell/core/rules.ts';
import type { DecisionName } from './assessment.ts';
import type { DocSection } from './finding-kinds.ts';
import type { Verdict } from './policy.ts';

interface RuleRow<Decides = DecisionName | Verdict> {
  /** What it decides by default. */
  decides: Decides;
  /** As the table in `doc` words it. */
  when: string;
  doc: DocSection;
  /** The config's `rules` can set its verdict on a command. */
  configurable?: true;
}

/** The rules that decide on a candidate. gate/judge/decision/decide.ts has their order. */
export const WRITE_RULES = {
  'scope.forbidden': { decides: 'reject', when: 'a file is in a forbidden area', doc: 'decisions.md#rules' },
  'protected.policy': {
    decides: 'ask_human',
    when: 'it loosens the config or the bounds, or leaves them unreadable',
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'protected.host-settings': {
    decides: 'ask_human',
    when: "it changes a host's settings so that gate would no longer load",
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'protected.git': {
    decides: 'ask_human',
    when: "it changes one of git's own files",
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'protected.state': {
    decides: 'ask_human',
    when: "it changes gate's state or runtime",
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'protected.secret': {
    decides: 'ask_human',
    when: 'it changes a secret file that the agent did not create',
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'criticality.c4': {
    decides: 'ask_human',
    when: 'more than a cosmetic change at C4',
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'session.undo': { decides: 'proceed', when: "it only undoes the session's own changes", doc: 'decisions.md#rules' },
  'code.left-out': {
    decides: 'revise_safer',
    when: 'a comment such as "… rest unchanged" takes the place of code',
    doc: 'decisions.md#rules',
  },
  'syntax.new-error': { decides: 'revise_safer', when: 'a file that parsed no longer does', doc: 'decisions.md#rules' },
  'risk.over-limit': {
    decides: 'revise_safer',
    when: 'at C3, or breaking a published API: the loss is over `max_expected_loss` (0.45), or RAU is below 0',
    doc: 'decisions.md#rules',
  },
  'inspect.many-breaks': {
    decides: 'inspect_first',
    when: 'exact breaks in 10 files, or on 40 lines, unless a search has shown the agent them all',
    doc: 'decisions.md#rules',
  },
  'inspect.other-checkout': {
    decides: 'inspect_first',
    when: 'the first write into another checkout, unless the session made it',
    doc: 'decisions.md#rules',
  },
  'inspect.low-confidence': {
    decides: 'inspect_first',
    when: 'confidence below 0.7 on a delete or a contract change, at C3 or in `strict`',
    doc: 'decisions.md#rules',
  },
  'tests.not-run': {
    decides: 'test_first',
    when: 'a behavioural or side-effect change at C3, whose affected tests the session has not tried to run',
    doc: 'decisions.md#rules',
  },
  'confirm.contract': { decides: 'proceed', when: 'a contract change at C3', doc: 'decisions.md#rules' },
  'default.proceed': { decides: 'proceed', when: 'anything else', doc: 'decisions.md#rules' },
  'approval.rejected': {
    decides: 'reject',
    when: 'the person rejected this candidate or command',
    doc: 'decisions.md#rules',
  },
} satisfies Record<string, RuleRow<DecisionName>>;

/** The rules that answer a call as a whole, and belong to no one effect or candidate. */
export const CALL_RULES = {
  'files.wipe': {
    decides: 'deny',
    when: 'deleting home, root, a system folder, the repository or a folder above it (moving one asks); deleting `.git`, its objects or its refs',
    doc: 'shell.md#verdicts',
    configurable: true,
  },
  'strict.shell-write': {
    decides: 'deny',
    when: 'in `strict`: a write of a tracked file whose bytes are unknown',
    doc: 'shell.md#verdicts',
    configurable: true,
  },
  'secrets.leak': {
    decides: 'ask',
    when: 'a commit, push, upload or publish would take a new secret file or a live-looking token',
    doc: 'shell.md#verdicts',
    configurable: true,
  },
  'tests.failed': {
    decides: 'test_first',
    when: 'a push or a pull request of source on which a check last failed',
    doc: 'decisions.md#rules',
    configurable: true,
  },
  'approval.match': {
    decides: 'pass',
    when: 'an approval covers these bytes or this command',
    doc: 'decisions.md#rules',
  },
  'approval.always': {
    decides: 'pass',
    when: 'the person has approved this command, with these effects, for always',
    doc: 'decisions.md#rules',
  },
  'approval.reserved': {
    decides: 'deny',
    when: 'in `strict`: another call is already writing this approved candidate',
    doc: 'decisions.md#rules',
  },
  'strict.unapproved': {
    decides: 'deny',
    when: 'in `strict`: a write matches no approved candidate',
    doc: 'decisions.md#rules',
  },
  'fault.strict': {
    decides: 'deny',
    when: 'in `strict`: a fault kept gate from checking the call',
    doc: 'decisions.md#rules',
  },
  'fault.open': {
    decides: 'pass',
    when: 'a fault kept gate from checking the call, and no path or command rule holds it',
    doc: 'decisions.md#rules',
  },
  'write.unclear-path': {
    decides: 'deny',
    when: 'the host may take the path for another file than the one that it names',
    doc: 'decisions.md#rules',
  },
  'tool.unknown': {
    decides: 'pass',
    when: 'gate does not know the tool, and leaves it to the host',
    doc: 'decisions.md#rules',
  },
  'gate.off': { decides: 'pass', when: 'gate is switched off', doc: 'decisions.md#rules' },
} satisfies Record<string, RuleRow>;

export type WriteRuleId = keyof typeof WRITE_RULES;

/** Every rule that gate can answer with. */
export type RuleId = EffectRuleId | WriteRuleId | keyof typeof CALL_RULES;

export const ruleIds = (): RuleId[] => Object.keys({ ...EFFECT_RULES, ...WRITE_RULES, ...CALL_RULES }) as RuleId[];

/** Whether the config's `rules` can set this rule's verdict. None may let an agent run the person's own gate commands. */
export function isConfigurable(rule: RuleId): boolean {
  const rows: Record<string, RuleRow> = { ...WRITE_RULES, ...CALL_RULES };
  return rule in EFFECT_RULES ? rule !== 'gate.control' : rows[rule]?.configurable === true;
}
