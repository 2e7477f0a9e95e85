import { resolve } from 'node:path';
import { lazy } from '../../base/memo.ts';
import { formOf, LARGE_BYTES } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { readCommitted } from '../../base/repo/git/objects.ts';
import { inside } from '../../base/repo/paths.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { checkoutAt, type Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { hashOf } from '../../base/state/hash.ts';
import type { SavedStep } from './checkpoint-log.ts';
import { lookerIn } from './contents.ts';
import type { FileHistory, Stretch } from './file-history.ts';

/** A file at one moment. An absent one has null bytes and mode 0. */
export interface FileState {
  bytes: Buffer | null;
  mode: number;
}

/** Why a content is not at hand. `unsaved` stands for a large one too, which is never read into memory. */
export type Missing = 'pruned' | 'unsaved';

/** Gives `now` without the change from `before` to `after`, or null if that cannot be done. */
export type Revert = (now: Buffer, after: Buffer, before: Buffer) => Buffer | null;

const TYPE_BITS = 0o170000;
const REGULAR = 0o100000;

/** The contents before those of the steps that a commit has. Each repository is asked once. */
function committedBefore({ root }: Project, steps: SavedStep[]): Map<string | null, Buffer | null> {
  const committed = steps.filter(({ commit }) => commit);
  const found = [...new Set(committed.map(({ repository }) => repository))].flatMap((repository) => {
    const folder = resolve(root, repository ?? '');
    const own = checkoutAt(folder) ? committed.filter((step) => step.repository === repository) : [];
    return readCommitted(
      folder,
      own.map(({ commit = '', path }) => [commit, inside(folder, resolve(root, path)) ?? path]),
    );
  });
  return new Map(found.map((bytes) => [hashOf(bytes), bytes]));
}

/** Gives `text` the line ends of `now`, if all of those have been changed since `after`, as git's `autocrlf` does at a checkout. */
function withLineEnds(text: Buffer, now: Buffer, after: Buffer): Buffer {
  const endsOf = (bytes: Buffer): string[] => [...new Set(bytes.toString('latin1').match(/\r?\n/g))];
  const [end, other] = endsOf(now);
  if (!end || other || endsOf(after).every((was) => was === end)) return text;
  return Buffer.from(text.toString('latin1').replace(/\r?\n/g, end), 'latin1');
}

/** Reads the contents in these histories, from the store or from git. */
export class Versions {
  private readonly inGit: () => Map<string | null, Buffer | null>;
  private readonly look: ReturnType<typeof lookerIn>;

  constructor(
    private readonly project: Project,
    histories: FileHistory[],
  ) {
    this.look = lookerIn(project.root);
    this.inGit = lazy(() =>
      committedBefore(
        project,
        histories.flatMap(({ stretches }) => stretches),
      ),
    );
  }

  stored(id: string | null): Buffer | null | Missing {
    if (id === null) return null;
    if (formOf(id) !== 'hash') return 'unsaved';
    return readBlob(this.project.state, id) ?? this.inGit().get(id) ?? 'pruned';
  }

  onDisk(path: string): FileState | Missing {
    const stat = this.look(path);
    if (!stat) return { bytes: null, mode: 0 };
    return stat.size > LARGE_BYTES ? 'unsaved' : { bytes: entryBytes(absoluteOf(this.project, path)), mode: stat.mode };
  }

  /** The file as the last of its stretches left it. */
  atEnd({ path, stretches }: FileHistory): FileState | Missing {
    const { after = null, modes = [0, 0] } = stretches.at(-1) ?? {};
    const bytes = this.stored(after);
    if (typeof bytes !== 'string') return { bytes, mode: modes[1] };
    const now = this.onDisk(path);
    return typeof now !== 'string' && hashOf(now.bytes) === after ? now : bytes;
  }

  /** Takes one stretch out of a version. Null if someone else's change is in the way. */
  private without(now: FileState, stretch: Stretch, revert: Revert): FileState | Missing | null {
    const { before, after, modes } = stretch;
    const id = hashOf(now.bytes);
    const mode = now.mode === modes[1] ? modes[0] : now.mode;
    if (id === before || before === after) return { ...now, mode: id === null ? 0 : mode || now.mode };
    const [old, base] = [this.stored(before), id === after ? now.bytes : this.stored(after)];
    if (typeof old === 'string') return old;
    // A mode that someone has set since stays, unless the file was of another type before.
    if (id === after) return { bytes: old, mode: (mode & TYPE_BITS) === (modes[0] & TYPE_BITS) ? mode : modes[0] };
    if (typeof base === 'string') return base;
    const areFiles = [now.mode, modes[0] || REGULAR, modes[1]].every((bits) => (bits & TYPE_BITS) === REGULAR);
    // git merges no text with a NUL in it, and that takes in UTF-16.
    if (!now.bytes || !base || !areFiles || [now.bytes, base, old].some((text) => text?.includes(0))) return null;
    const text = now.bytes;
    const bytes = revert(text, withLineEnds(base, text, base), withLineEnds(old ?? Buffer.alloc(0), text, base));
    if (old === null && bytes?.length === 0) return { bytes: null, mode: 0 };
    return bytes && { bytes, mode: mode || now.mode };
  }

  /** What a version would be without the stretches of a history. One that clashes with someone else's change stays in it. */
  takeBack(from: FileState, { stretches }: FileHistory, revert: Revert): (FileState & { clash: boolean }) | Missing {
    let version = { ...from, clash: false };
    for (const stretch of stretches.toReversed()) {
      const next = this.without(version, stretch, revert);
      if (typeof next === 'string') return next;
      version = { ...(next ?? version), clash: version.clash || next === null };
    }
    return version;
  }
}

export const isSameVersion = (a: FileState, b: FileState): boolean =>
  a.mode === b.mode && (a.bytes && b.bytes ? a.bytes.equals(b.bytes) : a.bytes === b.bytes);
