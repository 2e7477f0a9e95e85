import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { assessChange, outcomeOf } from '../breakage/replay.mjs';

const MOST_PER_COMMIT = 6;

/** Modified files, the newest first, chosen by path alone. A sweeping commit gives only a few, evenly spread. */
export function pastChanges(bench, root, wanted) {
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
 * Assesses past changes of one file each, at their parent commit, in guard mode with no config. Each of those commits is also
 * assessed whole, when it should break nothing. Each file of the newest is parsed as if it were new, so that no error in it
 * can be put down to the version before.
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
  const commits = [];
  let [at, context] = [];
  const rows = changes.map((change) => {
    const { parent, path } = change;
    const versions = (file) => gate.readObjects(root, [`${parent}:${file}`, `${change.commit}:${file}`]);
    if (at !== change.commit) {
      checkout(parent);
      context = gate.openContext(gate.openProject(root), null);
      gate.buildIndex(context.project);
      at = change.commit;
      const listed = bench.must(root, ['git', 'diff-tree', '-r', '-z', '--name-only', '--no-renames', parent, at]);
      const edits = listed
        .split('\0')
        .filter((file) => file.endsWith(language.extension))
        .map((file) => {
          const [absolute, [before, after]] = [join(root, file), versions(file)];
          return { absolute, spelled: absolute, before, after };
        });
      const { breaks } = gate.assess(context, gate.makeCandidate(context.project, edits), []).assessment;
      commits.push({ commit: at, breaks: breaks.filter(({ approximate }) => !approximate) });
    }
    const { assessment } = assessChange(gate, context, path, ...versions(path));
    const { rule, breaks, missing_evidence: missing } = assessment;
    return { ...change, outcome: outcomeOf(assessment), rule, breaks, missing };
  });
  checkout(commit);
  return { rows, commits, rejected };
}
