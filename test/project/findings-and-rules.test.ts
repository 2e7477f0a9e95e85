import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { defaultOf, EFFECT_RULES, EFFECT_RULES_DOC, type EffectRuleId } from '../../gate/parse/shell/core/rules.ts';
import { finding, findingShape } from '../../gate/record/model/finding.ts';
import { FINDINGS, type FindingRow } from '../../gate/record/model/finding-kinds.ts';
import { CALL_RULES, ruleIds, WRITE_RULES } from '../../gate/record/model/rules.ts';
import { PROJECT } from '../support/repo.ts';
import { SOURCES } from '../support/sources.ts';

interface DocRow {
  /** The page and the heading that it stands under. */
  doc: string;
  /** The first cell of its table's head. */
  table: string;
  /** Without the targets of links. */
  cells: string[];
}

const PAGES = ['../README.md', ...readdirSync(join(PROJECT, 'docs')).filter((name) => name.endsWith('.md'))];
const read = (page: string): string => readFileSync(join(PROJECT, 'docs', page), 'utf8');

const cellsOf = (line: string): string[] =>
  line
    .replace(/\[([^\]]*)\]\([^)]*\)/g, '$1')
    .split('|')
    .slice(1, -1)
    .map((cell) => cell.trim());

function rowsOf(page: string): DocRow[] {
  const prose = read(page).replace(/^```\w*\n.*?^```$/gms, '');
  return prose.split(/^#+ /m).flatMap((section) => {
    const title = section.slice(0, section.indexOf('\n')).toLowerCase();
    const doc = `${page}#${title.replace(/[^\w -]/g, '').replaceAll(' ', '-')}`;
    return (section.match(/(^\|.*\n)+/gm) ?? []).flatMap((text) => {
      const [head, , ...rows] = text.trim().split('\n').map(cellsOf);
      return rows.map((cells) => ({ doc, table: head[0], cells }));
    });
  });
}

const ROWS = PAGES.flatMap(rowsOf);
const naming = (id: string, doc: string): string[][] =>
  ROWS.filter(
    (row) => row.doc === doc && row.cells.some((cell) => cell.startsWith('`') && cell.includes(`\`${id}\``)),
  ).map(({ cells }) => cells);

const TABLES = ['gate/record/model/finding-kinds.ts', 'gate/record/model/rules.ts', 'gate/parse/shell/core/rules.ts'];
const codeIn = (folders: RegExp): string =>
  SOURCES.filter(({ path }) => folders.test(path) && !TABLES.includes(path))
    .map(({ text }) => text)
    .join('\n');

describe('findings', () => {
  const kinds = Object.entries<FindingRow>(FINDINGS).map(([id, row]) => ({ id, shown: row.shownAs ?? id, ...row }));
  const levelsIn = (cells: string[]): string =>
    cells
      .find((cell) => /^(NOTE|WARN|BLOCK)/.test(cell))
      ?.match(/[A-Z]{4,}/g)
      ?.join() ?? '';
  const levelsOf = ({ level, strict }: FindingRow): string => (strict ? `${level},${strict}` : level);

  test.each(kinds)('$id is explained in $doc', (row) => {
    const explained = naming(row.shown, row.doc).filter((cells) => cells.includes(row.meaning));
    expect(explained.map(levelsIn)).toEqual([levelsOf(row)]);
  });

  test('the docs list no other, and none at another level', () => {
    const exists = ({ cells }: DocRow): boolean =>
      kinds.some((row) => cells[0] === `\`${row.shown}\`` && levelsIn(cells) === levelsOf(row));
    expect(ROWS.filter((row) => row.table === 'Finding' && !exists(row))).toEqual([]);
  });

  test('each is made somewhere', () => {
    const code = codeIn(/^gate\//).replace(/isKind\(.*?\)/g, '');
    expect(kinds.filter(({ id }) => !new RegExp(`\\w\\(\\s*'${id}',`).test(code))).toEqual([]);
  });

  test('one takes its level and its remedy from its row', () => {
    expect([false, true].map((strict) => finding('outside scope', 'a', { strict }).level)).toEqual(['WARN', 'BLOCK']);
    expect(finding('forbidden area', 'a').remedy).toBe(FINDINGS['forbidden area'].remedy);
    expect(finding('uses not checked', 'a')).toEqual({
      kind: 'not checked',
      level: 'NOTE',
      text: 'a',
      key: 'not checked:a',
    });
  });

  test('a stored one of any kind can be read', () => {
    expect(findingShape().safeParse({ kind: 'long gone', level: 'WARN', text: '', key: '' }).success).toBe(true);
  });
});

describe('rules', () => {
  const effects = Object.keys(EFFECT_RULES) as EffectRuleId[];
  const others = Object.entries({ ...WRITE_RULES, ...CALL_RULES }).map(([id, row]) => ({ id, ...row }));

  test('no id is in two tables', () => {
    expect([EFFECT_RULES, WRITE_RULES, CALL_RULES].flatMap(Object.keys)).toEqual(ruleIds());
  });

  test.each(effects)('%s is listed with its default', (id) => {
    const given = defaultOf(id);
    const verdict = given === 'pass' ? 'pass' : given === 'ask-on-loss' || 'ask' in given ? 'ask' : 'deny';
    expect(new Set(naming(id, EFFECT_RULES_DOC).map(([first]) => first))).toEqual(new Set([verdict]));
  });

  test.each(others)('$id is explained in $doc', ({ id, decides, when, doc }) => {
    expect(naming(id, doc)).toEqual([expect.arrayContaining([when, expect.stringMatching(`^\`?${decides}\\b`)])]);
  });

  test('the docs name no other', () => {
    const ids: string[] = ruleIds();
    const groups = new Set(ids.map((id) => id.split('.')[0]));
    const named = PAGES.flatMap((page) => {
      // A comparison with another guard gives that guard's rules.
      const text = read(page).replace(/^\| cc-safety-net.*/gm, '');
      return [...text.matchAll(/(?<=[`"(])([a-z]+)\.[a-z][a-z\d-]*(?=[`")])/g)]
        .filter(([id, group]) => groups.has(group) && !/\.([cm]?[jt]s|jsonl?|md|txt|toml|ya?ml)$/.test(id))
        .map(([id]) => id);
    });
    expect(named.filter((id) => !ids.includes(id))).toEqual([]);
  });

  test('each is given somewhere', () => {
    const unused = (ids: string[], code: string): string[] =>
      ids.filter((id) => !new RegExp(`(?<![=!]== )'${id}'`).test(code));
    expect(unused(effects, codeIn(/^gate\/parse\/shell\//))).toEqual([]);
    expect(
      unused(
        others.map(({ id }) => id),
        codeIn(/^(gate|hooks)\//),
      ),
    ).toEqual([]);
  });
});
