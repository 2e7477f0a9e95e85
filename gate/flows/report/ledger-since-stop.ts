import { isSource } from '../../base/repo/file-kind.ts';
import { readHead } from '../../base/repo/head.ts';
import { oneLine } from '../../base/text/printable.ts';
import { tidies } from '../../judge/claims/tidied.ts';
import type { HeadStep, WatchedRuns } from '../../judge/claims/watched-runs.ts';
import { type Action, classifyIn, mayHaveHappened, severityRank } from '../../judge/transcript/actions.ts';
import { type HookRecords, type ReplayPass, sceneOf } from '../../judge/transcript/state.ts';
import { nounOf } from '../../parse/shell/core/rules.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Session } from '../../record/session/session.ts';
import type { StopProgress } from './stop-progress.ts';

export interface LedgerSinceStop extends HookRecords {
  /** Something was written or held. */
  active: boolean;
  changedFiles: Set<string>;
  changedSource: boolean;
  /** The branch that each push started on, by its call. */
  branches: Map<string, string>;
  /** The calls of commands that the person has approved for always. */
  always: Set<string>;
}

/** Reads what the ledger has gained about a session since its last Stop. */
export function readLedgerSinceStop(
  { project }: Context,
  session: Session,
  progress: StopProgress,
  watch: WatchedRuns,
): LedgerSinceStop {
  const hookRecords: LedgerSinceStop = {
    commands: new Map(),
    watched: new Set(),
    branches: new Map(),
    always: new Set(),
    active: false,
    changedFiles: new Set(),
    changedSource: false,
  };
  const ran = new Map(watch.ran);
  progress.ledger = readLedger(project.state, progress.ledger, (entry) => {
    if (entry.session !== session.id) return;
    const at = Date.parse(entry.at);
    const changed =
      entry.type === 'landed' ? entry.files.map(({ path }) => path) : entry.type === 'command-end' ? entry.changed : [];
    for (const path of changed) hookRecords.changedFiles.add(path);
    hookRecords.changedSource ||= changed.some(isSource);
    hookRecords.active ||= changed.length > 0 || entry.type === 'hold';
    if (entry.type === 'session' && entry.worktree === project.worktree)
      progress.head = { root: project.root, commit: entry.head, at };
    if ((entry.type === 'landed' || entry.type === 'command') && entry.call) hookRecords.watched.add(entry.call);
    if (entry.type === 'command' && entry.always) hookRecords.always.add(entry.call);
    if (entry.type !== 'command' || entry.tool) return;
    const { call: id, command, cwd, denied, branch } = entry;
    if (!denied && tidies(command)) progress.tidied = { call: id, at };
    if (branch) hookRecords.branches.set(id, branch);
    hookRecords.commands.set(id, {
      id,
      command,
      cwd,
      denied,
      at,
      ran: ran.get(id) === command ? undefined : ran.get(id),
    });
  }).offset;
  return hookRecords;
}

/** Calls that did something graver than the command that gate let through: it was amended, or the output shows more. */
export function moreSevere({ policy }: Context, pass: ReplayPass): Finding[] {
  const worst = new Map<string, Action>();
  for (const action of pass.actions) {
    const known = worst.get(action.call_id) ?? { severity: 'low' };
    if (mayHaveHappened(action) && severityRank(action) > severityRank(known)) worst.set(action.call_id, action);
  }
  return [...worst].flatMap(([id, action]) => {
    const checked = pass.hookRecords?.commands.get(id);
    // The ledger cuts a very long command short.
    if (!checked || checked.command.length > 16_000) return [];
    const { effects } = classifyIn(sceneOf(pass), checked, checked.cwd);
    // The ledger does not say which shell the command was for.
    const others = classifyIn(sceneOf(pass), { ...checked, dialect: 'powershell' }, checked.cwd).effects;
    if ([...effects, ...others].some((effect) => severityRank(effect) >= severityRank(action))) return [];
    const text = `gate let through \`${oneLine(checked.command, 60)}\`, but what ran was graver: ${nounOf(action.rule)} (${action.target})`;
    return [finding('more severe', text, { strict: policy.mode === 'strict', key: id })];
  });
}

/**
 * Follows HEAD from where the session last knew it, through the moves during its own commands, to where it is now.
 * `unsure` says that a git command of the session's ended unseen, and may be the cause of any gap.
 */
export function foreignMoves(
  { project }: Context,
  progress: StopProgress,
  own: HeadStep[],
  unsure: boolean,
): Finding[] {
  const { root } = project;
  const known = progress.head?.root === root ? progress.head : null;
  const now = readHead(project).commit;
  progress.head = { root, commit: now, at: Date.now() };
  if (!known || unsure) return [];
  const steps = [...own.filter((step) => step.root === root && step.at >= known.at), { from: now, to: now }];
  const reached = new Set([known.commit, ...steps.slice(0, -1).map(({ to }) => to)]);
  const gap = steps.findIndex(({ from }) => !reached.has(from));
  if (gap === -1) return [];
  const [from, to] = [steps[gap - 1]?.to ?? known.commit, steps[gap]?.from].map((id) => id?.slice(0, 7) ?? 'no commit');
  return [finding('HEAD moved', `from ${from} to ${to}, by someone else`)];
}
