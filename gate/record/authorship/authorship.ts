import { join } from 'node:path';
import * as z from 'zod/mini';
import { hasContent } from '../../base/repo/content-id.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { type Project, worktreeEntry } from '../../base/repo/project.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import { fileNameFor } from '../../base/state/file-name.ts';
import { openCalls } from './open-calls.ts';

const KEEP_VERSIONS = 20;
/** A call still open after this long belongs to a host that has gone. */
const OPEN_MS = 60 * 60_000;

const version = () =>
  z.object({
    /** Null for the file's absence. */
    hash: z.nullable(z.string()),
    owner: z.enum(['session', 'baseline', 'unattributed']),
    session: z.string(),
    /** A person approved these bytes. */
    approved: z.boolean(),
    /** It is unattributed because programs of two sessions could each have written it. */
    contested: z.optional(z.boolean()),
    /** It is the session's only because it changed while a program of theirs ran. */
    inferred: z.optional(z.boolean()),
    at: z.number(),
  });
type Version = z.infer<ReturnType<typeof version>>;
const shape = () => z.object({ created: z.boolean(), versions: z.array(version()) });
const FORMAT: Format<z.infer<ReturnType<typeof shape>>> = { version: 1, shape };

export type Owner = 'session' | 'baseline' | 'person' | 'unattributed';

interface Authorship {
  owner: Owner;
  /** The session during which the change was seen. With owner `session`, the one that made it. */
  session: string | null;
  approved: boolean;
}

const nameOf = (project: Project, path: string): string =>
  worktreeEntry(project, join('authors', `${fileNameFor(path)}.json`));

/** Remembers who gave a file this content. It is kept by hash, so it outlives the session. */
export function recordVersion(project: Project, path: string, before: string | null, seen: Omit<Version, 'at'>): void {
  const known = readDocument(project.state, nameOf(project, path), FORMAT);
  const others = (known?.versions ?? []).filter(({ hash }) => hash !== seen.hash);
  const created =
    before === null ? seen.owner === 'session' : known?.created === true && known.versions.at(-1)?.hash === before;
  writeDocument(project.state, nameOf(project, path), FORMAT, {
    created,
    versions: [...others, { ...seen, at: Date.now() }].slice(-KEEP_VERSIONS),
  });
}

/** What gate saw of this content, if it saw it arrive. */
export function recordedVersion(project: Project, path: string, hash: string | null): Version | undefined {
  return readDocument(project.state, nameOf(project, path), FORMAT)?.versions.find((seen) => seen.hash === hash);
}

/**
 * Whose change gave the file this content. gate watches the tree around every call that can change it, so content that it
 * never saw arrive came while no call was open, and is the person's.
 */
export function whoseChange(project: Project, path: string, hash: string | null): Authorship {
  const known = recordedVersion(project, path, hash);
  if (known) return known;
  const open = openCalls(project).find(
    (call) =>
      call.root === project.root &&
      Date.now() - call.at < OPEN_MS &&
      (call.kind === 'write'
        ? call.files.some((file) => file.path === path && file.after === hash)
        : call.tree?.files.find(([name]) => name === path)?.[1] !== hash && call.tree !== null),
  );
  return open
    ? { owner: 'unattributed', session: open.session, approved: false }
    : { owner: 'person', session: null, approved: false };
}

/** Whether an agent made the file, and nobody else has written to it since. When the record cannot be read, it did not. */
export function createdByAgent(project: Project, path: string): boolean {
  try {
    const known = readDocument(project.state, nameOf(project, path), FORMAT);
    const latest = known?.versions.at(-1);
    return known?.created === true && latest?.owner === 'session' && hasContent(absoluteOf(project, path), latest.hash);
  } catch {
    return false;
  }
}
