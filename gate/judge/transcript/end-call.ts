import { isAbsolute, resolve } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { recordOf } from '../../base/text/json.ts';
import type { Classification, Outgoing } from '../../parse/shell/core/effect.ts';
import { smallText } from '../../parse/shell/core/script-file.ts';
import type { CallResult } from '../../record/model/transcript.ts';
import { isLater, keepLatest, type Run, runsOf } from '../runs/run.ts';
import { testSummary } from '../runs/summary.ts';
import { type Action, actionsOf, classifyIn, type MadeCall, mayHaveHappened, tierOf } from './actions.ts';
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

/** Notes what the agent may later claim to have done, and what it has claimed in a pull request. */
function noteShared(pass: ReplayPass, call: MadeCall, actions: Action[], found: Classification | undefined): void {
  const point = { at: call.at, event_index: call.origin.event_index };
  for (const { rule, outcome, target } of actions) {
    const kind = /^git\.(commit|push(?!-delete))/.exec(rule)?.[1];
    if (kind) pass.replay.attempts = { ...pass.replay.attempts, [kind]: { ...point, outcome } };
    if (
      !mayHaveHappened({ outcome }) ||
      !/\b(pr|mr) (create|edit|update)\b|(create|update)_(pull|merge)_request$/.test(target)
    )
      continue;
    const { work } = call;
    const text =
      work.type === 'tool'
        ? (recordOf(work.input).body ?? recordOf(work.input).description)
        : bodyOf(found?.effects.find((effect) => effect.target === target)?.outgoing);
    if (typeof text === 'string') pass.pullRequest = { ...point, text };
  }
}

/** A body is among the command's words, or in a file that the command line may itself have written. */
function bodyOf(outgoing: Outgoing | undefined): string | undefined {
  if (!outgoing) return undefined;
  const paths = (outgoing.names ?? []).map((name) => resolve(outgoing.cwd ?? '/', name));
  const texts = paths.map((path) => outgoing.pending.find((file) => file.path === path)?.text ?? smallText(path));
  const words = /\n(?:--body|-b|--description|-d)[\n=]([\s\S]*)/.exec(outgoing.text ?? '')?.[1];
  const given = [words, ...texts].find((text) => text !== undefined);
  return given ?? (/\n(--body-file|-F)\n-$/m.test(outgoing.text ?? '') ? outgoing.text : undefined);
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
