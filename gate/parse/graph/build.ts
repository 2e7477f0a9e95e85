import { Fault } from '../../base/errors/errors.ts';
import type { Project } from '../../base/repo/project.ts';
import { removeFile } from '../../base/state/disk.ts';
import { pause } from '../../base/state/lock.ts';
import { listFiles } from './files.ts';
import { DamagedIndex, indexPath, Store } from './store.ts';
import { type IndexProgress, rebuild, reindex, sweep } from './update.ts';
import { asWriter, isBeingWritten } from './writer.ts';

export interface IndexResult {
  files: number;
  /** How many of them were parsed this time. */
  read: number;
  /** Files with imports that could not be parsed, and configuration that could not be read. */
  problems: string[];
}

/**
 * In a build of a few seconds, V8 spends more on inlining the parser's functions than that saves. Code caches are keyed by
 * its flags, so they change only once the parser is loaded, and are put back.
 */
function withoutInlining(build: (progress: IndexProgress) => Store, onProgress?: IndexProgress): Store {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  try {
    return build((done, total) => {
      if (done === 1) setFlagsFromString('--no-turbo-inlining');
      onProgress?.(done, total);
    });
  } finally {
    setFlagsFromString('--turbo-inlining');
  }
}

function update(project: Project, onProgress?: IndexProgress): { store: Store; read: number } {
  const store = Store.open(project);
  let listing: ReturnType<typeof listFiles> | undefined;
  try {
    store?.verify();
    const swept = store && sweep(store);
    listing = swept?.outdated;
    if (store && swept && !listing) {
      reindex(store, swept.stale, swept.dropped, onProgress);
      store.summary.skipped = [];
      return { store, read: swept.stale.length };
    }
  } catch (error) {
    if (!(error instanceof DamagedIndex)) throw error;
  }
  const built = withoutInlining((progress) => rebuild(project, listing ?? listFiles(project), progress), onProgress);
  return { store: built, read: built.summary.files };
}

/** Brings the index up to date, reading only what changed. It waits for a build that is already under way. */
export function buildIndex(project: Project, onProgress?: IndexProgress): IndexResult {
  while (!project.state.dry && isBeingWritten(project)) pause(50);
  return asWriter(project, (lock) => {
    if (!lock && !project.state.dry) throw new Fault('another process has just begun to write the index', 'Try again.');
    const { store, read } = update(project, onProgress);
    if (lock) {
      store.save(lock);
      removeFile(indexPath(project, 'requested'));
    }
    const unread = store.all('links').flatMap(([, links]) => links.filter((link) => link.unread));
    const problems = [
      ...store.summary.problems.map(({ text }) => text),
      ...unread.map((link) => `${link.from} ${link.unread}`),
    ];
    return { files: store.summary.files, read, problems: [...new Set(problems)].sort() };
  });
}
