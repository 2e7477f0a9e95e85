import { maskedStart, maskSecrets } from '../../base/text/mask.ts';
import type { Work } from '../../record/model/transcript.ts';
import type { ChangedFile } from '../../record/session/changes.ts';
import type { Run, SessionPoint, SourceEdit } from '../runs/run.ts';
import type { Action, MadeCall, Scene, Tier } from './actions.ts';

const KEEP_IDS = 200;
const KEEP_TEXT = 16_384;

/** How far one transcript has been read. */
export interface Cursor {
  path: string;
  /** In bytes, or in a database the time of the last line. */
  offset: number;
  line: number;
  /** Calls with a lower ordinal are copies of the parent's. */
  inherited: number;
}

interface TouchedFile extends ChangedFile {
  /** How many calls changed it. */
  edits: number;
  /** A call that the hook did not see changed it. */
  unwatched: boolean;
}

/**
 * What a replay has learned so far. It is saved at each Stop, so that the next one reads only what is new. It holds totals
 * and what is still unfinished, and never the list of calls, so its size does not follow the transcript's.
 */
export interface Replay {
  host: string | null;
  session: string | null;
  /** The folder that the session started in. */
  cwd: string | null;
  turn: string | null;
  /** The time of the latest event that had one. */
  at: number;
  cursors: Cursor[];
  subagents: string[];
  /** Calls in the main transcript, and in those of subagents. */
  calls: { main: number; subagents: number; numbered: number };
  /** The ids of the latest calls, to join with the ledger. */
  recent: string[];
  /** For the latest calls that have a fingerprint: the transcript's id, and the hook's. */
  pairs?: { id: string; call: string; at?: number; ended?: boolean }[];
  open: MadeCall[];
  /** The tier of the calls that have ended. */
  tier: Tier;
  files: TouchedFile[];
  /** The latest run of each check. */
  runs: Run[];
  lastEdit: SourceEdit | null;
  /** The latest commit and push that were tried. */
  attempts?: Partial<Record<'commit' | 'push', SessionPoint & Pick<Action, 'outcome'>>>;
  /** Lines that are not JSON objects, and where the first few are. */
  unreadable: { count: number; places: string[] };
  /** Lines that the reader does not know, by type. */
  unknown: { what: string; count: number; place: string }[];
}

export const emptyReplay = (): Replay => ({
  host: null,
  session: null,
  cwd: null,
  turn: null,
  at: 0,
  cursors: [],
  subagents: [],
  calls: { main: 0, subagents: 0, numbered: 0 },
  recent: [],
  open: [],
  tier: 'CONTAINED',
  files: [],
  runs: [],
  lastEdit: null,
  unreadable: { count: 0, places: [] },
  unknown: [],
});

/** A command as the hook saw it before it ran. */
export interface HookCommand {
  id: string;
  command: string;
  cwd: string;
  denied: boolean;
  at: number;
  /** What the host said afterwards that it had run, if that was something else. */
  ran?: string;
}

/** What the hook recorded over the same stretch of the session. */
export interface HookRecords {
  commands: Map<string, HookCommand>;
  /** The calls whose changes to files it has measured. */
  watched: Set<string>;
}

/** One reading of what is new in a session's transcripts. */
export interface ReplayPass {
  replay: Replay;
  hookRecords: HookRecords | null;
  /** The scene for a session that started in this folder. */
  sceneFor(cwd: string): Scene;
  /** The config's `checks`. */
  required: string[];
  seen: Set<string>;
  /** The calls that only read, whose results need not be parsed. */
  reading: Set<string>;
  files: Map<string, TouchedFile>;
  /** The actions of the calls that ended. */
  actions: Action[];
  /** The agent's last words, if no call or prompt has come after them. */
  message: string | null;
  /** The plan that the agent was last given, if no other prompt has come since. */
  plan?: string;
  /** The text of the latest pull request that it opened or edited. */
  pullRequest?: SessionPoint & { text: string };
  /** Where the main transcript ends in half a line. */
  torn: string | null;
  /** The database that has the transcript could not be read. */
  unreachable?: boolean;
  /** Time ran out before the end. */
  cutShort: boolean;
}

export function startPass(
  replay: Replay,
  given: Pick<ReplayPass, 'hookRecords' | 'sceneFor' | 'required'>,
): ReplayPass {
  const files = new Map(replay.files.map((file) => [file.path, file]));
  const seen = new Set(replay.recent);
  return { ...given, replay, seen, reading: new Set(), files, actions: [], message: null, torn: null, cutShort: false };
}

export const sceneOf = ({ sceneFor, replay }: ReplayPass): Scene => sceneFor(replay.cwd ?? '/');

export const storedText = (text: string): string => maskedStart(text, KEEP_TEXT);

function storedWork(work: Work): Work {
  if (work.type === 'command') return { ...work, command: storedText(work.command) };
  if (work.type === 'typing') return { ...work, text: '' };
  if (work.type === 'script')
    return { ...work, steps: work.steps.map((step) => ({ ...step, work: storedWork(step.work) })) };
  if (work.type !== 'tool') return work;
  const texts = Object.entries(work.input ?? {}).filter(([, value]) => typeof value === 'string');
  const masked = texts.map(([key, value]) => [key, storedText(`${key}=${value}`).slice(key.length + 1, 500)]);
  return { ...work, input: Object.fromEntries(masked) };
}

/** Leaves the replay fit to be saved: small, and with no secrets. */
export function endPass({ replay, seen, files }: ReplayPass): void {
  replay.recent = [...seen].slice(-KEEP_IDS);
  replay.files = [...files.values()];
  for (const call of replay.open) {
    call.work = storedWork(call.work);
    if (call.running) call.running.output = maskSecrets(call.running.output.slice(-KEEP_TEXT)).slice(-2000);
  }
}
