import { count, listed, oneLine } from '../../gate/base/text/printable.ts';
import type { Exploration } from '../../gate/flows/explore/explore.ts';

export function describeExploration(found: Exploration): string[] {
  const { query, kind, uses_of: subjects, omitted } = found;
  function block<Name extends keyof typeof omitted>(
    name: Name,
    title: string,
    row: (entry: Exploration[Name][number]) => string,
  ): string[] {
    const rows = [...found[name].map(row), ...(omitted[name] ? [`and ${omitted[name]} more`] : [])];
    return rows.length > 0 ? [title, ...rows.map((text) => `  ${text}`)] : [];
  }
  const unused = subjects.length > 0 && found.callers.length === 0 && !omitted.callers;
  const lines = [
    ...block(
      'lessons',
      'Lessons, in the words of whoever recorded them',
      ({ id, at, status, text, provenance }) => `${at.slice(0, 10)}  ${status} ${id}  ${text}  [${provenance}]`,
    ),
    ...block(
      'definitions',
      kind === 'words' ? 'Definitions, the best match by words first' : 'Definitions',
      ({ path, line, symbol, text, provenance }) =>
        `${oneLine(path)}:${line}  ${oneLine(symbol)}  ${text}  [${provenance}]`,
    ),
    ...block(
      'callers',
      `Callers of ${listed(subjects)}`,
      ({ path, line, text, provenance }) => `${oneLine(path)}:${line}  ${text}  [${provenance}]`,
    ),
    ...(unused ? [`No use of ${listed(subjects)} was found.`] : []),
    ...block(
      'dependents',
      found.blast_radius > 0 ? `Dependents (the blast radius is ${count(found.blast_radius, 'file')})` : 'Dependents',
      ({ path, uses, provenance }) => `${oneLine(path)}  ${count(uses, 'use')}  [${provenance}]`,
    ),
    ...block('tests', 'Tests', ({ path, provenance }) => `${oneLine(path)}  [${provenance}]`),
    ...block('missing_evidence', 'Missing evidence', (gap) => gap),
  ];
  return lines.length > 0 ? lines : [`No definition matches "${oneLine(query)}". Try a path, or other words.`];
}
