import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assessChange, outcomeOf } from '../breakage/replay.mjs';

const MOST_PER_COMMIT = 6;

/** Modified files, the newest first, chosen by path alone. A sweeping commit gives only a few, evenly spread. */
function pastChanges(bench, root, wanted) {
  const options = ['--no-merges', '--no-renames', '--diff-filter=M', '--name-only', '--max-count=2000'];
  const log = bench.must(root, ['git', '-c', 'core.quotePath=false', 'log', ...options, '--format=%x00%H %P']);
  return log.split('\0').flatMap((entry) => {
    const [head, ...listed] = entry.split('\n');
    const [[commit, parent], paths] = [head.split(' '), listed.filter(wanted)];
    const step = Math.ceil(paths.length / MOST_PER_COMMIT);
    return paths.filter((_, index) => index % step === 0).map((path) => ({ commit, parent, path }));
  });
}

/**
 * Assesses past changes of one file each, at their parent commit, in guard mode with no config. It also parses each file of
 * the newest commit as if it were new, where no error can be put down to the version before.
 */
export function replayHistory(gate, bench, { root, commit, files, language }, most) {
  const checkout = (at) => bench.must(root, ['git', 'checkout', '-q', '--detach', at]);
  const rejected = files.flatMap((path) => {
    const { problem } = gate.compareSyntax(path, null, readFileSync(join(root, path)));
    return problem ? [`${path}:${problem.line} ${problem.message}`] : [];
  });
  const changes = pastChanges(bench, root, (path) => path.endsWith(language.extension) && !gate.isTest(path)).slice(
    0,
    most,
  );
  let [at, context] = [];
  const rows = changes.map((change) => {
    const { parent, path } = change;
    if (at !== parent) {
      checkout(parent);
      context = gate.openContext(gate.openProject(root), null);
      gate.buildIndex(context.project);
      at = parent;
    }
    const versions = gate.readObjects(root, [`${parent}:${path}`, `${change.commit}:${path}`]);
    const { assessment } = assessChange(gate, context, path, ...versions);
    const { rule, breaks, missing_evidence: missing } = assessment;
    return { ...change, outcome: outcomeOf(assessment), rule, breaks, missing };
  });
  checkout(commit);
  return { rows, rejected };
}
