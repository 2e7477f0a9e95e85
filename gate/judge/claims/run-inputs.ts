import { isManifest, isProse, isSource, isTest } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { familyOf } from '../../parse/names/text-kind.ts';
import type { Session } from '../../record/session/session.ts';
import type { WatchedRun } from './watched-runs.ts';

// A check's result also rests on files that are not source. Whether it read one cannot be told, so a later change to one leaves
// the result unknown, which sends nobody back.

const isForTests = (path: string): boolean => isTest(path) || familyOf(path) === 'template';
const isForAll = (path: string): boolean => isManifest(path) || /(^|\/)[jt]sconfig[^/]*\.json$/.test(path);

const inputsOf = ({ changes }: Session, root: string): Session['changes'] =>
  changes.filter(
    ({ root: own, path, steps }) =>
      own === root && steps.length > 0 && !isSource(path) && !isProse(path) && (isForAll(path) || isForTests(path)),
  );

/** The manifests, templates and test data that the session has changed, each with its content now. */
export const runInputs = (session: Session, root: string): [string, string | null][] =>
  inputsOf(session, root).map(({ path, steps }) => [path, steps.at(-1)?.after ?? null]);

/** A release changes a package's own version after its checks have run. */
const OWN_VERSION = /^(\s{0,4}"version":|version\s*=).*/m;

/** The run, with no result if it passed and the session has since changed one of its inputs. */
export function withInputsNow({ root, state }: Project, session: Session, run: WatchedRun): WatchedRun {
  if (run.result !== 'passed' || run.kind === 'lint' || run.tree?.root !== root || !run.tree.inputs) return run;
  const then = new Map(run.tree.inputs);
  const textOf = (id?: string | null): string | undefined =>
    id ? (readBlob(state, id)?.toString().replace(OWN_VERSION, '') ?? id) : undefined;
  const changed = inputsOf(session, root).find(({ path, steps }) => {
    const [was, is] = [then.has(path) ? then.get(path) : steps[0]?.before, steps.at(-1)?.after];
    if (was === is) return false;
    return isForAll(path) ? textOf(was) !== textOf(is) : run.kind !== 'typecheck';
  });
  return changed ? { ...run, result: 'unknown', changedInput: changed.path } : run;
}
