import { dirname } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import { hasOutputName, looksLikeOutput } from '../../base/repo/build-output.ts';
import { LARGE_BYTES, largeId } from '../../base/repo/content-id.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import { inside, withParents } from '../../base/repo/paths.ts';
import { absoluteOf, nameOf } from '../../base/repo/place.ts';
import { findCheckout, type Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import { count, listed } from '../../base/text/printable.ts';
import { recordedVersion, whoseChange } from '../../record/authorship/authorship.ts';
import { churn } from '../../record/model/churn.ts';
import { readSession } from '../../record/session/session.ts';
import { startOf } from '../transcript/tail.ts';

const SHOWN = 10;

const linesOf = (bytes: Buffer | null | undefined): string[] =>
  (bytes?.toString('latin1') ?? '').split('\n').map((line) => line.trim());

/** The file may be in another worktree, which has its own HEAD. */
function committedBytes(project: Project, path: string): Buffer | null | undefined {
  const absolute = absoluteOf(project, path);
  const root = findCheckout(dirname(absolute))?.root;
  return root === undefined ? null : readObjects(root, [`HEAD:${inside(root, absolute)}`])[0];
}

/** An agent's edit of a file that someone had already changed does not make their lines the agent's. */
function buildsOnOthers(project: Project, path: string, sessionId: string, now: Buffer, depth = 0): boolean {
  const change = readSession(project.state, sessionId)?.changes.find(
    (found) => found.path === path && found.root === project.root,
  );
  return (change?.steps ?? []).some(({ before }) => {
    const seen = before === null ? undefined : recordedVersion(project, path, before);
    if (before === null || seen?.owner === 'baseline') return false;
    if (seen?.owner === 'session')
      return seen.session !== sessionId && depth < 8 && buildsOnOthers(project, path, seen.session, now, depth + 1);
    const committed = new Set(linesOf(committedBytes(project, path)));
    const kept = new Set(linesOf(now));
    return linesOf(readBlob(project.state, before)).some(
      (line) => line !== '' && !committed.has(line) && kept.has(line),
    );
  });
}

/** A compiled program, by its first bytes: ELF, Mach-O or PE. A build makes it again. */
const isCompiled = (bytes: Buffer): boolean =>
  /^(7f454c46|c[ef]faedfe|cafebabe|4d5a[59]0)/.test(bytes.toString('hex', 0, 4));

/** Whether this content holds work that is not an agent's. Unattributed work is guarded like the person's. */
export function isPersons(project: Project, path: string, bytes: Buffer): boolean {
  timeLeft();
  const { owner, session } = whoseChange(project, path, hashOf(bytes));
  if (owner === 'session') return session !== null && buildsOnOthers(project, path, session, bytes);
  // Test runs and builds leave their output unattributed, and clearing that away loses nobody's work.
  if (owner === 'unattributed') return !looksLikeOutput(path) && !/\.(out|prof|cov)$/.test(path) && !isCompiled(bytes);
  return owner !== 'baseline';
}

/** The same for a file of the checkout `there`. Work is on record under the worktree that the agent was in at the time. */
export function isPersonsBeside(project: Project, there: Project, path: string, bytes: Buffer): boolean {
  const name = nameOf(project, absoluteOf(there, path));
  const fromHere = recordedVersion(project, name, hashOf(bytes))?.owner === 'session';
  return fromHere ? isPersons(project, name, bytes) : isPersons(there, path, bytes);
}

/** A large file is not read, so an agent's change on top of someone's counts as the agent's. */
function isPersonsLarge(project: Project, path: string): boolean {
  const absolute = absoluteOf(project, path);
  const stat = statOf(absolute);
  const { owner } = whoseChange(project, path, stat && largeId(absolute, stat));
  if (owner === 'session' || owner === 'baseline') return false;
  return !isCompiled(startOf(absolute, 4)) && (owner === 'person' || !looksLikeOutput(path));
}

const sizeOf = (project: Project, path: string): number => statOf(absoluteOf(project, path))?.size ?? 0;

/**
 * Those of the uncommitted files whose content is the person's. A file that is absent or empty holds nothing to lose.
 * `from` is the session's own project, if these files are in another.
 */
export function personsAmong(project: Project, paths: string[], from = project): string[] {
  return paths.filter((path) => {
    const size = sizeOf(project, path);
    if (size === 0 || withParents(path).some(hasOutputName)) return false;
    if (size > LARGE_BYTES) return isPersonsLarge(project, path);
    const bytes = entryBytes(absoluteOf(project, path));
    return (
      bytes !== null &&
      (from === project ? isPersons(project, path, bytes) : isPersonsBeside(from, project, path, bytes))
    );
  });
}

/** "2 files: a.ts (+3 -1), b.ts (+9 -0)" */
export function describeWork(project: Project, paths: string[]): string {
  const shown = paths.slice(0, SHOWN);
  const committed = project.git
    ? readObjects(
        project.root,
        shown.map((path) => `HEAD:${path}`),
      )
    : [];
  const empty = Buffer.alloc(0);
  const named = shown.map((path, index) => {
    if (sizeOf(project, path) > LARGE_BYTES) return path;
    const { added, removed } = churn(committed[index] ?? empty, entryBytes(absoluteOf(project, path)) ?? empty);
    return `${path} (+${added} -${removed})`;
  });
  return `${count(paths.length, 'file')}: ${listed([...named, ...paths.slice(SHOWN)], SHOWN)}`;
}
