import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Lends a folder of its own to a question that git answers only inside a repository. */
export function inEmptyRepository<T>(work: (gitDir: string) => T): T {
  const { tmpdir } = require('node:os') as typeof import('node:os');
  const gitDir = mkdtempSync(join(tmpdir(), 'gate-git-'));
  try {
    for (const name of ['objects', 'refs']) mkdirSync(join(gitDir, name));
    writeFileSync(join(gitDir, 'HEAD'), 'ref: refs/heads/main\n');
    return work(gitDir);
  } finally {
    rmSync(gitDir, { recursive: true, force: true });
  }
}
