import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import { readHead } from '../../base/repo/head.ts';
import type { Project } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import { later } from '../../base/state/later.ts';
import type { State } from '../../base/state/state.ts';
import { isRecord } from '../../base/text/json.ts';
import { maskSecrets } from '../../base/text/mask.ts';
import { recordRun } from '../../flows/learning/runs.ts';
import { classify } from '../../parse/shell/classify.ts';
import type { Dialect } from '../../parse/shell/core/effect.ts';
import type { CommandCall } from '../../record/authorship/open-calls.ts';
import { sessionEntry } from '../../record/authorship/state-names.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { dirtyPaths } from '../../record/session/content-id.ts';
import { keepLatest, type Run, type RunEnding, runsOf } from '../runs/run.ts';

const KEEP = 100;
const MAX_DIRTY = 500;

/** A run that the hook saw end, with the source files as they were then. */
export interface WatchedRun extends Run {
  tree?: { root: string; head: string | null; files: [path: string, hash: string | null][] };
  /** The folder that it ran in, and when it ended. Records of older versions lack these. */
  cwd?: string;
  ended?: number;
}

export interface HeadStep {
  root: string;
  from: string | null;
  to: string | null;
  at: number;
}

/** What the hook learned from PostToolUse that the transcript cannot say. */
export interface Watch {
  runs: WatchedRun[];
  /** The moves of HEAD during the session's own commands. */
  heads: HeadStep[];
  /** The text that ran, for commands that did more than write in the project. */
  ran: [call: string, command: string][];
}

const listOf = <T>(check: (value: unknown) => boolean) => z.array(z.custom<T>(check));
const FORMAT: Format<Watch> = {
  version: 1,
  rooted: true,
  shape: later(() =>
    z.object({
      runs: listOf<WatchedRun>(isRecord),
      heads: listOf<HeadStep>(isRecord),
      ran: z.array(z.tuple([z.string(), z.string()])),
    }),
  ),
};
const nameOf = (session: string): string => sessionEntry(session, 'runs.json');
const empty = (): Watch => ({ runs: [], heads: [], ran: [] });

export const readWatch = (state: State, session: string): Watch =>
  readDocument(state, nameOf(session), FORMAT) ?? empty();

/** HEAD, and the source files that differ from it. Outside git, or with too many, a run is placed by its time alone. */
function sourceTree(project: Project, head: string | null): WatchedRun['tree'] {
  const paths = dirtyPaths(project).filter(isSource);
  if (!project.git || paths.length > MAX_DIRTY) return undefined;
  const files = paths.map((path): [string, string | null] => {
    const bytes = entryBytes(join(project.root, path));
    return [path, bytes && saveBlob(project.state, bytes)];
  });
  return { root: project.root, head, files };
}

/** A command as PostToolUse reports it. */
export interface EndedCommand extends RunEnding {
  text: string;
  cwd: string;
  dialect?: Dialect;
}

/** Notes the checks that a command ran and the tree they ran on, and whether it moved HEAD. */
export function watchCommand({ project, policy }: SessionContext, call: CommandCall, ended: EndedCommand): void {
  const { root } = project;
  if (call.root !== root) return;
  const found = classify(ended.text, { cwd: ended.cwd, root, home: homedir() }, ended.dialect);
  const readings = runsOf(ended.text, found, ended, policy.config.checks);
  const [from, to] = [call.tree?.head ?? null, readHead(project).commit];
  const moved = call.tree !== null && from !== to;
  const grave = found.effects.some(({ reversibility }) => reversibility !== 'reversible');
  if (readings.length === 0 && !moved && !grave) return;

  // The tree is taken afterwards, because `format && test` tests what the formatter left.
  const tree = readings.length > 0 ? sourceTree(project, to) : undefined;
  const runs = readings.map((run): WatchedRun => {
    const cwd = found.checks.find(({ kind }) => kind === run.kind)?.cwd ?? ended.cwd;
    return { ...run, call_id: call.id, event_index: null, at: call.at, tree, cwd, ended: Date.now() };
  });
  const earlier = updateDocument(project.state, nameOf(call.session), FORMAT, empty(), (watch) => {
    const known = watch.runs;
    watch.runs = keepLatest(watch.runs, runs);
    if (moved) watch.heads = [...watch.heads, { root, from, to, at: Date.now() }].slice(-KEEP);
    if (grave) watch.ran = [...watch.ran.slice(-KEEP), [call.id, maskSecrets(ended.text.slice(0, 16_384))]];
    return known;
  });
  for (const run of runs) recordRun(project, call.session, run, earlier, ended.output);
}
