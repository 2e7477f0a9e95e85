// The search of the text for a removed name, on real repositories. docs/languages-measured.md gives the method.
//   --repos A,B                  git repositories in Ruby, PHP, Python or TypeScript. `ruby` (3.3 or later) or `php` must be on PATH
//   --parts renames,replay       which to measure (both)
//   --seed N (1), --renames N (50), --most N (200 changes)
//   --list yes                   print each rename and each note
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { assessChange } from '../breakage/replay.mjs';
import { loadGate } from '../breakage/source.mjs';
import { pastChanges } from '../languages/replay.mjs';
import { workbench } from '../measure.mjs';
import { ORACLES } from '../names/oracles.mjs';
import { judged, table } from '../table.mjs';

const TARGETS = { found: 0.9, needless: 0.05 };
/** A language with fewer files is not one of the repository's. */
const LEAST_FILES = 20;
const EXPORTS = {
  'gate/judge/decision/assess.ts': 'assess',
  'gate/judge/evidence/leftovers.ts': 'leftoversOf',
  'gate/parse/names/removed.ts': 'removedNames',
  'gate/parse/graph/build.ts': 'buildIndex',
  'gate/record/model/candidate.ts': 'makeCandidate',
  'gate/flows/learning/scratch.ts': 'fileCandidate, versionsOf',
  'gate/base/repo/file-kind.ts': 'isMigration, isSource, isTest',
  'gate/base/repo/git/objects.ts': 'readObjects',
  'gate/base/repo/project.ts': 'openProject',
  'hooks/context.ts': 'openContext',
};

const placeOf = ({ path, line }) => `${path}:${line}`;
const some = (places) => `${places.slice(0, 4).map(placeOf).join(' ')} (${places.length})`;

/** Definitions drawn evenly from all that the repository's languages have, with their uses. */
async function draw({ bench, gate, options }, root) {
  const paths = bench.must(root, ['git', 'ls-files', '-z']).split('\0');
  const oracles = [];
  for (const { sources, open } of ORACLES) {
    const files = paths.filter(
      (path) => sources.test(path) && !gate.isMigration(path) && !/(alembic\/versions|_migrations)\//.test(path),
    );
    if (files.length >= LEAST_FILES) oracles.push(await open(root, files, paths));
  }
  const rank = (found) =>
    createHash('sha256')
      .update(`${options.seed ?? 1} ${placeOf(found)} ${found.name}`)
      .digest('hex');
  const drawn = oracles
    .flatMap((oracle) => oracle.definitions.map((found) => ({ ...found, oracle, rank: rank(found) })))
    // The language calls a constructor, so it cannot be renamed.
    .filter(({ path, name }) => !gate.isTest(path) && !/^(initialize$|__)/.test(name))
    .sort((a, b) => a.rank.localeCompare(b.rank))
    .slice(0, Number(options.renames ?? 50));
  for (const found of drawn) {
    found.uses = (await found.oracle.usesOf(found)).filter((use) => placeOf(use) !== placeOf(found));
    found.isShared = found.oracle.isShared?.(found) ?? false;
  }
  for (const oracle of oracles) oracle.close?.();
  return { drawn, tools: oracles.map(({ tool }) => tool) };
}

async function renames(run, root) {
  const { gate, say } = run;
  const { drawn, tools } = await draw(run, root);
  const context = gate.openContext(gate.openProject(root), null);
  gate.buildIndex(context.project);
  const rows = drawn.map(({ path, line, column, name, uses, isShared }) => {
    const before = readFileSync(join(root, path));
    const lines = before.toString().split('\n');
    const [head, tail] = [lines[line - 1].slice(0, column), lines[line - 1].slice(column)];
    lines[line - 1] = head + tail.replace(name, name.replace(/\w+/, '$&Renamed'));
    const after = Buffer.from(lines.join('\n'));
    const real = new Set(uses.map(placeOf));
    const isReal = (place) => real.has(placeOf(place));
    const places = gate.leftoversOf(context.project, [{ path, before, after }], [])?.places ?? [];
    const { breaks, missing_evidence } = assessChange(gate, context, path, before, after).assessment;
    const [alone, told] = [places.some(isReal), breaks.some(isReal)];
    const mark = `${uses.length === 0 ? 'unused' : alone ? 'found' : 'MISSED'}${isShared ? ', shared' : ''}`;
    const gaps = missing_evidence.filter((gap) => gap.startsWith('uses of'));
    say(`${mark} ${path}:${line} ${name}\n  uses ${some(uses)}\n  listed ${some(places)} ${gaps}`);
    return {
      isUsed: uses.length > 0,
      isShared,
      alone,
      told,
      listed: places.length,
      real: places.filter(isReal).length,
    };
  });
  const used = rows.filter(({ isUsed }) => isUsed);
  const share = (among, key) => `${among.filter((row) => row[key]).length} of ${among.length}`;
  const sum = (key) => rows.reduce((total, row) => total + row[key], 0);
  return [
    tools.join(', '),
    rows.length,
    judged(share(used, 'alone'), used.filter(({ alone }) => alone).length >= TARGETS.found * used.length),
    share(
      used.filter(({ isShared }) => !isShared),
      'alone',
    ),
    share(used, 'told'),
    `${sum('real')} of ${sum('listed')}`,
  ];
}

/** A note is needed if the commit itself took the name out of a file that the note lists. */
function replay({ bench, gate, options, say }, root) {
  const git = (...args) => bench.must(root, ['git', ...args]);
  const isWanted = (path) => gate.isSource(path) && !gate.isTest(path) && !gate.isMigration(path);
  const changes = pastChanges(bench, root, isWanted).slice(0, Number(options.most ?? 200));
  const head = git('rev-parse', 'HEAD').trim();

  function noteOn({ commit, parent }, paths) {
    const versions = gate.readObjects(
      root,
      paths.flatMap((path) => [`${parent}:${path}`, `${commit}:${path}`]),
    );
    const edits = paths.map((path, at) => {
      const absolute = join(root, path);
      return { path, absolute, spelled: absolute, before: versions[2 * at], after: versions[2 * at + 1] };
    });
    // The parent is checked out only where there will be a search.
    if (gate.removedNames(edits).length === 0) return {};
    git('checkout', '-q', '--detach', parent);
    const context = gate.openContext(gate.openProject(root), null);
    const {
      places = [],
      stopped = [],
      undecided = [],
    } = gate.assess(context, gate.makeCandidate(context.project, edits)).evidence.leftovers ?? {};
    // A note that gate cannot tell counts too, with the files that it shows.
    const open = undecided.flatMap(({ symbol, paths }) =>
      paths.slice(0, 3).map((path) => ({ symbol, path, line: '?' })),
    );
    return { searched: true, places: [...places, ...open], noted: places.length + open.length + stopped.length > 0 };
  }

  const rows = changes.map((change) => {
    const { searched, places, noted } = noteOn(change, [change.path]);
    if (!noted) return { searched };
    const needed = places.some(({ path, symbol }) => {
      const [before, after] = gate
        .versionsOf(root, { ...change, path })
        .map((bytes) => `${bytes ?? ''}`.split(symbol.split('.').at(-1)).length);
      return path !== change.path && after < before;
    });
    say(
      `${needed ? 'needed' : 'NEEDLESS'} ${change.commit.slice(0, 10)} ${change.path} ${[...new Set(places.map(({ symbol }) => symbol))]} ${some(places)}`,
    );
    return { searched, noted, needless: !needed };
  });
  const commits = [...new Map(changes.map((change) => [change.commit, change])).values()];
  const whole = commits.filter((change) => {
    const paths = git('diff-tree', '-r', '-z', '--name-only', '--no-renames', change.parent, change.commit)
      .split('\0')
      .slice(0, -1);
    const { places, noted } = noteOn(change, paths);
    if (noted)
      say(`WHOLE ${change.commit.slice(0, 10)} ${[...new Set(places.map(({ symbol }) => symbol))]} ${some(places)}`);
    return noted;
  });
  git('checkout', '-q', '--detach', head);
  const tally = (key) => rows.filter((row) => row[key]).length;
  return [
    rows.length,
    tally('searched'),
    tally('noted'),
    judged(
      `${((100 * tally('needless')) / rows.length).toFixed(1)}%`,
      tally('needless') < TARGETS.needless * rows.length,
    ),
    `${whole.length} of ${commits.length}`,
  ];
}

const PARTS = {
  renames: [
    renames,
    [
      'Renames',
      'Against',
      'Drawn',
      'The search lists a real use',
      'Of names defined once',
      'With the index',
      'Places that the tool confirms',
    ],
  ],
  replay: [replay, ['Replay', 'Changes', 'Searched', 'Noted', 'Needless', 'Whole commits with a note']],
};

export default async function names(options) {
  if (!options.repos) {
    console.log('Skipped: it needs Ruby, PHP, Python or TypeScript repositories with history, as --repos PATH,PATH.');
    return;
  }
  const bench = workbench();
  const roots = options.repos.split(',').map((source) => {
    const root = join(bench.base, basename(source));
    bench.must(bench.base, ['git', 'clone', '-q', '--shared', resolve(source), root]);
    console.log(`${basename(root)} at ${bench.must(root, ['git', 'rev-parse', '--short=8', 'HEAD']).trim()}`);
    return root;
  });
  const say = (text) => options.list === 'yes' && console.log(text);
  const run = { bench, gate: loadGate(bench.base, EXPORTS), options, say };
  for (const name of options.parts?.split(',') ?? Object.keys(PARTS)) {
    const [measure, head] = PARTS[name];
    const lines = [];
    for (const root of roots) lines.push([basename(root), ...(await measure(run, root))]);
    console.log();
    table(head, lines);
  }
}
