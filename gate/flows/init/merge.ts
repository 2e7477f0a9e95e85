import { isDeepStrictEqual } from 'node:util';
import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import { InputError } from '../../base/errors/errors.ts';
import { recordOf } from '../../base/text/json.ts';
import { parseJsonFile } from '../../base/text/jsonc.ts';
import type { PolicyTexts } from '../../record/model/policy.ts';
import { BOUNDS_PATHS } from '../../record/policy/bounds.ts';
import { CONFIG_PATH } from '../../record/policy/config.ts';
import type { ProposedLine } from './proposal.ts';

/** The keys that lead to a list, and an item for it. */
type Addition = [keys: string[], item: unknown];

/** A new item or key goes first: put last, it would come between the old last one and its comment. */
function withItem(text: string, [keys, item]: Addition): string {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const tree = parseTree(text);
  const isList = tree !== undefined && findNodeAtLocation(tree, keys)?.type === 'array';
  const edits = modify(text, isList ? [...keys, 0] : keys, isList ? item : [item], {
    isArrayInsertion: isList,
    getInsertionIndex: (names) => names.indexOf('$schema') + 1,
    formattingOptions: { insertSpaces: !indent.includes('\t'), tabSize: indent.length },
  });
  return applyEdits(text, edits);
}

/** The text of a policy file with more items in its lists. All else stays, comments too. */
function withItems(text: string | undefined, name: string, additions: Addition[]): string {
  if (text?.includes('\ufffd')) throw new InputError(`${name} is not valid UTF-8`, 'Save it as UTF-8.');
  const merged = additions.reduceRight(withItem, text ?? '{}\n');
  // Of two equal keys the edit goes to the first, and JSON reads the last.
  for (const [keys, item] of additions) {
    const list = keys.reduce((value, key) => recordOf(value)[key], parseJsonFile(merged, name));
    if (!Array.isArray(list) || !list.some((other) => isDeepStrictEqual(other, item)))
      throw new InputError(`${name} sets "${keys.join('.')}" twice`, 'Merge the two.');
  }
  return merged;
}

/** The policy files that these lines change, with their new text. */
export function mergedFiles(texts: PolicyTexts, lines: ProposedLine[]): [name: string, text: string][] {
  const boundsFile = BOUNDS_PATHS.find((name) => name in texts) ?? 'bounds.json';
  const { sources = [] } = recordOf(parseJsonFile(texts[boundsFile] ?? '{}', boundsFile));
  const areas = lines.filter(({ group }) => group === 'forbidden');
  const additions: [string, Addition[]][] = [
    [
      CONFIG_PATH,
      lines
        .filter((line) => !areas.includes(line))
        .map(({ group, stage, value }) => [stage ? [group, stage] : [group], value]),
    ],
    [
      boundsFile,
      [
        ...areas.map(({ value }): Addition => [['forbidden_areas'], value]),
        // By these, `gate bounds` knows which areas to replace when it reads a document again.
        ...(Array.isArray(sources) ? areas : []).map(
          ({ value, source, line }): Addition => [['sources'], { path: value, bound: 'forbidden', line, file: source }],
        ),
      ],
    ],
  ];
  return additions
    .filter(([, items]) => items.length > 0)
    .map(([name, items]) => [name, withItems(texts[name], name, items)]);
}
