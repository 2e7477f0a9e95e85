// Renames and new parameters in real applications, against their own type checkers. docs/languages-measured.md gives the method.
//   --repos A,B  --held-out C     git repositories with their dependencies installed; nothing in them is changed
//   --seed N (1), --most N (100)  the sample of edits
//   --together N (50)             how many edits may share one run of the type checker
//   --answers DIR                 where the type checker's answers are kept between runs
//   --misses yes                  list what went wrong, except in the held-out repositories
import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { openChecker } from '../applications/checker.mjs';
import { applied, seededEdits } from '../applications/edits.mjs';
import { label } from '../applications/labels.mjs';
import { assessChange } from '../breakage/replay.mjs';
import { loadGate } from '../breakage/source.mjs';
import { workbench } from '../measure.mjs';
import { judged, table } from '../table.mjs';

const TARGET = 0.95;
/** How many of the files that spell a name are compiled, the nearest first, besides those with an exact break. */
const MOST_COMPILED = 30;

const pathsOf = (breaks) => [...new Set(breaks.map(({ path }) => path))];

function nearness(path, other) {
  let at = 0;
  while (at < path.length && path[at] === other[at]) at++;
  return at;
}

function measure({ bench, gate, options }, root) {
  const git = (...args) => bench.must(root, ['git', ...args]);
  const tracked = git('ls-files', '-z').split('\0');
  const checker = openChecker(
    root,
    tracked.filter((path) => basename(path) === 'tsconfig.json'),
  );
  const covered = tracked.filter((path) => /\.([cm]?tsx?|vue)$/.test(path) && checker.covers(path));
  const texts = new Map(covered.map((path) => [path, readFileSync(join(root, path), 'utf8')]));
  for (const [path, text] of texts) if (/^\/\/ @ts-nocheck/m.test(text)) texts.delete(path);
  const checked = [...texts.keys()];
  const sources = checked.filter((path) => !gate.isTest(path) && !/\.d\.[cm]?ts$/.test(path));
  const commit = git('rev-parse', '--short=8', 'HEAD').trim();
  const kept = join(options.answers ?? bench.base, `${basename(root)}-${commit}.json`);
  const answers = existsSync(kept) ? JSON.parse(readFileSync(kept, 'utf8')) : {};
  const project = gate.openProject(root);
  const context = gate.openContext({ ...project, state: { dir: join(bench.base, basename(root)), dry: false } }, null);
  gate.buildIndex(context.project);

  const edits = [];
  for (const edit of seededEdits(checker.ts, root, sources, options.seed ?? 1)) {
    if (edits.length === Number(options.most ?? 100)) break;
    // Null stands for an edit that is to no symbol.
    if (!(edit.id in answers))
      answers[edit.id] = edit.key === undefined || checker.declaresKey(edit.path, edit.key) ? {} : null;
    if (answers[edit.id]) edits.push(edit);
  }
  const assessed = edits.map((edit) => {
    const { id, path, name } = edit;
    const [before, after] = [texts.get(path), applied(texts.get(path), edit)];
    const { assessment } = assessChange(gate, context, path, Buffer.from(before), Buffer.from(after));
    const breaks = assessment.breaks.filter((found) => texts.has(found.path));
    const exact = pathsOf(breaks.filter(({ approximate }) => !approximate));
    const word = new RegExp(`(?<![\\w$])${name.replaceAll('$', '\\$')}(?![\\w$])`);
    const spelling = checked.filter((other) => word.test(texts.get(other)));
    const nearest = spelling.sort((a, b) => nearness(b, path) - nearness(a, path)).slice(0, MOST_COMPILED);
    const suspects = [...new Set([...nearest, ...exact])];
    return {
      ...edit,
      suspects,
      broke: answers[id],
      exact,
      named: pathsOf(breaks),
      missing: assessment.missing_evidence,
    };
  });
  label(checker, root, assessed, Number(options.together ?? 50), () => writeFileSync(kept, JSON.stringify(answers)));
  const rows = assessed.map((edit) => ({
    ...edit,
    broken: Object.keys(edit.broke).filter((path) => edit.broke[path]),
  }));
  return { title: `${basename(root)} \`${commit}\``, rows };
}

const names = (files, { broken }) => files.some((path) => broken.includes(path));
const elsewhere = (row) => ({ ...row, broken: row.broken.filter((path) => path !== row.path) });
const share = (part, whole) => `${part.length} of ${whole.length}`;
const aimed = (part, whole, target = TARGET) => judged(share(part, whole), part.length >= target * whole.length);

function figuresOf(rows) {
  const breaking = rows.filter(({ broken }) => broken.length > 0);
  const spreading = rows.map(elsewhere).filter(({ broken }) => broken.length > 0);
  const [found, missed] = [true, false].map((wanted) => breaking.filter((row) => names(row.named, row) === wanted));
  const claims = rows.flatMap(({ exact, broken }) => exact.map((path) => broken.includes(path)));
  return [
    share(breaking, rows),
    aimed(found, breaking),
    share(
      breaking.filter((row) => names(row.exact, row)),
      breaking,
    ),
    aimed(
      missed.filter(({ missing }) => missing.length > 0),
      missed,
      1,
    ),
    aimed(claims.filter(Boolean), claims),
    share(
      spreading.filter((row) => names(row.named, row)),
      spreading,
    ),
  ];
}

function mistakesIn({ id, broken, exact, named, missing }) {
  const unnamed = broken.filter((path) => !named.includes(path));
  const said = missing.length > 0 ? ', with missing evidence' : '';
  return [
    ...(unnamed.length > 0 ? [`${id}: misses ${share(unnamed, broken)}, such as ${unnamed[0]}${said}`] : []),
    ...exact.filter((path) => !broken.includes(path)).map((path) => `${id}: wrongly names ${path}`),
  ];
}

export default function applications(options) {
  const paths = (name) => (options[name]?.split(',') ?? []).map((path) => realpathSync(path));
  const roots = [...paths('repos'), ...paths('held-out')];
  if (roots.length === 0) {
    console.log('Skipped: it needs TypeScript applications with their dependencies installed, as --repos PATH,PATH.');
    return;
  }
  const bench = workbench();
  if (options.answers) mkdirSync(options.answers, { recursive: true });
  const run = { bench, gate: loadGate(bench.base), options };
  const lines = roots.map((root) => {
    const { title, rows } = measure(run, root);
    const isHeldOut = paths('held-out').includes(root);
    if (options.misses === 'yes' && !isHeldOut) console.log(rows.flatMap(mistakesIn).join('\n'));
    return [isHeldOut ? `${title} (held out)` : title, ...figuresOf(rows)];
  });
  const head = ['Edits that break', 'A broken file is named', 'By an exact break', 'Of the rest, evidence is missing'];
  table(['Application', ...head, 'Exact files that broke', 'Another file breaks, and one is named'], lines);
}
