// The evidence for Python, Go, Rust and Java, on real repositories. docs/languages-measured.md gives the method.
//   --repos A,B  --held-out C,D   git repositories, each in one of those languages
//   --parts users,replay          which to measure (both)
//   --answers DIR                 where the tooling's answers are kept between runs
//   --seed N (1), --most N        the sample of symbols; changes for each repository (200)
//   --ask function                put the symbols too to the function behind `gate dependents`, which is far quicker
//   --misses yes                  list what went wrong, except in the held-out repositories
// For `users`, go, java, or cargo and rust-analyzer with rust-src, must be on PATH, unless their answers are kept.
import { basename, join, resolve } from 'node:path';
import { loadGate } from '../breakage/source.mjs';
import { mainLanguage } from '../languages/languages.mjs';
import { replayHistory } from '../languages/replay.mjs';
import { byCommand, byFunction, scoreUsers, truthOf } from '../languages/users.mjs';
import { workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const TARGETS = { users: 0.9, asked: 0.01, held: 0.05 };

const pair = ({ precision, recall }) => `${precision.toFixed(2)}, ${recall.toFixed(2)}`;
const describe = ({ path, line, symbol, why, approximate }) =>
  `${approximate ? 'may break' : 'breaks'} ${path}:${line} ${symbol}: ${why}`;

function clone(bench, source, heldOut) {
  const name = basename(source);
  const root = join(bench.base, name);
  bench.must(bench.base, ['git', 'clone', '-q', '--shared', source, root]);
  const paths = bench.must(root, ['git', 'ls-files', '-z']).split('\0');
  const commit = bench.must(root, ['git', 'rev-parse', '--short=10', 'HEAD']).trim();
  const { language, files } = mainLanguage(paths);
  const label = `${language.name}: ${name}${heldOut ? ' (held out)' : ''}`;
  console.log(`${label} at ${commit}, ${files.length} files`);
  return { name, label, root, commit, paths, files, language, heldOut, scratch: bench.base };
}

async function users({ bench, gate, options, explain }, repositories) {
  const lines = [];
  for (const repository of repositories) {
    const truth = await truthOf(repository, gate.isTest, options.seed ?? '1', options.answers ?? bench.base);
    bench.gate(repository.root, ['index']);
    const warm = byFunction(gate, repository.root);
    const ways = { symbols: options.ask === 'function' ? warm : byCommand(bench, repository.root), methods: warm };
    const cells = Object.entries(ways).flatMap(([kind, ask]) => {
      const { drawn, real, precision, recall, misses, exact } = scoreUsers(ask, truth[kind], truth.seen);
      explain(repository, misses);
      const met = kind === 'methods' || Math.min(precision, recall) >= TARGETS.users;
      return [
        `${drawn}, ${real}`,
        judged(pair({ precision, recall }), met),
        ...(kind === 'methods' ? [pair(exact)] : []),
      ];
    });
    lines.push([repository.label, truth.tool, ...cells]);
  }
  table(
    [
      'Users',
      'Against',
      'Symbols drawn, their users',
      'Precision, recall',
      'Methods drawn, their users',
      'Precision, recall',
      'Exact uses alone',
    ],
    lines,
  );
}

function replay({ bench, gate, options, explain }, repositories) {
  const lines = repositories.map((repository) => {
    const { rows, commits, rejected } = replayHistory(gate, bench, repository, Number(options.most ?? 200));
    const tally = (test) => rows.filter(test).length;
    const notes = rows.flatMap(({ commit, path, outcome, rule, breaks, missing }) =>
      [...(outcome === 'passed' ? [] : [`${outcome} by ${rule}`]), ...breaks.slice(0, 3).map(describe), ...missing].map(
        (note) => `${commit.slice(0, 10)} ${path}: ${note}`,
      ),
    );
    const broken = commits.filter(({ breaks }) => breaks.length > 0);
    const alarms = broken.flatMap(({ commit, breaks }) =>
      breaks.slice(0, 3).map((found) => `${commit.slice(0, 10)} whole: ${describe(found)}`),
    );
    explain(repository, [...notes, ...alarms, ...rejected]);
    const unparsed = tally(({ rule }) => rule === 'syntax.new-error');
    return [
      repository.label,
      rows.length,
      ...['held', 'asked'].map((outcome) => {
        const share = tally((row) => row.outcome === outcome) / rows.length;
        return judged(`${(100 * share).toFixed(1)}%`, share < TARGETS[outcome]);
      }),
      judged(`${unparsed}`, unparsed === 0),
      tally(({ missing }) => missing.length > 0),
      `${broken.length} of ${commits.length}`,
      `${rejected.length} of ${repository.files.length}`,
    ];
  });
  const head = [
    'Agent held',
    'Person asked',
    'Held for syntax',
    'Evidence missing',
    'Whole commits with a break',
    'Whole files rejected',
  ];
  table(['Replay', 'Changes', ...head], lines);
}

export default async function languages(options) {
  const paths = (name) => (options[name]?.split(',') ?? []).map((path) => resolve(path));
  const sources = [...paths('repos'), ...paths('held-out')];
  if (sources.length === 0) {
    console.log('Skipped: it needs Python, Go, Rust or Java repositories with history, as --repos PATH,PATH.');
    return;
  }
  const parts = { users, replay };
  const chosen = options.parts?.split(',') ?? Object.keys(parts);
  if (!chosen.every((part) => part in parts)) throw new Error(`The parts are ${Object.keys(parts).join(', ')}.`);
  const bench = workbench();
  const repositories = sources.map((source) => clone(bench, source, paths('held-out').includes(source)));
  const explain = ({ heldOut }, notes) => options.misses === 'yes' && !heldOut && console.log(notes.join('\n'));
  const run = { bench, gate: loadGate(bench.base), options, explain };
  console.log();
  for (const [name, part] of Object.entries(parts)) if (chosen.includes(name)) await part(run, repositories);
}
