import { grouped } from '../../base/grouped.ts';
import { listed } from '../../base/text/printable.ts';
import type { Action } from '../../judge/transcript/actions.ts';
import type { LedgerRecord } from '../../record/ledger/ledger.ts';
import type { Assessment } from '../../record/model/assessment.ts';
import { isQuiet, worded } from '../report/log.ts';
import type { HoldHistory, HoldState } from './holds.ts';
import type { ReviewTurn } from './review.ts';

/** One call with all that was recorded about it, or one record that belongs to no call. */
export interface TimelineItem {
  key: string;
  /** Null for a call that only the transcript knows of. */
  at: string | null;
  /** `write`, `command`, `tool`, or the type of the record. */
  kind: string;
  text: string;
  actions: Action[];
  /** The candidate, command or checkpoint that a record is about. */
  id?: string;
  /** The session has an assessment of that candidate. */
  assessed?: boolean;
  assessment?: Pick<Assessment, 'id' | 'decision' | 'requires_confirmation' | 'rule'> & { at: string; breaks: number };
  /** `observed`: it would have been held. `allowed`: the host asked, and the call then ran. */
  hold?: { rule: string; reason: string; state: HoldState | 'observed' | 'allowed' };
  /** For a checkpoint: how many files going back to it would be about. */
  rewinds?: number;
  /** The files that it changed. */
  changed: string[];
  /** The number of the turn whose diff has them. */
  turn?: number;
  /** What landed is not what was assessed. */
  different?: boolean;
}

function absorb(item: TimelineItem, entry: LedgerRecord): void {
  const name = (paths: string[]): void => {
    if (item.kind !== 'command') Object.assign(item, { kind: 'write', text: listed(paths) });
  };
  switch (entry.type) {
    case 'command':
      Object.assign(item, { kind: 'command', text: entry.command });
      break;
    case 'command-end':
      item.changed.push(...entry.changed);
      break;
    case 'assessment': {
      const { id, decision, requires_confirmation, rule, breaks, files } = entry.assessment;
      item.assessment = { id, decision, requires_confirmation, rule, at: entry.at, breaks: breaks.length };
      if (entry.call) name(files.map(({ path }) => path));
      else item.text = listed(files.map(({ path }) => path));
      break;
    }
    case 'hold':
      break;
    case 'landed':
      item.changed = entry.files.map(({ path }) => path);
      item.different = entry.match === 'different';
      item.id = entry.id;
      name(item.changed);
      break;
    default:
      if ('id' in entry) item.id = entry.id ?? undefined;
  }
}

type Recorded<Type> = Extract<LedgerRecord, { type: Type }>;

/** `records` are those of the call that was held. */
function holdOf(hold: Recorded<'hold'>, records: LedgerRecord[], holds: HoldHistory): TimelineItem['hold'] {
  const { id, at, session, rule, reason, observed } = hold;
  const ran = records.some((record) => record.type === 'landed' || (record.type === 'command-end' && record.ran));
  const files = records.find((record) => record.type === 'assessment')?.assessment.files;
  if (observed || ran) return { rule, reason, state: observed ? 'observed' : 'allowed' };
  if (rule === 'approval.rejected') return { rule, reason, state: 'rejected' };
  return { rule, reason, state: id ? holds.stateOf({ id, at, session, files }) : 'stopped' };
}

/** A command is recorded when it is let through, and its checkpoint after that, though before it runs. */
function inOrder(moments: TimelineItem[]): TimelineItem[] {
  const ordered: TimelineItem[] = [];
  for (const item of moments) {
    const isOfCommand = item.kind === 'checkpoint' && ordered.at(-1)?.kind === 'command';
    ordered.splice(ordered.length - Number(isOfCommand), 0, item);
  }
  return ordered;
}

/** A transcript can lack the id under which the hook saw a call that it stopped. It is then known by its command or its file. */
function heldAs({ outcome, command, target }: Action, unmatched: TimelineItem[]): TimelineItem | undefined {
  if (outcome !== 'denied') return undefined;
  return unmatched.find(
    ({ actions, text }) =>
      actions.length === 0 && (command ? text.includes(command) : text.split(', ').includes(target)),
  );
}

/** Joins a session's records with its actions, oldest first. */
export function timelineOf(
  records: LedgerRecord[],
  actions: Action[],
  { holds, rewindable, turns }: { holds: HoldHistory; rewindable: Map<string, number>; turns: ReviewTurn[] },
): TimelineItem[] {
  const moments = new Map<string, TimelineItem>();
  let loose = 0;
  const calls = grouped(records, (entry) => [
    'call' in entry && entry.call ? `call ${entry.call}` : `record ${loose++}`,
  ]);
  for (const [key, own] of calls) {
    const first = own.find((entry) => !isQuiet(entry));
    if (!first || (first.type === 'checkpoint' && !rewindable.has(first.id))) continue;
    const item: TimelineItem = {
      key,
      at: first.at,
      kind: first.type,
      text: worded(first).text,
      actions: [],
      changed: [],
    };
    for (const entry of own) absorb(item, entry);
    const hold = own.findLast((entry) => entry.type === 'hold');
    item.hold = hold && holdOf(hold, own, holds);
    const [path, ended] = [item.changed[0], Date.parse(own.at(-1)?.at ?? '')];
    if (path) item.turn = turns.findLast(({ at, changed }) => at <= ended && changed.includes(path))?.number;
    if (first.type === 'checkpoint') item.rewinds = rewindable.get(first.id);
    moments.set(key, item);
  }
  const recorded = inOrder([...moments.values()]);
  const assessed = new Set(recorded.map(({ assessment }) => assessment?.id));
  for (const item of recorded) item.assessed = item.id !== undefined && assessed.has(item.id);
  // A call that the ledger lacks has no time, so it goes after the call that came before it in the transcript.
  const after = new Map<TimelineItem | undefined, TimelineItem[]>();
  let anchor = recorded[0]?.kind === 'session' ? recorded[0] : undefined;
  const named = new Set(actions.map(({ call_id }) => `call ${call_id}`));
  const unmatched = recorded.filter(({ hold, key }) => hold && !named.has(key));
  for (const action of actions) {
    const key = `call ${action.call_id}`;
    const kind = action.command ? 'command' : action.edit ? 'write' : 'tool';
    const known = moments.get(key) ?? heldAs(action, unmatched);
    const item = known ?? { key, at: null, kind, text: action.command ?? action.target, actions: [], changed: [] };
    moments.set(key, item);
    item.actions.push(action);
    // A command that can change no file has no record of its end.
    if (item.hold && action.outcome === 'succeeded' && item.hold.state !== 'observed') item.hold.state = 'allowed';
    // In `strict`, a write is held before it is assessed, and only the transcript names its file.
    if (item.kind === 'hold') Object.assign(item, { kind, text: action.target });
    if (item.at !== null) anchor = item;
    else if (!known) after.get(anchor)?.push(item) ?? after.set(anchor, [item]);
  }
  return [...(after.get(undefined) ?? []), ...recorded.flatMap((item) => [item, ...(after.get(item) ?? [])])];
}
