import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { git, readObjects } from '../../base/repo/git.ts';
import { type Checkout, openProject, type Project } from '../../base/repo/project.ts';
import { type Candidate, makeCandidate } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { PastChange } from './history.ts';

/** A worktree of its own, in which past changes are assessed under today's policy. */
export interface Scratch {
  context: Context;
  /** Gives it the files of a commit. */
  enter(commit: string): void;
}

const REMOVAL = { recursive: true, force: true, maxRetries: 5 };
/** The compiler cannot be interrupted, so Ctrl-C simply kills gate, and this process clears up once its stdin closes. */
const JANITOR = `process.stdin.on('end', () => require('fs').rmSync(process.argv[1], ${JSON.stringify(REMOVAL)})).resume()`;

/** It borrows the repository's objects, and has none of its hooks, filters or refs. */
function create(root: string, repository: Checkout): void {
  const format = git(repository.root, ['rev-parse', '--show-object-format']).toString().trim();
  git(root, ['init', '-q', '--template=', `--object-format=${format}`]);
  writeFileSync(join(root, '.git/objects/info/alternates'), `${join(repository.commonDir, 'objects')}\n`);
  mkdirSync(join(root, '.git/info'));
  writeFileSync(join(root, '.git/info/attributes'), '* -text -filter -ident -working-tree-encoding\n');
}

export function withScratch<T>(context: Context, repository: Checkout, work: (scratch: Scratch) => T): T {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'gate-history-')));
  const janitor = spawn(process.execPath, ['-e', JANITOR, root], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  }).on('error', () => {});
  try {
    create(root, repository);
    const quiet = ['-c', `core.hooksPath=${join(root, '.git/hooks')}`, '-c', 'core.fsmonitor=false'];
    let at: string | undefined;
    const enter = (commit: string): void => {
      if (at !== commit) git(root, [...quiet, 'read-tree', '--reset', '-u', '--no-recurse-submodules', commit]);
      at = commit;
    };
    return work({ context: { ...context, project: openProject(root), caller: null }, enter });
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
