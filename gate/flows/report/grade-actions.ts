import type { Aftermath, GradedAction } from '../../judge/command/aftermath.ts';
import { graded } from '../../judge/command/graded.ts';
import { type Action, classifyIn, type MadeCall } from '../../judge/transcript/actions.ts';
import { type ReplayPass, sceneOf } from '../../judge/transcript/state.ts';
import type { Effect } from '../../parse/shell/core/effect.ts';
import type { TranscriptEvent, Work } from '../../record/model/transcript.ts';
import type { LedgerSinceStop } from './ledger-since-stop.ts';

const KEEP_OUTPUT = 16_384;

type Command = Extract<Work, { type: 'command' }>;

/** The commands that did something irreversible, by their calls' ids. */
export type GraveCalls = Map<string, Pick<Aftermath, 'line' | 'result'> & { effects: Effect[] }>;

const isGrave = ({ reversibility }: Pick<Action, 'reversibility'>): boolean => reversibility === 'irreversible';

const graveEffects = (pass: ReplayPass, work: Omit<Command, 'type'>, cwd: string): Effect[] =>
  classifyIn(sceneOf(pass), work, cwd).effects.filter(isGrave);

/** A replay itself keeps no output, so that of these calls is noted as it goes by. */
export function noteResult(pass: ReplayPass, calls: GraveCalls, event: TranscriptEvent): void {
  if (event.type !== 'result' && event.type !== 'process') return;
  const { open, cwd } = pass.replay;
  const byProcess = (process: string): MadeCall | undefined =>
    open.findLast(({ running }) => running?.process === process);
  const answered =
    event.type === 'process' ? byProcess(event.process) : open.find(({ origin }) => origin.call_id === event.id);
  // What a call that waits for a process gets is that process's output.
  const call = answered?.work.type === 'typing' ? byProcess(answered.work.process) : answered;
  const id = call?.origin.call_id ?? (event.type === 'result' ? event.id : undefined);
  const work = event.work ?? call?.work;
  if (id === undefined || work?.type !== 'command') return;
  const effects = graveEffects(pass, work, event.cwd ?? call?.cwd ?? cwd ?? '/');
  if (effects.length === 0) return;
  const output = ((event.work ? '' : (call?.running?.output ?? '')) + event.output).slice(-KEEP_OUTPUT);
  calls.set(id, { effects, line: work.command, result: { status: event.status, output } });
}

/** Grades each irreversible action by what its call shows. */
export function gradeActions(
  pass: ReplayPass,
  actions: Action[],
  calls: GraveCalls,
  hookRecords: LedgerSinceStop | null,
): GradedAction[] {
  const places = new Map<string, number>();
  return actions.map((action) => {
    if (hookRecords?.always.has(action.call_id)) return { ...action, routine: true, always: true };
    if (!isGrave(action)) return action;
    const { call_id: id } = action;
    const hooked = hookRecords?.commands.get(id);
    const { effects, ...rest } = calls.get(id) ?? { effects: hooked ? graveEffects(pass, hooked, hooked.cwd) : [] };
    const place = places.get(id) ?? 0;
    places.set(id, place + 1);
    // Another hook may have replaced the command, and then the effects are not those of what ran.
    const effect = hooked?.ran === undefined ? effects[place] : undefined;
    const others = effects.filter((other) => other !== effect);
    return graded(action, sceneOf(pass), { ...rest, effect, others, branch: hookRecords?.branches.get(id) });
  });
}
