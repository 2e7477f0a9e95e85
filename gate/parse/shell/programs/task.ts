import { join } from 'node:path';
import { ancestors } from '../../../base/repo/paths.ts';
import type { Invocation } from '../core/invocation.ts';
import { among, isRehearsal } from '../core/options.ts';
import { followInside, scriptTextOf } from '../core/script-file.ts';
import { followJobs, type Job } from '../workspaces/jobs.ts';
import { isServerTask, kindOfTask, recordCheck } from './checkers.ts';

export interface TaskFile {
  folder: string;
  text: string;
}

/** The nearest file with one of these names, here or above. */
export function findTaskFile(call: Invocation, names: string[]): TaskFile | undefined {
  const { cwd, remote } = call.setting;
  if (cwd === null || remote) return undefined;
  for (const folder of ancestors(cwd)) {
    for (const name of names) {
      const text = scriptTextOf(call, join(folder, name));
      if (text !== undefined) return { folder, text };
    }
    if (folder === call.classifier.surroundings.root) break;
  }
  return undefined;
}

function isDeployTask(name: string): boolean {
  const parts = name.split(/[:_./-]/);
  const rehearses = 'dry dryrun check test lint build prepare plan diff validate local status logs';
  return parts.includes('deploy') && !parts.some((part) => among(part, rehearses));
}

/** A task that is named as a deploy, and runs code that gate cannot read, is taken at its word. `since` counts the effects before it. */
function noteDeploy(call: Invocation, names: string[], since: number): void {
  const { effects, reach } = call.classifier.result;
  if (reach !== 'anywhere' || !names.some(isDeployTask) || isRehearsal(call.args)) return;
  const seen = effects
    .slice(since)
    .some(({ surface, severity }) => surface !== 'files' && among(severity, 'high critical'));
  if (!seen) call.effect('cloud.change', call.line);
}

/**
 * Runs a named task. Its name says whether it is a check, and `body` follows what it really does. With no body, as in a
 * transcript from another machine, the name is all there is.
 */
export function runTask(call: Invocation, name: string, folder?: string, body?: (inner: Invocation) => void): void {
  const { checks, effects } = call.classifier.result;
  const kind = kindOfTask(name);
  const incidental = call.setting.incidental || kind !== undefined || isServerTask(name);
  const [count, since] = [checks.length, effects.length];
  const task = call.with({ incidental, cwd: folder ?? call.setting.cwd });
  if (body) followInside(task, `${call.name} ${folder} ${name}`, body);
  else task.opaque();
  noteDeploy(call, [name], since);
  call.reach('incidental');
  if (kind === undefined) return;
  // The task stands for the checks of its own kind inside it. A `check` task that runs tests is a test run as well.
  const inner = checks.splice(count);
  const runners = inner.filter((check) => check.kind === kind).flatMap((check) => check.runners ?? [check.words]);
  recordCheck(call, kind, inner.length > 0 ? runners : undefined);
  checks.push(...inner.filter((check) => check.kind !== kind));
}

/** Runs named tasks across a monorepo. With no jobs, as when gate cannot find the packages, the names are all there is. */
export function runTasks(call: Invocation, names: string[], jobs: Job[]): void {
  const { checks, effects } = call.classifier.result;
  const kinds = new Set(names.flatMap((name) => kindOfTask(name) ?? []));
  const incidental = call.setting.incidental || names.every((name) => kindOfTask(name) || isServerTask(name));
  const [count, since] = [checks.length, effects.length];
  if (jobs.length > 0) followJobs(call.with({ incidental }), jobs);
  else call.with({ incidental }).opaque();
  noteDeploy(call, names, since);
  call.reach('incidental');
  const others = checks.splice(count).filter(({ kind }) => !kinds.has(kind));
  for (const kind of kinds) recordCheck(call, kind);
  checks.push(...others);
}
