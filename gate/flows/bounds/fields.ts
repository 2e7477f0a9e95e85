import { isNode, parseDocument, visit } from 'yaml';
import { InputError } from '../../base/errors/errors.ts';
import { isRecord, nestsTooDeeply, TOO_DEEP } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import { oneLine } from '../../base/text/printable.ts';
import { isYamlTooDeep } from '../../parse/languages/data/yaml.ts';
import type { BoundedPath } from './markdown.ts';
import type { Adapter } from './presets.ts';

const FRONT_MATTER = /^\s*---[ \t]*\n(?:[\s\S]*?\n)??(?:---|\.\.\.)[ \t]*(?=\n|$)/;
/** How far after one value the next is looked for, to give its line. */
const MAX_GAP = 10_000;

/** A document's data and its text. Each keeps its line numbers. */
export function splitDocument(text: string, file: string): { data: string; body: string } {
  if (/\.(jsonc?|ya?ml)$/i.test(file)) return { data: text, body: '' };
  if (!/^\s*---[ \t]*\n/.test(text)) return { data: '', body: text };
  const [whole] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined)
    throw new InputError(`the front matter of ${oneLine(file)} never ends`, 'Close it with a line of ---.');
  return {
    data: whole.replace(/^\s*---|(---|\.\.\.)[ \t]*$/g, (mark) => mark.replace(/[^\n]/g, '')),
    body: whole.replace(/[^\n]/g, '') + text.slice(whole.length),
  };
}

/** Cursor's front matter only looks like YAML: a bare glob would be an alias, and a description may hold a colon. */
const asYaml = (data: string): string =>
  data
    .replace(/^( *[\w-]+:[ \t]+)\[([^"'\n*]*\*[^"'\n]*)\][ \t]*$/gm, '$1$2')
    .replace(
      /^( *(?:- +|[\w-]+:[ \t]+))(?![ \t])(\*.*|["'].*["'] *,.*|(?<=: +)[^"'[{|>#\s].*: .*)$/gm,
      (_, key, value) => key + JSON.stringify(value),
    );

/** The value of YAML, or what is wrong with it. */
function readYaml(text: string): { value?: unknown; problem?: string } {
  if (isYamlTooDeep(text)) return { problem: TOO_DEEP };
  // The library's own check for repeated keys compares each with all the others.
  const document = parseDocument(text, { uniqueKeys: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) return { problem: error.code === 'RESOURCE_EXHAUSTION' ? TOO_DEEP : error.message };
  try {
    let problem: string | undefined;
    visit(document, {
      Map(_, { items }) {
        const seen = new Set<string>();
        const again = items.map(({ key }) => key).find((key) => seen.size === seen.add(`${key}`).size);
        if (isNode(again))
          problem ??= `"${again}" is set again at line ${text.slice(0, again.range?.[0]).split('\n').length}`;
      },
    });
    const value = document.toJS();
    return { value, problem: nestsTooDeeply(value) ? TOO_DEEP : problem };
  } catch (thrown) {
    // An alias that names no anchor, or too many of them.
    return { problem: thrown instanceof RangeError ? TOO_DEEP : (thrown as Error).message };
  }
}

function parseData(data: string, file: string): unknown {
  if (/\.jsonc?$/i.test(file)) return parseJsonFile(data, file);
  const strict = readYaml(data);
  const { value, problem } = strict.problem && strict.problem !== TOO_DEEP ? readYaml(asYaml(data)) : strict;
  if (problem === undefined) return value;
  if (problem === TOO_DEEP) throw new InputError(`${oneLine(file)} ${TOO_DEEP}`, 'Flatten it, or close its brackets.');
  throw new InputError(
    `${oneLine(file)} has invalid YAML: ${oneLine(problem.split('\n')[0] ?? '').replace(/:$/, '')}`,
    'Correct that line.',
  );
}

const valuesAt = (value: unknown, [key, ...rest]: string[]): unknown[] =>
  Array.isArray(value)
    ? value.flatMap((item) => valuesAt(item, key === undefined ? [] : [key, ...rest]))
    : key === undefined
      ? [value]
      : isRecord(value)
        ? valuesAt(value[key], rest)
        : [];

/** Commas part patterns, except inside braces. */
const patternsIn = (value: string): string[] =>
  (value.replace(/\s#.*/, '').match(/(?:\{[^{}]*\}|[^,\n])+/g) ?? [])
    .map((part) => part.trim().replace(/^["']|["']$/g, ''))
    .filter(Boolean);

export function readFields(data: string, file: string, adapter: Adapter): BoundedPath[] {
  const fields = [
    ...adapter.editable_fields.map((key) => [key, 'editable'] as const),
    ...adapter.forbidden_fields.map((key) => [key, 'forbidden'] as const),
  ];
  if (fields.length === 0 || data.trim() === '') return [];
  const value = parseData(data, file);
  return fields.flatMap(([key, bound]) => {
    const keys = key.split('.');
    let [offset, line] = [0, 1];
    /** Values come in the text's order, so each is looked for after the last. One that is spelt otherwise takes that one's line. */
    const lineOf = (text: string): number => {
      const skipped = Math.max(0, data.slice(offset, offset === 0 ? undefined : offset + MAX_GAP).indexOf(text));
      line += data.slice(offset, offset + skipped).split('\n').length - 1;
      offset += skipped;
      return line;
    };
    lineOf(keys.at(-1) ?? '');
    return valuesAt(value, keys)
      .flatMap((item) => (typeof item === 'string' ? patternsIn(item) : []))
      .filter((pattern) => !pattern.startsWith('!'))
      .map((pattern) => ({
        // As in an ignore file, a glob with no folder applies in every folder.
        path: /^\*[^/\\]*$/.test(pattern) && pattern !== '**' ? `**/${pattern}` : pattern,
        bound,
        line: lineOf(pattern),
      }));
  });
}
