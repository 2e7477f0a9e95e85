import { isAbsolute } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import type { CallResult } from '../../record/model/transcript.ts';
import { isLater, keepLatest, type Run, runsOf } from '../runs/run.ts';
import { testSummary } from '../runs/summary.ts';
import { type Action, actionsOf, classifyIn, type MadeCall, mayHaveHappened, tierOf } from './actions.ts';
import { noteShared } from './shared-work.ts';
import { type ReplayPass, sceneOf } from './state.ts';
import { tailOf } from './tail.ts';

/** How many calls after a run its log may be read. */
const LOOK_AHEAD = 10;
const KEEP_EDITS = 20;

function tally(pass: ReplayPass, call: MadeCall, { target: path, edit, outcome, call_id, event_index }: Action): void {
  if (!edit || !mayHaveHappened({ outcome })) return;
  const { replay, hookRecords, files } = pass;
  const point = { at: call.at, event_index };
  if (!edit.cosmetic && !isAbsolute(path) && isSource(path) && (!replay.lastEdit || isLater(point, replay.lastEdit))) {
    const earlier = replay.lastEdit
      ? [{ ...replay.lastEdit, earlier: undefined }, ...(replay.lastEdit.earlier ?? [])]
      : [];
    replay.lastEdit = { path, ...point, earlier: earlier.filter((one) => one.path !== path).slice(0, KEEP_EDITS) };
  }
  const earlier = files.get(path);
  const gone = earlier?.change === 'created' && edit.change === 'deleted';
  const change = !earlier || edit.change === 'deleted' ? edit.change : 'modified';
  const watched = hookRecords !== null && (call.inferred || hookRecords.watched.has(call_id));
  if (gone) files.delete(path);
  else
    files.set(path, {
      path,
      change: earlier?.change === 'created' ? 'created' : change,
      added: edit.added + (earlier?.added ?? 0),
      removed: edit.removed + (earlier?.removed ?? 0),
      edits: 1 + (earlier?.edits ?? 0),
      unwatched: earlier?.unwatched === true || (!watched && (hookRecords === null || outcome === 'succeeded')),
    });
}

/** A tool of an editor or a server can run checks too, and says how they went in its own way. */
function toolRuns({ work, origin: { call_id, event_index }, at }: MadeCall, result: CallResult | undefined): Run[] {
  const name = work.type === 'tool' && result?.status === 'succeeded' ? work.name.replace(/.*__/, '') : '';
  if (!/diagnostics|(^|_)(run|execute)_?(\w+_)?(tests?|lint|checks?)|^(test|lint|build)(_|$)/i.test(name)) return [];
  return [{ kind: 'other', command: name, result: 'unknown', narrowed: false, call_id, event_index, at }];
}

/** The last test run, if it is recent and its result is not known. */
export function unreadRun({ replay }: ReplayPass): Run | undefined {
  const run = replay.runs.findLast(({ kind }) => kind === 'test');
  return run?.result === 'unknown' && replay.calls.numbered - (run.event_index ?? 0) <= LOOK_AHEAD ? run : undefined;
}

/** A test run whose own output said nothing is settled by the log that the agent then reads. */
export function showOutput(pass: ReplayPass, output: string): void {
  const run = unreadRun(pass);
  if (!run) return;
  const summary = testSummary(output);
  if (summary)
    Object.assign(run, { result: summary.passed ? 'passed' : 'failed', summary: summary.text, hidden: undefined });
}

/** Adds a call that has ended, or been given up on, to the session's totals. */
export function endCall(pass: ReplayPass, ended: MadeCall, result: CallResult | undefined): void {
  const { replay } = pass;
  const scene = sceneOf(pass);
  const ran = pass.hookRecords?.commands.get(ended.origin.call_id)?.ran;
  const call: MadeCall = ran === undefined ? ended : { ...ended, work: { type: 'command', command: ran } };
  const command = call.work.type === 'command' ? call.work.command : null;
  const found = call.work.type === 'command' ? classifyIn(scene, call.work, call.cwd) : undefined;
  const actions = actionsOf(call, result, scene, found);
  for (const action of actions) {
    pass.actions.push(action);
    tally(pass, call, action);
  }
  replay.tier = tierOf(actions, replay.tier);
  noteShared(pass, call, actions, found);
  if (call.work.type === 'tool') replay.runs = keepLatest(replay.runs, toolRuns(call, result));
  if (command === null || !found || result?.status === 'denied') return;

  const output = (result?.output ?? '') + (found.reach !== 'nothing' ? tailOf(result?.outputFile) : '');
  const status = !result || result.status === 'running' ? 'unknown' : result.status;
  const { call_id, event_index } = call.origin;
  const runs = runsOf(command, found, { status, output }, pass.required);
  if (runs.length === 0) showOutput(pass, output);
  else
    replay.runs = keepLatest(
      replay.runs,
      runs.map((run) => ({ call_id, event_index, at: call.at, ...run })),
    );
}
