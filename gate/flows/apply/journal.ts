import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasContent, isContent } from '../../base/repo/content-id.ts';
import { folderCheck } from '../../base/repo/paths.ts';
import { readText, statOf } from '../../base/state/disk.ts';
import { sha256 } from '../../base/state/hash.ts';
import { native } from '../../base/text/byte-names.ts';
import { tryJson } from '../../base/text/json.ts';
import { JOURNAL } from '../../record/authorship/state-names.ts';

function journalShape() {
  const hash = z.nullable(z.string());
  const path = z.string().check(z.refine((text) => !/^[\\/]|(^|[\\/])\.\.([\\/]|$)/.test(text)));
  return z.object({
    version: z.literal(1),
    pid: z.number(),
    /** 1 once every file is in place. From then on nothing is undone, whoever edits the files. */
    done: z.number(),
    /** Folders that the transaction makes, outermost first. */
    folders: z.array(path),
    /** `near` is the closest folder that is there from start to end. */
    files: z.array(z.object({ path, before: hash, after: hash, near: path })),
  });
}
export type Journal = z.infer<ReturnType<typeof journalShape>>;

export const readJournal = (root: string): Journal | undefined =>
  journalShape().safeParse(tryJson(readText(join(root, JOURNAL)) ?? '')).data;

/** One digit changes in place, which needs no room on the disk and cannot be torn. */
export function markDone(root: string, journal: Journal): void {
  try {
    writeFileSync(join(root, JOURNAL), JSON.stringify({ ...journal, done: 1 }), { flag: 'r+' });
  } catch {
    // The files themselves still show that it is done.
  }
}

export interface Places {
  file: string;
  staged: string;
  kept: string;
}

/** The new bytes wait near their file, and the old file is kept there by name, so that each step is one rename. */
export function placesOf(root: string, { path, near }: Journal['files'][number]): Places {
  const stem = join(root, near, `.gate-${sha256(native(path)).slice(0, 12)}`);
  return { file: join(root, path), staged: `${stem}.new`, kept: `${stem}.old` };
}

/** Which of these contents the file has now. Undefined for any other. */
export const contentAt = (root: string, path: string, ids: (string | null)[]): string | null | undefined =>
  folderCheck(root)(path) && isContent(statOf(join(root, path)))
    ? ids.find((id) => hasContent(join(root, path), id))
    : null;
