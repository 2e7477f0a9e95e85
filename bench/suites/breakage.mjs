// How well gate foresees what real changes broke, by the compiler's labels. docs/breakage.md gives the method.
//   --fit A,B  --held-out C   git repositories, each read back from its HEAD
//   --labels DIR              where labels are kept between runs
//   --most N                  changes for each repository (200)
//   --label no, --deep no     leave out changes that have no label yet; leave out the compiler check
//   --misses yes, --rows FILE list what went wrong in the fitting repositories; save their rows as JSON
import { writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { byChange, byLine, elsewhere, groupBy } from '../breakage/figures.mjs';
import { labelsOf } from '../breakage/labels.mjs';
import { replay } from '../breakage/replay.mjs';
import { loadGate } from '../breakage/source.mjs';
import { median, workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const TARGETS = { auc: 0.9, precision: 0.9, recall: 0.85, asked: 0.01, held: 0.05 };

const fixed = (value) => (Number.isNaN(value) ? 'none' : value.toFixed(2));
const pair = ({ precision, recall }) => `${fixed(precision)}, ${fixed(recall)}`;
const tally = (rows, test) => rows.filter(test).length;
const share = (rows, outcome) => tally(rows, (row) => row.outcome === outcome) / rows.length;

function printRanking(gate, sets) {
  const auc = (rows, score) =>
    gate.ranking(rows.map((row) => ({ chance: score(row), happened: row.broke })))?.auc ?? Number.NaN;
  const line = ({ name, rows, heldOut }) => {
    const loss = auc(rows, (row) => row.loss);
    return [
      name,
      rows.length,
      tally(rows, (row) => row.broke),
      judged(fixed(loss), !heldOut || loss >= TARGETS.auc),
      fixed(auc(rows, (row) => row.lines)),
      fixed(auc(rows, (row) => row.fanIn)),
      pair(byChange(rows, (row) => row.breaks)),
    ];
  };
  const head = ['AUC of expected_loss', 'of lines changed', 'of fan-in', '`breaks`: precision, recall'];
  table(['Without the compiler', 'Changes', 'That broke a file', ...head], sets.map(line));
}

function printDeep(sets) {
  const line = ({ name, rows, heldOut }) => {
    const found = byChange(rows, (row) => row.deep.breaks);
    const met = found.precision >= TARGETS.precision && found.recall >= TARGETS.recall;
    return [
      name,
      judged(pair(found), !heldOut || met),
      pair(byLine(rows, (row) => row.deep.breaks)),
      tally(rows, (row) => row.deep.missing.length > 0),
      `${(median(rows.map((row) => row.deep.ms)) / 1000).toFixed(1)} s`,
    ];
  };
  table(['With --deep', 'By change: precision, recall', 'By line', 'Evidence missing', 'Median time'], sets.map(line));
}

function printHolds(sets) {
  const kinds = ['comment-only edits', 'new files', 'docs'];
  const line = ({ name, rows, harmless, all }) => [
    name,
    ...['asked', 'held'].map((outcome) =>
      judged(`${(100 * share(rows, outcome)).toFixed(1)}%`, !all || share(rows, outcome) < TARGETS[outcome]),
    ),
    ...kinds.map((what) => {
      const tried = harmless.filter((row) => row.what === what);
      const stopped = tally(tried, (row) => row.outcome !== 'passed');
      return judged(`${stopped} of ${tried.length}`, stopped === 0);
    }),
  ];
  table(['In guard mode', 'Person asked', 'Agent held', ...kinds.map((what) => `Held: ${what}`)], sets.map(line));
}

function printRates(rows) {
  const line = ([name, group]) => {
    const broke = tally(group, (row) => row.broke);
    return [name, group.length, broke, (broke / group.length).toFixed(3)];
  };
  const groups = [
    ...groupBy(rows, ({ kind }) => `kind ${kind}`),
    ...groupBy(rows, ({ fit }) => `fit ${fit ?? 'not measured'}`),
  ];
  table(['Evidence, in the fitting repositories', 'Changes', 'That broke a file', 'Rate'], groups.map(line));
}

function printMisses({ name, rows, harmless }) {
  const places = (list) =>
    list
      .slice(0, 3)
      .map(({ path, line, code, symbol }) => `${path}:${line} ${symbol ?? `TS${code}`}`)
      .join(', ');
  const say = (what, row, detail) => console.log(`${what}  ${name} ${row.commit.slice(0, 10)} ${row.path}  ${detail}`);
  for (const row of rows) {
    const facts = `${row.kind}, ${row.fit}, loss ${row.loss.toFixed(3)}`;
    for (const [how, breaks] of Object.entries({ syntax: row.breaks, deep: row.deep?.breaks })) {
      if (!breaks) continue;
      const said = elsewhere(row, breaks);
      if (row.broke && said.length === 0) say(`${how} miss`, row, `${facts}: ${places(row.errors)}`);
      if (!row.broke && said.length > 0) say(`${how} false alarm`, row, `${facts}: ${places(said)}`);
    }
  }
  for (const row of [...rows, ...harmless]) if (row.outcome !== 'passed') say(row.outcome, row, row.rule);
}

export default async function breakage(options) {
  const paths = (name) => (options[name]?.split(',') ?? []).map((path) => resolve(path));
  const repositories = [...paths('fit'), ...paths('held-out')];
  if (repositories.length === 0) {
    console.log('Skipped: it needs TypeScript repositories with history, as --fit PATH,PATH and --held-out PATH.');
    return;
  }
  const bench = workbench();
  const gate = loadGate(bench.base);
  const deep = options.deep !== 'no';
  const sets = [];
  for (const repository of repositories) {
    const [name, heldOut] = [basename(repository), paths('held-out').includes(repository)];
    const changes = await gate.pastChanges(repository, { most: Number(options.most ?? 200) });
    const file = join(options.labels ?? bench.base, `${name}.jsonl`);
    const labels = labelsOf(gate, repository, changes, file, options.label !== 'no');
    const known = labels.filter(({ errors }) => errors !== null);
    console.log(
      `${name}: back from ${changes[0]?.commit}, ${changes.length - known.length} left out for want of a label`,
    );
    const replayed = await replay(gate, bench, repository, known, deep);
    sets.push({ name: heldOut ? `${name} (held out)` : name, heldOut, ...replayed });
  }
  const fitting = sets.filter(({ heldOut }) => !heldOut);
  const all = {
    name: 'all',
    all: true,
    rows: sets.flatMap((set) => set.rows),
    harmless: sets.flatMap((set) => set.harmless),
  };
  console.log();
  printRanking(gate, [...sets, all]);
  if (deep) printDeep([...sets, all]);
  printHolds([...sets, all]);
  printRates(fitting.flatMap(({ rows }) => rows));
  if (options.misses === 'yes') fitting.forEach(printMisses);
  if (options.rows) writeFileSync(options.rows, JSON.stringify(fitting));
}
