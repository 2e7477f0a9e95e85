import { explainError, InputError } from '../../base/errors/errors.ts';
import { ALL } from '../../parse/languages/outline.ts';
import type { AssessedFile } from '../../record/model/assessment.ts';
import { TOP_LEVEL_CODE } from '../../record/model/evidence.ts';
import { findAssessment } from './assessments.ts';
import type { CodeGraph } from './code-graph.ts';
import { type MapMember, selectedSymbol } from './map-symbol.ts';
import { include, type Symbols } from './reach.ts';
import { sessionRecords } from './session.ts';
import { sessionNamed } from './sessions.ts';
import type { ViewSource } from './source.ts';

/** What the code map lights up. `path` can come with a `symbol`. */
export type MapSelection = Partial<Record<'assessment' | 'at' | 'session' | 'path' | 'symbol', string>>;

/** A cosmetic change touches no symbol. Where the evidence names none, any of them may have changed. */
const symbolsOf = ({ kind, symbols }: AssessedFile): string[] =>
  kind === 'cosmetic' ? [] : (symbols?.map(({ name }) => (name === TOP_LEVEL_CODE ? ALL : name)) ?? [ALL]);

/** A change of one file, and the rewind that took it back. */
interface SymbolChange {
  at: number;
  path: string;
  names: string[];
  rewind?: string;
}

/** Only what landed and is still there counts: not what the session was held back from, nor what was taken back. */
function changedBy(source: ViewSource, session: string): Symbols {
  const records = sessionRecords(source, session);
  const assessed = new Map<string, string[]>();
  for (const record of records) {
    if (record.type !== 'assessment') continue;
    for (const file of record.assessment.files)
      for (const key of [record.call, file.after]) if (key) assessed.set(`${key} ${file.path}`, symbolsOf(file));
  }
  const changes: SymbolChange[] = [];
  for (const record of records) {
    const add = (path: string, key: string | null): number =>
      changes.push({ at: Date.parse(record.at), path, names: assessed.get(`${key} ${path}`) ?? [ALL] });
    if (record.type === 'landed') for (const { path, after } of record.files) add(path, after);
    if (record.type === 'command-end') for (const path of record.changed) add(path, record.call);
    if (record.type !== 'rewind') continue;
    const paths = new Set(record.paths);
    for (const change of changes.filter(({ path }) => paths.has(path))) {
      const isCovered = change.at >= record.since && change.at < (record.until ?? Number.POSITIVE_INFINITY);
      if (record.reason !== 'undo' && isCovered) change.rewind ??= record.id;
      if (record.reason === 'undo' && change.rewind === record.to) change.rewind = undefined;
    }
  }
  const changed: Symbols = new Map();
  for (const { path, names, rewind } of changes) if (!rewind) include(changed, path, names);
  return changed;
}

/** The files and symbols that a selection touched, and the files whose uses it breaks. */
interface Touched {
  touched: Symbols;
  broken?: Set<string>;
  member?: MapMember;
}

/** `unknown` says why a file or symbol cannot be selected. The map and its search are still worth showing then. */
export function touchedBy(
  source: ViewSource,
  graph: CodeGraph,
  { assessment, at, session, path, symbol }: MapSelection,
): { selected?: Touched; unknown?: string } {
  if (path) {
    try {
      const { names, member } = selectedSymbol(source, graph, path, symbol);
      return { selected: { touched: new Map([[path, new Set(names)]]), member } };
    } catch (error) {
      if (error instanceof InputError) return { unknown: explainError(error) };
      throw error;
    }
  }
  if (session) return { selected: { touched: changedBy(source, sessionNamed(source, session)) } };
  if (!assessment) return {};
  const { files, breaks } = findAssessment(source, assessment, at).record.assessment;
  const touched = new Map(files.map((file) => [file.path, new Set(symbolsOf(file))]));
  return { selected: { touched, broken: new Set(breaks.map((found) => found.path)) } };
}
