// What gate would show a reviewer for each commit of real histories. docs/evaluation.md gives the method.
//   --repos A,B    git repositories, each read back from its HEAD
//   --most N       commits for each repository (300)
//   --rows FILE    save every finding as JSON, to be read
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { loadGate } from '../breakage/source.mjs';
import { workbench } from '../measure.mjs';
import { table } from '../table.mjs';

/** A commit of more files than this is an import or a reformatting. */
const MAX_FILES = 60;

function* commitsOf(gate, repo, most) {
  const args = ['log', '--no-merges', '--no-renames', '--raw', '--no-abbrev', '--format=%x00%H', `-${most}`];
  const log = execFileSync('git', ['-C', repo, ...args], { encoding: 'utf8', maxBuffer: 2 ** 30 });
  for (const entry of log.split('\0').slice(1)) {
    const files = [...entry.matchAll(/^:\d+ \d+ (\w+) (\w+) \w\t(.*)/gm)];
    if (files.length > MAX_FILES) continue;
    const blobs = gate.readObjects(
      repo,
      files.flatMap(([, before, after]) => [before, after]),
    );
    const changes = files.map(([, , , path], at) => ({ path, before: blobs[2 * at], after: blobs[2 * at + 1] }));
    yield { commit: entry.slice(0, 12), changes };
  }
}

export default function review({ repos, most = 300, rows: file }) {
  if (!repos) return console.log('Skipped: it needs --repos.');

  const gate = loadGate(workbench().base, {
    'gate/base/repo/git/objects.ts': 'readObjects',
    'gate/judge/evidence/weakened.ts': 'weakenedTests',
    'gate/judge/review/review.ts': 'reviewChange',
  });
  const rows = [];
  let commits = 0;
  for (const repo of repos.split(',').map((path) => resolve(path)))
    for (const { commit, changes } of commitsOf(gate, repo, most)) {
      commits++;
      const weakened = gate.weakenedTests(changes).map((found) => ({ kind: 'tests weakened', ...found }));
      rows.push(...[...gate.reviewChange(changes), ...weakened].map((found) => ({ repo, commit, ...found })));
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
