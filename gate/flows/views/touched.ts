import { ALL } from '../../parse/languages/outline.ts';
import type { AssessedFile } from '../../record/model/assessment.ts';
import { TOP_LEVEL_CODE } from '../../record/model/evidence.ts';
import { findAssessment } from './assessments.ts';
import { include, type Symbols } from './reach.ts';
import { sessionRecords } from './session.ts';
import { sessionNamed } from './sessions.ts';
import type { ViewSource } from './source.ts';

/** What the code map lights up. `path` can come with a `symbol`. */
export type MapSelection = Partial<Record<'assessment' | 'at' | 'session' | 'path' | 'symbol', string>>;

/** A cosmetic change touches no symbol. Where the evidence names none, any of them may have changed. */
const symbolsOf = ({ kind, symbols }: AssessedFile): string[] =>
  kind === 'cosmetic' ? [] : (symbols?.map(({ name }) => (name === TOP_LEVEL_CODE ? ALL : name)) ?? [ALL]);

/** Only what landed counts, and not what the session was held back from. */
function changedBy(source: ViewSource, session: string): Symbols {
  const records = sessionRecords(source, session);
  const assessed = new Map<string, string[]>();
  for (const record of records) {
    if (record.type !== 'assessment') continue;
    for (const file of record.assessment.files)
      for (const key of [record.call, file.after]) if (key) assessed.set(`${key} ${file.path}`, symbolsOf(file));
  }
  const changed: Symbols = new Map();
  for (const record of records) {
    if (record.type === 'landed')
      for (const { path, after } of record.files) include(changed, path, assessed.get(`${after} ${path}`) ?? [ALL]);
    if (record.type === 'command-end')
      for (const path of record.changed) include(changed, path, assessed.get(`${record.call} ${path}`) ?? [ALL]);
  }
  return changed;
}

/** The files and symbols that a selection touched, and the files whose uses it breaks. */
export function touchedBy(
  source: ViewSource,
  selection: MapSelection,
): { touched: Symbols; broken: Set<string> } | null {
  const { assessment, at, session, path, symbol } = selection;
  if (path) return { touched: new Map([[path, new Set([symbol ?? ALL])]]), broken: new Set() };
  if (session) return { touched: changedBy(source, sessionNamed(source, session)), broken: new Set() };
  if (!assessment) return null;
  const { files, breaks } = findAssessment(source, assessment, at).record.assessment;
  return {
    touched: new Map(files.map((file) => [file.path, new Set(symbolsOf(file))])),
    broken: new Set(breaks.map((found) => found.path)),
  };
}
