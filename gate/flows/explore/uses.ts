import { posix } from 'node:path';
import { isTest } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { lineAt } from '../../base/text/line-numbers.ts';
import { type Dependents, dependentsOf } from '../../parse/graph/dependents.ts';
import { isNamedAsTest } from '../../parse/graph/tests.ts';
import type { SourceView } from '../../parse/graph/view.ts';
import { languageOf } from '../../parse/languages/index.ts';
import { type Defined, isPublic, symbolOf } from './definitions.ts';
import { mentionsOf } from './mentions.ts';
import { queryTermsOf } from './query.ts';

/** `index`: an import that resolves to it. `name`: the same name, which may be something else's. `indirect`: through other files. */
type Traced = 'index' | 'name' | 'indirect';

interface ShownUse {
  path: string;
  line: number;
  symbol: string;
  provenance: Traced;
}

export interface Uses {
  /** The likeliest first, then one from each file in turn. */
  callers: ShownUse[];
  dependents: { path: string; uses: number; provenance: Traced }[];
  tests: { path: string; provenance: Traced }[];
  blast_radius: number;
  missing_evidence: string[];
}

/** A file, or one definition in it. With `anyOwner` it stands for all the members of that name, whose calls look alike. */
export type Subject = { path: string; name?: undefined } | Named;
type Named = Defined & { anyOwner?: boolean };

const labelOf = (subject: Named): string => (subject.anyOwner ? `*.${subject.name}` : symbolOf(subject));
export const subjectName = (subject: Subject): string =>
  subject.name === undefined ? subject.path : `${subject.anyOwner ? '' : `${subject.path}#`}${labelOf(subject)}`;

/** No import leads to its uses. A value of a private type can still travel, and take its members along. */
const isUntraceable = (subject: Subject): boolean =>
  subject.name !== undefined && (!subject.parsed || !!subject.anyOwner || (!!subject.owner && !isPublic(subject)));

function indexed(project: Project, subject: Subject): Dependents | undefined {
  if (subject.name === undefined) return dependentsOf(project, subject.path);
  if (subject.anyOwner) return undefined;
  // A private name is tested through its file's exports.
  if (!subject.exported) return { ...dependentsOf(project, subject.path), dependents: [] };
  return dependentsOf(project, subject.path, symbolOf(subject));
}

/** Judges a mention by the two characters before it. */
function mayRefer({ owner, anyOwner, parsed, path }: Named, user: string, lead: string): boolean {
  if (/["'`]$/.test(lead)) return false;
  if (!parsed) return true;
  const isAccess = /[^.]\.|::|->/.test(lead);
  return owner ? isAccess || (!anyOwner && user === path) : !isAccess;
}

/** The index follows imports. Within the defining file, and in a language that it lacks, there is only the name to go by. */
function byName(view: SourceView, subject: Named, sources: string[]): ShownUse[] {
  const alike = (path: string): boolean => languageOf(path) === languageOf(subject.path);
  return (isUntraceable(subject) ? sources.filter(alike) : [subject.path]).flatMap((path) => {
    const text = view.text(path) ?? '';
    if (!text.includes(subject.name)) return [];
    const own = path === subject.path ? lineAt(text, subject.at()) : 0;
    const lines = mentionsOf(text, subject.name)
      .filter(({ defines, at }) => defines < 2 && mayRefer(subject, path, text.slice(Math.max(0, at - 2), at)))
      .map(({ at }) => lineAt(text, at));
    const rows = lines.length > 0 ? text.split('\n') : [];
    return [...new Set(lines)]
      .filter((line) => line !== own && !/^\s*(\*|\/[/*]|# |>>> )/.test(rows[line - 1] ?? ''))
      .map((line): ShownUse => ({ path, line, symbol: labelOf(subject), provenance: 'name' }));
  });
}

export const sourceLineOf = (view: SourceView, { path, line }: ShownUse): string =>
  view.text(path)?.split('\n', line).at(-1) ?? '';

function inTurn(uses: ShownUse[], isLikely: (use: ShownUse) => boolean): ShownUse[] {
  const seen = new Map<string, number>();
  const turns = uses.map((use) => {
    const turn = seen.get(use.path) ?? 0;
    seen.set(use.path, turn + 1);
    return { use, order: turn + (isLikely(use) ? 0 : 2.5) + (isTest(use.path) ? 1e6 : 0) };
  });
  return turns.sort((a, b) => a.order - b.order).map(({ use }) => use);
}

/** Where a project names its tests as such, the other files of that kind in a test folder are their fixtures. */
function runnable(paths: string[], sources: string[]): string[] {
  const named = new Set(sources.filter(isNamedAsTest).map((path) => posix.extname(path)));
  return paths.filter((path) => isNamedAsTest(path) || !isTest(path) || !named.has(posix.extname(path)));
}

export function usesOf(project: Project, view: SourceView, subjects: Subject[], sources: string[]): Uses {
  const found = subjects.flatMap((subject) => indexed(project, subject) ?? []);
  const uses = [
    ...found.flatMap(({ dependents }) =>
      dependents.map(({ approximate, ...use }): ShownUse => ({ ...use, provenance: approximate ? 'name' : 'index' })),
    ),
    ...subjects.flatMap((subject) => (subject.name === undefined ? [] : byName(view, subject, sources))),
  ];
  const distinct = [...new Map(uses.reverse().map((use) => [`${use.path}:${use.line}`, use])).values()].reverse();
  const [first] = subjects;
  const owner = first?.name !== undefined && !first.anyOwner && queryTermsOf(first.owner ?? '').at(-1);
  // `manager.save()` is more likely a call of `EntityManager.save` than `driver.save()` is.
  const isLikely = (use: ShownUse): boolean =>
    use.provenance === 'index' ||
    (!!owner && !isTest(use.path) && queryTermsOf(sourceLineOf(view, use)).includes(owner));
  const callers = inTurn(distinct, isLikely);
  const files = new Map<string, Uses['dependents'][number]>();
  for (const { path, provenance } of callers) {
    if (subjects.some((subject) => subject.path === path)) continue;
    const file = files.get(path) ?? { path, uses: 0, provenance };
    file.uses++;
    if (provenance === 'index') file.provenance = provenance;
    files.set(path, file);
  }
  const dependents = [...files.values()].sort(
    (a, b) => Number(b.provenance === 'index') - Number(a.provenance === 'index') || b.uses - a.uses,
  );

  // In a library every test reaches the core, so those that are named after the subject come first.
  const words = new Set(subjects.flatMap(({ path, name = '' }) => queryTermsOf(`${posix.parse(path).name} ${name}`)));
  const closeness = (path: string): number =>
    [...new Set(queryTermsOf(path))].filter((word) => words.has(word)).length +
    (files.has(path) ? 3 + Math.min(0.9, (files.get(path)?.uses ?? 0) / 50) : 0);
  const reached = found.flatMap(({ affected_tests }) => affected_tests);
  const named = subjects.some(isUntraceable) ? [...files.keys()] : [];
  const tests = runnable([...new Set([...reached, ...named.filter(isTest)])], sources)
    .map((path) => ({ path, rank: closeness(path) }))
    .sort((a, b) => b.rank - a.rank)
    .map(({ path }) => ({ path, provenance: files.get(path)?.provenance ?? ('indirect' as const) }));
  return {
    callers,
    dependents: dependents.filter(({ path }) => !isTest(path)),
    tests,
    blast_radius: Math.max(0, ...found.map(({ blast_radius }) => blast_radius)),
    missing_evidence: [...new Set(found.flatMap(({ missing_evidence }) => missing_evidence))],
  };
}
