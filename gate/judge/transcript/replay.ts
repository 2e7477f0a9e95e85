import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { statOf } from '../../base/state/disk.ts';
import { decodeText, markedEncoding } from '../../base/text/decode.ts';
import { isRecord, tryJson } from '../../base/text/json.ts';
import { readLines } from '../../base/text/lines.ts';
import type { TranscriptDatabase, TranscriptEvent, TranscriptFormat } from '../../record/model/transcript.ts';
import { type Run, runsOf } from '../runs/run.ts';
import { type Action, actionsOf, classifyIn, type MadeCall } from './actions.ts';
import { onCall, onInterrupt, onProcess, onResult, onRewritten, skipsResult, type TranscriptPlace } from './calls.ts';
import { type Cursor, type ReplayPass, sceneOf } from './state.ts';
import { startOf } from './tail.ts';

/** What a Stop keeps back for the rest of its work. The next one reads on from where it left off. */
const RESERVE_MS = 7000;
const SKIM_BYTES = 400;
const CLOSING_BRACE = 0x7d;
const MAX_LINE_BYTES = 128 * 2 ** 20;
const MAX_PLACES = 3;
const MAX_UNKNOWN_TYPES = 20;

class OutOfTime extends Error {}

const nameOf = ({ cursor }: TranscriptPlace, line = cursor.line): string => `${basename(cursor.path)}:${line}`;

function countUnknown({ replay: { unknown } }: ReplayPass, place: TranscriptPlace, type: string): void {
  const what = type.slice(0, 60);
  const known = unknown.find((entry) => entry.what === what) ?? unknown[MAX_UNKNOWN_TYPES];
  if (known) known.count++;
  else unknown.push({ what: unknown.length < MAX_UNKNOWN_TYPES ? what : 'others', count: 1, place: nameOf(place) });
}

/** A host words such a prompt itself when the person starts afresh from a plan. The plan follows the first line. */
const handsOverPlan = (prompt: string): boolean =>
  /^\s*(please )?(implement|execute|carry out|follow) (the following|this|the|the approved) plan( below)?[:.]?[ \t]*\r?\n\s*\S/i.test(
    prompt,
  );

function apply(pass: ReplayPass, place: TranscriptPlace, event: TranscriptEvent): void {
  const { replay } = pass;
  if ('at' in event && event.at) replay.at = event.at;
  if (place.main && (event.type === 'call' || event.type === 'prompt')) pass.message = null;
  if (event.type === 'session') {
    replay.session ??= event.id;
    replay.cwd ??= event.cwd;
    place.cursor.inherited ||= event.inherited ?? 0;
  } else if (event.type === 'call') onCall(pass, place, event);
  else if (event.type === 'result') onResult(pass, place, event);
  else if (event.type === 'process') onProcess(pass, event);
  else if (event.type === 'interrupt') onInterrupt(pass, event);
  else if (event.type === 'rewritten') onRewritten(pass, event);
  else if (event.type === 'unknown') countUnknown(pass, place, event.what);
  else if (event.type === 'subagent' && !replay.subagents.includes(event.id)) replay.subagents.push(event.id);
  else if (event.type === 'turn' && place.main) replay.turn = event.id;
  else if (event.type === 'plan' && place.main) pass.plan = event.text;
  else if (event.type === 'prompt' && place.main) pass.plan = handsOverPlan(event.text) ? event.text : undefined;
  else if (event.type === 'message' && place.main) pass.message = event.text;
}

export function parseLine(bytes: Buffer): Record<string, unknown> | null {
  if (bytes.length > MAX_LINE_BYTES || bytes.lastIndexOf(CLOSING_BRACE) === -1) return null;
  const line = tryJson(bytes.toString());
  return isRecord(line) ? line : null;
}

function readLine(
  pass: ReplayPass,
  place: TranscriptPlace,
  line: Record<string, unknown>,
  formats: TranscriptFormat[],
): void {
  const { replay } = pass;
  for (const format of formats) {
    const events = replay.host === null || replay.host === format.host ? format.read(line) : null;
    if (!events) continue;
    if (events.some(({ type }) => type !== 'unknown')) replay.host = format.host;
    for (const event of events) apply(pass, place, event);
    return;
  }
  countUnknown(pass, place, typeof line.type === 'string' ? line.type : 'no type');
}

export const databaseOf = (formats: TranscriptFormat[], path: string): TranscriptDatabase | undefined =>
  formats.find(({ database }) => database?.holds(path))?.database;

function readFile(pass: ReplayPass, path: string, main: boolean, formats: TranscriptFormat[]): void {
  const { cursors, unreadable } = pass.replay;
  const cursor: Cursor = cursors.find((known) => known.path === path) ?? { path, offset: 0, line: 0, inherited: 0 };
  if (!cursors.includes(cursor)) cursors.push(cursor);
  const place = { cursor, main };
  const database = databaseOf(formats, path);
  if (database) {
    const lines = database.lines(path, cursor.offset);
    pass.unreachable = lines === null;
    for (const { at, line } of lines ?? []) {
      if (at > cursor.offset && timeLeft() < RESERVE_MS) throw new OutOfTime();
      cursor.line++;
      cursor.offset = at;
      readLine(pass, place, line, formats);
    }
    return;
  }
  const stat = statOf(path);
  if (!stat || (stat.isFile() && stat.size === cursor.offset)) return;
  const isBlank = (bytes: Buffer): boolean => bytes.length < 1000 && bytes.toString().trim() === '';
  const take = (bytes: Buffer): void => {
    if (timeLeft() < RESERVE_MS) throw new OutOfTime();
    cursor.line++;
    cursor.offset += bytes.length + 1;
    const long = bytes.length > SKIM_BYTES && bytes[bytes.length - 1] === CLOSING_BRACE;
    const { inert, resultOf, bare, lean } =
      (long && formats.find(({ host }) => host === pass.replay.host)?.skim(bytes)) || {};
    if (inert || (resultOf !== undefined && skipsResult(pass, resultOf, bare))) return;
    const line = (lean && parseLine(lean())) ?? parseLine(bytes);
    if (line) readLine(pass, place, line, formats);
    else if (!isBlank(bytes) && ++unreadable.count <= MAX_PLACES) unreadable.places.push(nameOf(place));
  };
  // No host writes a byte-order mark, but a copy made with PowerShell's `>` has one.
  if (cursor.offset === 0 && markedEncoding(startOf(path, 3))) {
    for (const line of decodeText(readFileSync(path)).split('\n')) take(Buffer.from(line));
    cursor.offset = stat.size;
    return;
  }
  const { rest } = readLines(path, cursor.offset, take);
  // A last line with no newline is taken if it is whole, and otherwise left for when the host has finished it.
  if (parseLine(rest)) {
    take(rest);
    cursor.offset--;
    cursor.line--;
  } else if (main && !isBlank(rest)) {
    pass.torn = nameOf(place, cursor.line + 1);
  }
}

/** Reads what is new in a transcript and in those of its subagents. */
export function advance(pass: ReplayPass, transcript: string, formats: TranscriptFormat[]): void {
  const { replay } = pass;
  try {
    readFile(pass, transcript, true, formats);
    const format = formats.find(({ host }) => host === replay.host);
    const read = new Set([transcript]);
    // A subagent can start subagents of its own, which only its transcript names.
    for (let more = true; more; ) {
      const fresh = format?.subagents(transcript, replay.subagents).filter((path) => !read.has(path) && statOf(path));
      for (const path of fresh ?? []) {
        read.add(path);
        readFile(pass, path, false, formats);
      }
      more = Boolean(fresh?.length);
    }
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    pass.cutShort = true;
  }
}

/** What a call with no result yet has done so far, and the checks that it is running. */
export function unfinished(pass: ReplayPass, call: MadeCall): { actions: Action[]; runs: Run[] } {
  const { work, running, origin, at } = call;
  const scene = sceneOf(pass);
  const result = running && { status: 'running' as const, output: running.output };
  if (work.type !== 'command') return { actions: actionsOf(call, result, scene), runs: [] };
  const found = classifyIn(scene, work, call.cwd);
  const runs = runsOf(work.command, found, result ?? { status: 'unknown', output: '' }, pass.required);
  const { call_id, event_index } = origin;
  return {
    actions: actionsOf(call, result, scene, found),
    runs: runs.map((run) => ({ ...run, call_id, event_index, at })),
  };
}
