import { spawn } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { initBorrowing, resetFiles } from '../../base/repo/git/async/repository.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import { type Checkout, openProject, type Project } from '../../base/repo/project.ts';
import { type Candidate, makeCandidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { PastChange } from './history.ts';

/** A worktree of its own, in which past changes are assessed under today's policy. */
export interface Scratch {
  context: Context;
  /** Gives it the files of a commit. */
  enter(commit: string): Promise<void>;
}

const REMOVAL = { recursive: true, force: true, maxRetries: 5 };
/** The compiler cannot be interrupted, so Ctrl-C simply kills gate, and this process clears up once its stdin closes. */
const JANITOR = `process.stdin.on('end', () => require('fs').rmSync(process.argv[1], ${JSON.stringify(REMOVAL)})).resume()`;

export async function withScratch<T>(
  context: Context,
  repository: Checkout,
  work: (scratch: Scratch) => Promise<T>,
): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gate-history-')));
  const janitor = spawn(process.execPath, ['-e', JANITOR, root], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  }).on('error', () => {});
  try {
    await initBorrowing(root, repository);
    let at: string | undefined;
    const enter = async (commit: string): Promise<void> => {
      if (at !== commit) await resetFiles(root, commit);
      at = commit;
    };
    return await work({ context: { ...context, project: openProject(root), caller: null }, enter });
  } finally {
    rmSync(root, REMOVAL);
    janitor.kill();
  }
}

/** The candidate that gives a file of `project` these bytes. */
export function fileCandidate(project: Project, path: string, before: Buffer | null, after: Buffer | null): Candidate {
  const absolute = join(project.root, path);
  return makeCandidate(project, [{ absolute, spelled: absolute, before, after }]);
}

/** A file's bytes in the parent and in the commit. */
export const versionsOf = (root: string, { parent, commit, path }: Omit<PastChange, 'at'>): (Buffer | null)[] =>
  readObjects(root, [`${parent}:${path}`, `${commit}:${path}`]);
