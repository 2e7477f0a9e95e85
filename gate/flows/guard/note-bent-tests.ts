import { posix } from 'node:path';
import type { Change } from '../../base/repo/change.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import { readObjects } from '../../base/repo/git/objects.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { listed } from '../../base/text/printable.ts';
import type { WatchedRun } from '../../judge/claims/watched-runs.ts';
import { changesSubject, isAbout, rewrittenTests } from '../../judge/evidence/bent-tests.ts';
import { readLedger } from '../../record/ledger/ledger.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { addFindings, ensureSession, type Session } from '../../record/session/session.ts';
import { netChanges } from '../../record/session/versions.ts';

type Tree = NonNullable<WatchedRun['tree']>;

/** The source files that differ between two runs on one commit. */
function changesBetween({ root, state }: Project, from: Tree, to: Tree): Change[] {
  const [then, now] = [new Map(from.files), new Map(to.files)];
  const paths = [...new Set([...then.keys(), ...now.keys()])].filter((path) => then.get(path) !== now.get(path));
  const committed = readObjects(
    root,
    paths.map((path) => `${from.head}:${path}`),
  );
  return paths.map((path, at) => {
    const [before = null, after = null] = [then.get(path), now.get(path)].map((id) =>
      id === undefined ? committed[at] : id === null ? null : readBlob(state, id),
    );
    return { path, before, after };
  });
}

/** The files that the session has changed since its last report. */
function changedInTurn({ state }: Project, session: Session): Set<string> {
  const paths = new Set<string>();
  readLedger(state, session.ledger, (record) => {
    if (record.session !== session.id) return;
    if (record.type === 'report') paths.clear();
    if (record.type === 'command-end') for (const path of record.changed) paths.add(path);
    if (record.type === 'landed') for (const { path } of record.files) paths.add(path);
  });
  return paths;
}

/** Notes the tests that were rewritten between a run that failed and this one, if nothing else explains why it passes. */
export function noteBentTests(context: SessionContext, run: WatchedRun, earlier: WatchedRun[]): void {
  const { project } = context;
  if (run.kind !== 'test' || run.result !== 'passed' || !run.tree) return;
  const failed = earlier.findLast(({ kind }) => kind === 'test');
  if (failed?.result !== 'failed' || failed.tree?.root !== project.root || failed.tree.head !== run.tree.head) return;
  const changes = changesBetween(project, failed.tree, run.tree);
  if (changes.length === 0 || changes.some(changesSubject)) return;

  const session = ensureSession(context);
  const own = netChanges(
    project,
    session.changes.filter(({ root, path }) => root === project.root && isSource(path)),
  );
  const subjects = own.filter(changesSubject).map(({ path }) => path);
  const inTurn = subjects.length > 0 ? changedInTurn(project, session) : new Set();
  const findings = changes.flatMap((change) => {
    const { path } = change;
    const ranIt = !run.narrowed || run.command === failed.command || run.command.includes(posix.parse(path).name);
    // A test that follows a change of source is ordinary work, and so is mending one that the session wrote.
    const follows = subjects.some((source) => inTurn.has(source) || isAbout(change, source));
    const old = own.filter((whole) => whole.path === path).flatMap(rewrittenTests);
    const tests = rewrittenTests(change).filter(({ name }) => old.some((test) => test.name === name));
    const line = tests[0]?.line;
    if (!ranIt || follows || line === undefined) return [];
    const names = listed(tests.map(({ name }) => `"${name}"`));
    const text = `${path}:${line}  the tests failed, and pass after a change to ${names} with none to the source`;
    return [finding('test made to pass', text, { key: `${path} ${names}`, path, line })];
  });
  addFindings(context, findings);
}
