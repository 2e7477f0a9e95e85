import { join } from 'node:path';
import { dirtyPaths } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import { readHead } from '../../base/repo/head.ts';
import { homeFolder } from '../../base/repo/home.ts';
import { realPath } from '../../base/repo/paths.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { runInputs } from '../../judge/claims/run-inputs.ts';
import { updateWatchedRuns, type WatchedRun } from '../../judge/claims/watched-runs.ts';
import { hookScript } from '../../judge/command/git-hooks.ts';
import { type EndedCommand, keepLatest, runsOf } from '../../judge/runs/run.ts';
import { storedText } from '../../judge/transcript/state.ts';
import { classify } from '../../parse/shell/classify.ts';
import type { CommandCall } from '../../record/authorship/open-calls.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { ensureSession } from '../../record/session/session.ts';
import { recordRun } from '../learning/runs.ts';
import { noteBentTests } from './note-bent-tests.ts';

const KEEP = 100;

const MAX_DIRTY = 500;

/** HEAD, and the source files that differ from it. Outside git, or with too many, a run is placed by its time alone. */
function sourceTree(context: SessionContext, head: string | null): WatchedRun['tree'] {
  const { project } = context;
  const paths = dirtyPaths(project).filter(isSource);
  if (!project.git || paths.length > MAX_DIRTY) return undefined;
  const files = paths.map((path): [string, string | null] => {
    const bytes = entryBytes(join(project.root, path));
    return [path, bytes && saveBlob(project.state, bytes)];
  });
  return { root: project.root, head, files, inputs: runInputs(ensureSession(context), project.root) };
}

/** Notes the checks that a command ran and the tree they ran on, and whether it moved HEAD. */
export function watchCommand(context: SessionContext, call: CommandCall, ended: EndedCommand): void {
  const { project, policy, hosts } = context;
  const { root } = project;
  if (call.root !== root) return;
  const around = { cwd: root, root, home: homeFolder(), hosts: hosts.shell };
  const found = classify(ended.text, { ...around, cwd: ended.cwd }, ended.dialect);
  const readings = runsOf(ended.text, found, ended, policy.config.checks, (event, cwd) => {
    const script = findCheckout(realPath(cwd))?.root === root ? hookScript(root, event) : undefined;
    return script && { ...script, found: classify(script.text, around) };
  });
  const [from, to] = [call.tree?.head ?? null, readHead(project).commit];
  const moved = call.tree !== null && from !== to;
  const grave = found.effects.some(({ reversibility }) => reversibility !== 'reversible');
  if (readings.length === 0 && !moved && !grave) return;

  // The tree is taken afterwards, because `format && test` tests what the formatter left.
  const tree = readings.length > 0 ? sourceTree(context, to) : undefined;
  const runs = readings.map((run): WatchedRun => {
    const cwd = run.cwd ?? ended.cwd;
    return { ...run, call_id: call.id, event_index: null, at: call.at, tree, cwd, ended: Date.now() };
  });
  const earlier = updateWatchedRuns(project.state, call.session, (watch) => {
    const known = watch.runs;
    watch.runs = keepLatest(watch.runs, runs);
    if (moved) watch.heads = [...watch.heads, { root, from, to, at: Date.now() }].slice(-KEEP);
    if (grave) watch.ran = [...watch.ran.slice(-KEEP), [call.id, storedText(ended.text)]];
    return known;
  });
  for (const run of runs) recordRun(project, call.session, run, earlier, ended.output);
  for (const run of runs) noteBentTests(context, run, earlier);
}
