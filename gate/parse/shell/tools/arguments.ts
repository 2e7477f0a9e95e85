import { isAbsolute } from 'node:path';
import { isRecord } from '../../../base/text/json.ts';
import { wordsOfName } from './names.ts';

const MAX_DEPTH = 4;

/** One text in a tool's input. `key` is its field's name in snake case. Texts in a list have the list's. */
export interface ToolArgument {
  key: string;
  text: string;
  /** The object that has the field. */
  within: Record<string, unknown>;
}

/** Every text in a tool's input, nested ones included, as in `{ files: [{ path }] }`. */
export function argumentsOf(input: unknown, depth = 0): ToolArgument[] {
  if (!isRecord(input) || depth > MAX_DEPTH) return [];
  return Object.entries(input).flatMap(([name, value]) =>
    [value].flat().flatMap((item): ToolArgument[] => {
      // `{ files: { 'a.txt': text } }` has its paths as keys.
      const paths = name === 'files' && isRecord(item) ? Object.keys(item).filter((key) => /[./]/.test(key)) : [];
      if (paths.length > 0) return paths.map((text) => ({ key: name, text, within: input }));
      if (typeof item !== 'string') return argumentsOf(item, depth + 1);
      return item === '' ? [] : [{ key: wordsOfName(name).filter(Boolean).join('_'), text: item, within: input }];
    }),
  );
}

export const textAt = (all: ToolArgument[], key: RegExp): string | undefined =>
  all.find((argument) => key.test(argument.key))?.text;

const ELSEWHERE = /^(owner|repo|repository|bucket|project_id|drive_id|site_id|host|hostname|container|pod)$/;

/** Whether a field says which service or machine holds the files. */
export const isElsewhere = (all: ToolArgument[]): boolean =>
  all.some(({ key, text }) => ELSEWHERE.test(key) && !isAbsolute(text));

/** Whether a `command` or a `script` is SQL. The shell's own `select` and `truncate` go on in other ways. */
export const isSql = (text: string): boolean =>
  /^\s*(select\s(?!\w+ in )|insert\s+into\s|update\s+\S+\s+set\s|delete\s+from\s|(create|drop|alter|truncate)\s+(table|database|schema|index|view)\s)/i.test(
    text,
  );
