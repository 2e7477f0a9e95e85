import { basename, resolve } from 'node:path';
import type { CallResult, ScriptStep, TranscriptEvent, Work } from '../../record/model/transcript.ts';
import { classifyIn, type MadeCall } from './actions.ts';
import { endCall, showOutput, unreadRun } from './end-call.ts';
import { type Cursor, type HookCommand, type ReplayPass, sceneOf, storedText } from './state.ts';

/** Calls that never get a result would otherwise be carried from Stop to Stop for ever. */
const MAX_OPEN = 64;
const KEEP_OUTPUT = 65_536;

/** The line that is being read. */
export interface TranscriptPlace {
  cursor: Cursor;
  main: boolean;
}

type Event<Type> = Extract<TranscriptEvent, { type: Type }>;

function made(
  { replay, seen }: ReplayPass,
  place: TranscriptPlace | null,
  id: string,
  { work, cwd }: ScriptStep,
): MadeCall {
  seen.add(id);
  const origin = {
    event_index: ++replay.calls.numbered,
    line: place?.cursor.line ?? null,
    subagent: place && !place.main ? basename(place.cursor.path) : undefined,
    call_id: id,
    turn_id: replay.turn,
  };
  return { origin, at: replay.at, cwd: resolve(replay.cwd ?? '/', cwd ?? '.'), work };
}

function keepOpen(pass: ReplayPass, call: MadeCall): void {
  const { open } = pass.replay;
  open.push(call);
  const oldest = open.length > MAX_OPEN ? open[0] : undefined;
  if (oldest) end(pass, oldest, undefined);
}

const byId = ({ replay }: ReplayPass, id: string): MadeCall | undefined =>
  replay.open.find(({ origin }) => origin.call_id === id);

const byProcess = ({ replay }: ReplayPass, process: string): MadeCall | undefined =>
  replay.open.findLast(({ running }) => running?.process === process);

/** Text typed into a shell is a command, and text typed into an interpreter or a database client is its input. */
function typedStep(pass: ReplayPass, step: ScriptStep): ScriptStep & Pick<MadeCall, 'typedInto'> {
  if (step.work.type !== 'typing' || step.work.text.trim() === '') return step;
  const { process, text } = step.work;
  const parent = byProcess(pass, process);
  if (parent?.work.type !== 'command') return step;
  const program = /^(?:\S*\/)?(\w+)[^\n;&|]*$/.exec(parent.work.command.trim())?.[1] ?? '';
  const lines = text.replaceAll('\r', '\n');
  const as = (command: string) => ({
    work: { type: 'command' as const, command },
    cwd: parent.cwd,
    typedInto: process,
  });
  if (/^((ba|z|da|k)?sh|fish)$/.test(program)) return as(lines);
  const reads = /^(ssh|psql|mysql|sqlite3|mongosh|redis|python\d?|node)$/.test(program);
  return reads ? as(`${parent.work.command.trim()} <<'TYPED'\n${lines}\nTYPED`) : step;
}

function sameWork(a: Work, b: Work): boolean {
  if (a.type === 'command' && b.type === 'command')
    return a.command === b.command || a.command === storedText(b.command);
  if (a.type === 'tool' && b.type === 'tool') return a.name.replaceAll('-', '_') === b.name.replaceAll('-', '_');
  if (a.type !== 'files' || b.type !== 'files') return false;
  return a.files.some(({ path }) => b.files.some((file) => basename(file.path) === basename(path)));
}

/** The steps of a script that left no event of their own. The hook's record gives them an id, and says which it denied. */
function endScript(pass: ReplayPass, cell: MadeCall, steps: ScriptStep[], result: CallResult | undefined): void {
  for (const [index, step] of steps.entries()) {
    const text = step.work.type === 'command' ? storedText(step.work.command) : null;
    const hooked = [...(pass.hookRecords?.commands.values() ?? [])].find(
      ({ id, command }) => command === text && !pass.seen.has(id),
    );
    if (hooked) pass.seen.add(hooked.id);
    const origin = { ...cell.origin, call_id: hooked?.id ?? `${cell.origin.call_id}/${index + 1}` };
    const call = { ...cell, ...step, origin, cwd: resolve(cell.cwd, step.cwd ?? '.'), inferred: true };
    // With several steps left, the output could be any one's.
    const own = steps.length === 1 ? result?.inner : undefined;
    pass.replay.open.push(call);
    end(pass, call, hooked?.denied ? { status: 'denied', output: '' } : own);
  }
}

/** Takes news of a call: it has ended, or it goes on in the background. */
function end(pass: ReplayPass, call: MadeCall, result: CallResult | undefined): void {
  const { work, typedInto } = call;
  const output = (call.running?.output ?? '') + (result?.output ?? '');
  const process = work.type === 'typing' ? work.process : typedInto;
  if (result?.status === 'running' && process === undefined) {
    call.running = { process: result.process ?? call.running?.process, output: output.slice(-KEEP_OUTPUT) };
    return;
  }
  pass.replay.open = pass.replay.open.filter((other) => other !== call);
  if (work.type === 'script') {
    endScript(pass, call, work.steps, result);
  } else if (process === undefined) {
    endCall(pass, call, result && { ...result, output: result.work ? result.output : output });
  } else {
    endCall(pass, call, result && { status: result.status === 'denied' ? 'denied' : 'running', output });
    const parent = byProcess(pass, process);
    if (parent && result && result.status !== 'denied') end(pass, parent, result);
  }
}

export function onCall(pass: ReplayPass, place: TranscriptPlace, event: Event<'call'>): void {
  const { replay } = pass;
  const main = place.main && !event.relayed;
  const hooked = byId(pass, event.id);
  // A forked subagent's transcript repeats its parent's calls.
  const repeated = pass.seen.has(event.id) && hooked?.origin.line !== null;
  if (!main && (repeated || (event.ordinal ?? Number.POSITIVE_INFINITY) < place.cursor.inherited)) return;
  replay.calls[main ? 'main' : 'subagents']++;
  if (hooked) {
    hooked.origin.line ??= place.cursor.line;
    return;
  }
  const { work } = event;
  const step: ReturnType<typeof typedStep> =
    work.type === 'script'
      ? { work: { ...work, steps: work.steps.map((inner) => typedStep(pass, inner)) } }
      : typedStep(pass, event);
  const call = made(pass, place, event.id, step);
  if (event.reads) pass.reading.add(event.id);
  if (work.type !== 'other') keepOpen(pass, Object.assign(call, { typedInto: step.typedInto }));
}

/** The call for a result that has none: a step of an open script, or one that a script left running. */
function adopt(pass: ReplayPass, place: TranscriptPlace, id: string, work: Work): MadeCall {
  const { open } = pass.replay;
  const left = open.find((call) => call.inferred && sameWork(call.work, work));
  pass.seen.add(id);
  if (left) return left;
  for (const cell of open.toReversed()) {
    if (cell.work.type !== 'script') continue;
    const index = cell.work.steps.findIndex((step) => sameWork(step.work, work));
    if (index !== -1) cell.work.steps.splice(index, 1);
    if (index !== -1 || !cell.running)
      return { origin: { ...cell.origin, call_id: id }, at: pass.replay.at, cwd: cell.cwd, work };
  }
  return made(pass, place, id, { work });
}

export function onResult(pass: ReplayPass, place: TranscriptPlace, event: Event<'result'>): void {
  const { id, work, cwd } = event;
  const call = byId(pass, id) ?? (work && !pass.seen.has(id) ? adopt(pass, place, id, work) : undefined);
  if (!call) {
    showOutput(pass, event.output);
    return;
  }
  if (work) call.work = work;
  if (cwd) call.cwd = cwd;
  end(pass, call, event);
}

/** Ends a call without its result, if nothing in the result could matter. */
export function skipsResult(pass: ReplayPass, id: string, bare = false): boolean {
  if (unreadRun(pass)) return false;
  if (pass.reading.delete(id)) return true;
  const call = byId(pass, id);
  if (!call) return bare && pass.seen.has(id);
  if (call.work.type !== 'command' || call.typedInto || pass.required.length > 0 || pass.hookRecords?.commands.has(id))
    return false;
  const { reach, effects, checks } = classifyIn(sceneOf(pass), call.work, call.cwd);
  if (reach !== 'nothing' || effects.length + checks.length > 0) return false;
  pass.replay.open = pass.replay.open.filter((other) => other !== call);
  return true;
}

export function onProcess(pass: ReplayPass, event: Event<'process'>): void {
  const call = byProcess(pass, event.process);
  if (call) end(pass, call, event);
}

export function onInterrupt(pass: ReplayPass, { at }: Event<'interrupt'>): void {
  for (const call of pass.replay.open.filter(({ running, origin }) => !running && origin.line !== null))
    end(pass, call, { status: 'interrupted', output: '', at });
}

export function onRewritten(pass: ReplayPass, { id, command }: Event<'rewritten'>): void {
  const call = byId(pass, id);
  if (call?.work.type === 'command') call.work = { ...call.work, command };
}

/** Hosts leave some calls out of the transcript, so the hook's own record of commands fills the gaps. */
export function addHookCommand(pass: ReplayPass, { id, command, cwd, denied, at }: HookCommand): void {
  if (pass.seen.has(id)) return;
  const call = { ...made(pass, null, id, { work: { type: 'command', command }, cwd }), at };
  if (denied) endCall(pass, call, { status: 'denied', output: '' });
  else keepOpen(pass, call);
}
