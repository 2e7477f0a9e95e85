import { join } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { inside } from '../../base/repo/paths.ts';
import type { Project } from '../../base/repo/project.ts';
import { hashOf } from '../../base/state/hash.ts';
import { changedSince } from '../../judge/claims/stale.ts';
import type { WatchedRun } from '../../judge/claims/watched-runs.ts';
import { plainOutput } from '../../judge/runs/summary.ts';
import { record } from '../../record/ledger/ledger.ts';

/** A run after more changes than this is about none of them in particular. */
const MOST_CHANGED = 50;
const MOST_BLAMED = 50;
/** The place at the start of a compiler's error line, or under rustc's. Notes and related places are indented. */
const ERROR_PLACE = /^(?:error.*\n\s*--> )?(?:\.\/)?([^\s:()]{1,300}\.\w+)[(:]\d+/gm;

function blamedIn(output: string): string[] {
  const paths = [...output.matchAll(ERROR_PLACE)].map(([, path = '']) => path.replaceAll('\\', '/'));
  return [...new Set(paths)].slice(0, MOST_BLAMED);
}

function changedBetween(project: Project, before: WatchedRun['tree'], dirty: string[]): string[] {
  if (!before) return dirty;
  const paths: string[] = [];
  for (const path of changedSince(project, before, dirty)) if (paths.push(path) > MOST_CHANGED) break;
  return paths;
}

/** Puts a whole run of tests or of a type check in the ledger, with what changed since the same command last ran there. */
export function recordRun(
  project: Project,
  session: string,
  run: WatchedRun,
  earlier: WatchedRun[],
  output: string,
): void {
  const { kind, command, result, narrowed, tree, cwd = project.root } = run;
  if ((kind !== 'test' && kind !== 'typecheck') || narrowed || !tree || (result !== 'passed' && result !== 'failed'))
    return;
  const last = earlier.findLast(
    (one) => one.kind === kind && one.command === command && one.cwd === cwd && one.tree?.root === tree.root,
  );
  const hashes = new Map(tree.files);
  const paths = changedBetween(project, last?.tree, [...hashes.keys()]);
  // A run in one package says nothing of a change to another.
  const covered = paths.every((path) => inside(cwd, join(project.root, path)) !== null);
  if (paths.length === 0 || paths.length > MOST_CHANGED || !covered) return;
  const changed = paths.map((path): [string, string | null] => [
    path,
    hashes.get(path) ?? hashOf(entryBytes(join(project.root, path))),
  ]);
  const passed = result === 'passed';
  const [since, baseline] = [last?.ended ?? 0, last?.result === 'passed'];
  const blamed = kind === 'typecheck' && !passed ? blamedIn(plainOutput(output)) : undefined;
  record(
    project.state,
    { type: 'run', call: run.call_id, kind, command, passed, since, baseline, changed, blamed },
    session,
  );
}
