// What gate would show a reviewer for each commit of real histories. docs/evaluation.md gives the method.
//   --repos A,B    git repositories, each read back from its HEAD
//   --most N       commits for each repository (300)
//   --paths A,B    read only files that fit these pathspecs, which finds more of a rare kind
//   --rows FILE    save every finding as JSON, to be read
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { loadGate } from '../breakage/source.mjs';
import { workbench } from '../measure.mjs';
import { table } from '../table.mjs';

/** A commit of more files than this is an import or a reformatting. */
const MAX_FILES = 60;

function* commitsOf(gate, repo, most, paths) {
  const args = ['log', '--no-merges', '--no-renames', '--raw', '--no-abbrev', '--format=%x00%H', `-${most}`];
  const log = execFileSync('git', ['-C', repo, ...args, '--', ...paths], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  const commits = log
    .split('\0')
    .slice(1)
    .map((entry) => ({
      commit: entry.slice(0, 12),
      files: [...entry.matchAll(/^:\d+ \d+ (\w+) (\w+) \w\t(.*)/gm)].filter(([, , , path]) => !gate.isLockfile(path)),
    }))
    .filter(({ files }) => files.length <= MAX_FILES);
  while (commits.length > 0) {
    const batch = commits.splice(0, 50);
    const ids = batch.flatMap(({ files }) => files.flatMap(([, before, after]) => [before, after]));
    const blobs = gate.readObjects(repo, ids);
    for (const { commit, files } of batch)
      yield { commit, changes: files.map(([, , , path]) => ({ path, before: blobs.shift(), after: blobs.shift() })) };
  }
}

function filesNamed(gate, repo, commit, names) {
  const entries = gate.treeEntries(repo, commit).filter(({ path }) => names.includes(basename(path)));
  const ids = entries.map(({ id }) => id);
  return gate.readObjects(repo, ids).map((bytes, at) => ({ path: entries[at].path, before: bytes, after: bytes }));
}

export default function review({ repos, most = 300, paths, rows: file }) {
  if (!repos) return console.log('Skipped: it needs --repos.');

  const gate = loadGate(workbench().base, {
    'gate/base/repo/file-kind.ts': 'isLockfile',
    'gate/base/repo/git/objects.ts': 'readObjects, treeEntries',
    'gate/judge/evidence/weakened.ts': 'weakenedTests',
    'gate/judge/review/review.ts': 'reviewChange',
  });
  const rows = [];
  let commits = 0;
  for (const repo of repos.split(',').map((path) => resolve(path)))
    for (const { commit, changes } of commitsOf(gate, repo, most, paths?.split(',') ?? [])) {
      commits++;
      const weakened = gate.weakenedTests(changes).map((found) => ({ kind: 'tests weakened', ...found }));
      rows.push(
        ...[...gate.reviewChange(changes, (names) => filesNamed(gate, repo, commit, names)), ...weakened].map(
          (found) => ({ repo, commit, ...found }),
        ),
      );
    }
  if (file) writeFileSync(file, JSON.stringify(rows, null, 1));
  const line = (kind) => {
    const own = rows.filter((row) => row.kind === kind);
    return [kind, own.length, new Set(own.map(({ commit }) => commit)).size];
  };
  table(
    ['Finding', 'Found', `In how many of ${commits} commits`],
    [...new Set(rows.map(({ kind }) => kind))].map(line),
  );
}
