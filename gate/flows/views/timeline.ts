import { listed } from '../../base/text/printable.ts';
import type { Action } from '../../judge/transcript/actions.ts';
import type { Assessment } from '../../record/model/assessment.ts';
import type { LogEntry } from '../report/log.ts';

/** One call with all that was recorded about it, or one record that belongs to no call. */
export interface Moment {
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
  hold?: { rule: string; reason: string; observed: boolean };
  /** The files that it changed. */
  changed: string[];
  /** What landed is not what was assessed. */
  different?: boolean;
}

function absorb(moment: Moment, entry: LogEntry): void {
  const name = (paths: string[]): void => {
    if (moment.kind !== 'command') Object.assign(moment, { kind: 'write', text: listed(paths) });
  };
  switch (entry.type) {
    case 'command':
      Object.assign(moment, { kind: 'command', text: entry.command });
      break;
    case 'command-end':
      moment.changed.push(...entry.changed);
      break;
    case 'assessment': {
      const { id, decision, requires_confirmation, rule, breaks, files } = entry.assessment;
      moment.assessment = { id, decision, requires_confirmation, rule, at: entry.at, breaks: breaks.length };
      if (entry.call) name(files.map(({ path }) => path));
      else moment.text = listed(files.map(({ path }) => path));
      break;
    }
    case 'hold':
      moment.hold = { rule: entry.rule, reason: entry.reason, observed: entry.observed };
      break;
    case 'landed':
      moment.changed = entry.files.map(({ path }) => path);
      moment.different = entry.match === 'different';
      moment.id = entry.id;
      name(moment.changed);
      break;
    default:
      if ('id' in entry) moment.id = entry.id ?? undefined;
  }
}

/** A command is recorded when it is let through, and its checkpoint after that, though before it runs. */
function inOrder(moments: Moment[]): Moment[] {
  const ordered: Moment[] = [];
  for (const moment of moments) {
    const isOfCommand = moment.kind === 'checkpoint' && ordered.at(-1)?.kind === 'command';
    ordered.splice(ordered.length - Number(isOfCommand), 0, moment);
  }
  return ordered;
}

/** Joins a session's log with its actions, oldest first. */
export function momentsOf(entries: LogEntry[], actions: Action[]): Moment[] {
  const moments = new Map<string, Moment>();
  for (const [index, entry] of entries.entries()) {
    const key = 'call' in entry && entry.call ? `call ${entry.call}` : `record ${index}`;
    const moment = moments.get(key) ?? {
      key,
      at: entry.at,
      kind: entry.type,
      text: entry.text,
      actions: [],
      changed: [],
    };
    moments.set(key, moment);
    absorb(moment, entry);
  }
  const recorded = inOrder([...moments.values()]);
  const assessed = new Set(recorded.map(({ assessment }) => assessment?.id));
  for (const moment of recorded) moment.assessed = moment.id !== undefined && assessed.has(moment.id);
  // A call that the ledger lacks has no time, so it goes after the call that came before it in the transcript.
  const after = new Map<Moment | undefined, Moment[]>();
  let anchor = recorded[0]?.kind === 'session' ? recorded[0] : undefined;
  for (const action of actions) {
    const key = `call ${action.call_id}`;
    const kind = action.command ? 'command' : action.edit ? 'write' : 'tool';
    const known = moments.get(key);
    const moment = known ?? { key, at: null, kind, text: action.command ?? action.target, actions: [], changed: [] };
    moments.set(key, moment);
    moment.actions.push(action);
    // In `strict`, a write is held before it is assessed, and only the transcript names its file.
    if (moment.kind === 'hold') Object.assign(moment, { kind, text: action.target });
    if (moment.at !== null) anchor = moment;
    else if (!known) after.get(anchor)?.push(moment) ?? after.set(anchor, [moment]);
  }
  return [...(after.get(undefined) ?? []), ...recorded.flatMap((moment) => [moment, ...(after.get(moment) ?? [])])];
}
