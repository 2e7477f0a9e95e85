// Real sessions, sent through the hook. No recorded command is run. Options:
//   --repos PATH,PATH  clones of the repositories in sessions/cases.json, in any order. Sessions of the others are left out.
//   --only TEXT,TEXT   sessions whose repository or path has one of these
//   --labelled LIST    sessions with a label in claims, holds, wrongly_irreversible or next_prompts, or in `any`
//   --every N          every Nth session
//   --list TYPE,TYPE   print the items of these types: hold, note, warning, irreversible, claim, send-back, look, aside, report,
//                      finding, "finding: KIND", wrong (labels that gate got wrong), or all
//   --json FILE        write everything there
//   --from FILE        read such a file, and play nothing
//   --dist DIR         play another build
//   --route engine     send the events to the engine, and not to the hook
//   --same-as FILE     list the sessions in which gate said anything else than in that file
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadGate } from '../breakage/source.mjs';
import { PROJECT, workbench } from '../measure.mjs';
import { checkOut } from '../sessions/checkout.mjs';
import { play } from '../sessions/play.mjs';
import { openRoute } from '../sessions/route.mjs';
import { itemsOf, printFigures, scoreLabels } from '../sessions/score.mjs';
import { judged } from '../table.mjs';

const LISTS = ['claims', 'holds', 'wrongly_irreversible', 'next_prompts'];
const SOURCE = {
  'hooks/claude/predict.ts': 'predictEdits',
  'hooks/codex/predict.ts': 'planPatch, targetsOf',
  'gate/base/repo/file-kind.ts': 'isSource',
  'gate/judge/transcript/actions.ts': 'mayHaveHappened',
};

function choose(cases, sessions, { only = '', labelled, every = 1 }) {
  const labels = LISTS.filter((list) => labelled === 'any' || labelled?.includes(list)).flatMap((list) => cases[list]);
  return sessions
    .filter(({ repo, path }) => only.split(',').some((text) => `${repo} ${path}`.includes(text)))
    .filter(({ repo, path }) => !labelled || labels.some((item) => item.repo === repo && item.path === path))
    .filter((_, index) => index % Number(every) === 0);
}

function playAll(cases, options) {
  const bench = workbench();
  const gate = loadGate(bench.base, SOURCE);
  const route = openRoute(bench, resolve(options.dist ?? join(PROJECT, 'dist')), options.route);
  const clones = options.repos.split(',').map((path) => resolve(path));
  const cloneWith = (commit) =>
    clones.find((clone) => bench.run(clone, ['git', 'cat-file', '-e', commit]).status === 0);
  const sources = new Map(Object.entries(cases.commits).map(([repo, commit]) => [repo, cloneWith(commit)]));
  const sessions = cases.sessions.filter(({ repo }) => sources.get(repo));
  // In the order of their bases, each session's files differ little from the last one's.
  const dateOf = ({ repo, base }) =>
    Number(bench.run(sources.get(repo), ['git', 'log', '-1', '--format=%ct', base]).stdout);
  const dated = choose(cases, sessions, options).map((session) => [dateOf(session), session]);
  const folder = join(bench.base, 'session');
  return dated
    .sort(([a], [b]) => a - b)
    .map(([, session]) => {
      mkdirSync(folder);
      const checkout = checkOut(
        bench,
        sources.get(session.repo),
        { ...session, commit: cases.commits[session.repo] },
        folder,
      );
      const seen = JSON.stringify(play(route, gate, session.host, checkout, folder));
      checkout.close();
      return {
        ...session,
        exact: checkout.exact,
        ...JSON.parse(seen.replaceAll(checkout.home, '~').replaceAll(folder, '')),
      };
    });
}

/** What gate said in a session. The throwaway folder's name differs, and so do the ids that are hashes of it. */
const repliesIn = ({ holds, notes, warnings, stops }) =>
  JSON.stringify([holds, notes, warnings, stops.map(({ report, sendBack }) => [report, sendBack])]).replace(
    /\b[\da-f]{7,64}\b|gate-bench-\w*/g,
    'ID',
  );

function compare(played, file) {
  const others = JSON.parse(readFileSync(file, 'utf8')).sessions;
  const differing = played.filter((one) => repliesIn(one) !== repliesIn(others.find(({ path }) => path === one.path)));
  for (const { repo, path } of differing) console.log(`differs  ${repo} ${path}`);
  const same = played.length - differing.length;
  console.log(`The same replies in ${judged(`${same} of ${played.length} sessions`, differing.length === 0)}.\n`);
}

export default function sessions(options) {
  const cases = JSON.parse(readFileSync(new URL('../sessions/cases.json', import.meta.url), 'utf8'));
  if (!options.repos && !options.from)
    return console.log(`Skipped: give --repos PATH,PATH with clones of ${Object.keys(cases.commits).join(', ')}.`);
  const played = options.from
    ? choose(cases, JSON.parse(readFileSync(options.from, 'utf8')).sessions, options)
    : playAll(cases, options);
  const labels = scoreLabels(cases, played);
  if (options.json) writeFileSync(options.json, JSON.stringify({ labels, sessions: played }, null, 1));

  const wrong = labels
    .filter(({ right }) => !right)
    .map((item) => ({
      ...item,
      type: 'wrong',
      text: [item.score, item.label, item.why, item.rule].filter(Boolean).join('; '),
    }));
  const wanted = options.list?.split(',') ?? [];
  for (const { type, repo, path, line, call, text } of [...itemsOf(played), ...wrong])
    if (wanted.some((name) => name === 'all' || type.startsWith(name)))
      console.log(
        [`${type}  ${repo} ${path}:${line}`, call, text].filter(Boolean).join('\n').replaceAll('\n', '\n    '),
        '\n',
      );
  if (options['same-as']) compare(played, options['same-as']);
  printFigures(played, labels);
}
