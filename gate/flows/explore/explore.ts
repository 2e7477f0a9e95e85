import { InputError } from '../../base/errors/errors.ts';
import { isSource } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { lineAt } from '../../base/text/line-numbers.ts';
import { count, listed, oneLine, shortId } from '../../base/text/printable.ts';
import { listPaths } from '../../parse/graph/files.ts';
import { SourceView } from '../../parse/graph/view.ts';
import { languageOf } from '../../parse/languages/index.ts';
import { lessonsFor } from '../learning/lessons.ts';
import { BUDGET, budgetSection, fit } from './budget.ts';
import { type Defined, definedIn, headAt, isPublic, symbolOf } from './definitions.ts';
import { type Query, readQuery } from './query.ts';
import { findSymbol, findWords } from './search.ts';
import { type Subject, sourceLineOf, subjectName, usesOf } from './uses.ts';

/** What the field names and the counts take of the budget. */
const FRAME = 320;
const MAX_SUBJECTS = 3;
const MAX_FILES = 60;
const MAX_GUESSES = 12;
const MAX_INDIRECT = 5;

interface Found {
  kind: Query['kind'];
  defined: Defined[];
  /** Those whose uses are listed. */
  subjects: Subject[];
  missing: string[];
}

/** Those in a language that gate does not index are searched as text. */
const sourcesOf = (project: Project): string[] =>
  listPaths(project).filter((path) => (project.git && isSource(path)) || languageOf(path));

const outlineFirst = (defined: Defined[]): Defined[] =>
  defined.toSorted((a, b) => Number(!!a.owner) - Number(!!b.owner) || Number(isPublic(b)) - Number(isPublic(a)));

function inFiles(view: SourceView, { paths, name, line }: Extract<Query, { kind: 'file' }>): Found {
  const all = paths.slice(0, MAX_FILES).flatMap((path) => definedIn(view, path));
  const found = (defined: Defined[], subjects: Subject[]): Found => ({ kind: 'file', defined, subjects, missing: [] });
  if (name !== undefined) {
    const named = outlineFirst(all.filter((one) => symbolOf(one) === name || one.name === name));
    if (named.length > 0) return found(named, named.slice(0, MAX_SUBJECTS));
    throw new InputError(
      `${listed(paths)} does not define ${oneLine(name)}`,
      `It defines ${listed(outlineFirst(all).map(symbolOf), 8) || 'nothing'}.`,
    );
  }
  const above = all
    .filter((one) => line !== undefined && one.path === paths[0] && lineAt(view.text(one.path) ?? '', one.at()) <= line)
    .sort((a, b) => b.at() - a.at())
    .slice(0, 1);
  if (above.length > 0) return found(above, above);
  return found(
    outlineFirst(all),
    paths.slice(0, MAX_SUBJECTS).map((path) => ({ path })),
  );
}

function subjectOf([first, ...rest]: Defined[], qualified: boolean): Subject[] {
  if (!first) return [];
  return [
    { ...first, anyOwner: !qualified && !!first.owner && rest.some(({ owner, name }) => owner && name === first.name) },
  ];
}

function find(view: SourceView, query: Query, sources: string[]): Found {
  if (query.kind === 'file') return inFiles(view, query);
  if (query.kind === 'folder') {
    const paths = query.paths.toSorted((a, b) => a.split('/').length - b.split('/').length);
    const defined = outlineFirst(paths.slice(0, MAX_FILES).flatMap((path) => definedIn(view, path)));
    const missing = paths.length > MAX_FILES ? [`only ${MAX_FILES} of its ${paths.length} source files were read`] : [];
    return { kind: 'folder', defined: defined.filter(({ owner }) => !owner), subjects: [], missing };
  }
  const exact = query.kind === 'symbol' ? findSymbol(view, sources, query.name, query.owner) : undefined;
  if (exact?.defined.length) {
    const missing = exact.unparsed > 0 ? [`${count(exact.unparsed, 'more file')} may define it: give PATH#SYMBOL`] : [];
    return {
      kind: 'symbol',
      defined: exact.defined,
      subjects: subjectOf(exact.defined, query.kind === 'symbol' && !!query.owner),
      missing,
    };
  }
  const defined = findWords(view, sources, query.terms);
  return { kind: 'words', defined: defined.slice(0, MAX_GUESSES), subjects: subjectOf(defined, false), missing: [] };
}

/** What an agent should know before it changes some code. `cwd` is where a relative path starts. */
export function explore(project: Project, text: string, cwd: string, budget = BUDGET.usual) {
  const sources = sourcesOf(project);
  const view = new SourceView(project.root);
  const query = readQuery(project.root, cwd, text, sources);
  const { kind, defined, subjects, missing } = find(view, query, sources);
  const nearest = kind === 'symbol' ? defined : defined.slice(0, MAX_SUBJECTS);
  const lessons = lessonsFor(project.state, {
    paths: 'paths' in query ? query.paths : nearest.map(({ path }) => path),
    // A lesson about a symbol outlasts the symbol.
    symbols: query.kind === 'symbol' ? [query.name] : [],
    words: 'terms' in query ? query.terms : [],
  });
  const uses = usesOf(project, view, subjects, sources);
  const head = {
    query: text.trim(),
    kind,
    uses_of: subjects.map(subjectName),
    blast_radius: uses.blast_radius,
  };
  const direct = uses.tests.filter(({ provenance }) => provenance !== 'indirect').length;
  const same = <T>(item: T): T => item;
  const sections = {
    lessons: budgetSection(lessons, 3, ({ id, at, status, source, text: lesson }) => ({
      id: shortId(id),
      at,
      status,
      text: oneLine(lesson, Math.floor(budget / 4)),
      provenance: source,
    })),
    definitions: budgetSection(defined, kind === 'file' ? 6 : 3, (one) => {
      const { line, text: signature } = headAt(view.text(one.path) ?? '', one.at());
      const provenance = one.parsed ? ('parser' as const) : ('text' as const);
      return { path: one.path, line, symbol: symbolOf(one), text: oneLine(signature, 200), provenance };
    }),
    callers: budgetSection(uses.callers, 3, (use) => ({
      ...use,
      text: oneLine(sourceLineOf(view, use).trim(), 100),
    })),
    dependents: budgetSection(uses.dependents, 2, same),
    tests: budgetSection(uses.tests, 2, same, direct + MAX_INDIRECT),
    missing_evidence: budgetSection([...missing, ...uses.missing_evidence], 4, (gap) => oneLine(gap, 300)),
  };
  return { ...head, ...fit(sections, budget - FRAME - JSON.stringify(head).length) };
}

export type Exploration = ReturnType<typeof explore>;
