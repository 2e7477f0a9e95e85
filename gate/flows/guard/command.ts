import { sharingStatus } from '../../base/repo/git/status.ts';
import { readHead } from '../../base/repo/head.ts';
import { sha256 } from '../../base/state/hash.ts';
import { maskedStart, maskSecrets } from '../../base/text/mask.ts';
import { askPerson, promptText } from '../../judge/decision/messages.ts';
import type { Classification } from '../../parse/shell/core/effect.ts';
import { standingAnswers } from '../../record/approvals/always.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { settleApprovals, spendCommandApproval } from '../../record/approvals/approvals.ts';
import { saveContents } from '../../record/approvals/candidate-store.ts';
import { findHold, placeHold } from '../../record/approvals/holds.ts';
import { callKey } from '../../record/authorship/state-names.ts';
import { record } from '../../record/ledger/ledger.ts';
import { type Candidate, filesOf } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { type Answer, answer, type Call, isHold } from './answer.ts';
import { type Ruling, ruleOnCommand } from './command-rules.ts';
import { holdFailingSource } from './failing-source.ts';
import { enforce, mayRun } from './hold.ts';
import { splitLiteral } from './literal-write.ts';
import type { SavedFirst } from './save-first.ts';
import { trackCommand } from './track-command.ts';
import { judgeWrite } from './write.ts';

const MAX_STORED_LENGTH = 16_384;

export interface ShellCommand {
  /** Set if this is a call of that tool, and `text` only shows it. */
  tool?: string;
  text: string;
  cwd: string;
  classification: Classification;
  /** The host runs it without waiting for it. */
  background: boolean;
}

/** An approval of a command binds its exact text, its folder, what its words resolved to, and HEAD. */
function commandId(
  { project }: SessionContext,
  { text, cwd, classification }: ShellCommand,
  { binds = [] }: Ruling,
): string {
  const targets = classification.effects.map(({ rule, target, file }) => [rule, file?.path ?? target]);
  return sha256(JSON.stringify([text, cwd, targets, binds, readHead(project).commit]));
}

/** An answer for always binds the same, the reason and the scripts that it runs, but holds on any commit and in any worktree. */
function lastingKey(
  { project }: SessionContext,
  { text, cwd, classification: { effects, scripts } }: ShellCommand,
  { reason, binds }: Ruling,
): string {
  const targets = effects.map(({ rule, command, file, target }) => [rule, command, file?.path ?? target]);
  const root = JSON.stringify(project.root).slice(1, -1);
  return sha256(JSON.stringify([text, cwd, targets, scripts, reason, binds]).replaceAll(root, '.'));
}

export function denial({ rule, reason, next }: Ruling): Answer {
  return answer('deny', rule, `gate: deny (${rule}): ${reason}.\n${next}`);
}

/** What the agent reads when its call is left for a person, as `waiting` explains. */
export const askText = ({ rule, reason, next }: Ruling, waiting: string): string =>
  [`gate: ask (${rule}): ${reason}.`, next, waiting].filter(Boolean).join('\n');

function answerFor(context: SessionContext, command: ShellCommand, masked: string, ruling: Ruling): Answer {
  const { project, policy } = context;
  const { verdict, rule } = ruling;
  if (verdict === 'pass') return answer('pass', rule, ruling.reason);
  const reason = maskSecrets(ruling.reason, command.text);
  if (verdict === 'deny') return denial({ ...ruling, reason });

  const id = commandId(context, command, ruling);
  if (spendCommandApproval(project, id))
    return answer('allow', 'approval.match', 'gate: the person approved this command', { candidate: id });
  const store = readApprovals(project.state);
  if (findHold(project, store, id)?.rejected) {
    return denial({
      verdict,
      rule: 'approval.rejected',
      reason: 'the person rejected this command',
      next: 'Ask them what they want instead.',
    });
  }
  const key = ruling.once ? undefined : lastingKey(context, command, ruling);
  if (key && standingAnswers(policy).some((standing) => standing.key === key))
    return answer('allow', 'approval.always', 'gate: the person has approved this command for always');
  if (policy.mode !== 'observe')
    placeHold(context, { id, kind: 'command', decision: 'ask_human', rule, reason, paths: [], command: masked, key });
  return answer('ask', rule, askText({ ...ruling, reason }, askPerson(id)), {
    candidate: id,
    prompt: promptText(reason, [], id, key !== undefined && store.allowed?.some((hold) => hold.key === key)),
  });
}

interface Judged {
  given: Answer;
  candidate?: Candidate;
  saved?: SavedFirst;
  /** The person has approved its effects for always. */
  always?: true;
}

function judge(context: SessionContext, command: ShellCommand, masked: string): Judged {
  const ruling = ruleOnCommand(context, command.classification);
  const failing = ruling.verdict === 'pass' ? holdFailingSource(context, command.classification) : undefined;
  const given = failing ?? answerFor(context, command, masked, ruling);
  return { given, saved: ruling.saved, always: given.rule === 'approval.always' || undefined };
}

const STERNNESS = ['allow', 'pass', 'ask', 'deny'];

/** One answer for a command and the candidate in it. The sterner part decides, so only a wholly approved call is allowed. */
function judgeWhole(context: SessionContext, call: Call, command: ShellCommand, masked: string): Judged {
  const { project, caller } = context;
  const { candidate, rest } = splitLiteral(context, command.classification);
  if (!candidate) return judge(context, command, masked);
  const write = { ...judgeWrite(context, call, candidate), candidate: candidate.id };
  if (!mayRun(call, write)) return { given: write };
  const { given: others, saved, always } = judge(context, { ...command, classification: rest }, masked);
  if (!mayRun(call, others)) settleApprovals(context, [], callKey(caller.session, call.id));
  for (const change of candidate.changes) saveContents(project.state, change);
  const nothingElse = rest.effects.length === 0 && rest.reach === 'targets';
  if (others.permission === 'pass')
    return {
      given: write.permission === 'allow' && !nothingElse ? { ...write, permission: 'pass' } : write,
      candidate,
      saved,
    };
  const [milder = others, sterner = others] = [others, write].sort(
    (a, b) => STERNNESS.indexOf(a.permission) - STERNNESS.indexOf(b.permission),
  );
  const reason = isHold(milder) ? `${milder.reason}\n${sterner.reason}` : sterner.reason;
  const prompt = [milder.prompt, sterner.prompt].filter(Boolean).join('\n') || undefined;
  return { given: { ...sterner, notes: write.notes, reason, prompt }, candidate, saved, always };
}

function judgeAndWatch(context: SessionContext, call: Call, command: ShellCommand): Answer {
  const masked = maskedStart(command.text, MAX_STORED_LENGTH);
  const { given: judged, candidate, saved, always } = judgeWhole(context, call, command, masked);
  const given = enforce(context, call, judged);
  const runs = mayRun(call, given);
  const pushes = command.classification.effects.some(({ outgoing }) => outgoing?.by === 'push');
  const branch = (pushes && readHead(context.project).branch) || undefined;
  record(
    context.project.state,
    {
      type: 'command',
      call: call.id,
      command: masked,
      cwd: command.cwd,
      denied: !runs,
      tool: command.tool,
      branch,
      always,
    },
    context.caller.session,
  );
  if (runs) trackCommand(context, call, given, command, candidate ? filesOf(candidate) : [], saved);
  return given;
}

/** Decides on a shell command before it runs. */
export const guardCommand = (context: SessionContext, call: Call, command: ShellCommand): Answer =>
  sharingStatus(() => judgeAndWatch(context, call, command));
