import { isToml, isYaml } from '../../../base/repo/file-kind.ts';
import { nestsTooDeeply } from '../../../base/text/json.ts';
import { readJson } from '../../../base/text/jsonc.ts';
import { loadYaml } from '../../../parse/languages/data/compare.ts';

function parse(path: string, text: string): unknown {
  if (isToml(path) || path.endsWith('Pipfile')) return (require('smol-toml') as typeof import('smol-toml')).parse(text);
  if (isYaml(path)) {
    const document = loadYaml()?.parseYaml(text).at(-1);
    return document?.errors.length === 0 ? document.toJS() : undefined;
  }
  const { value, problem } = readJson(text, true);
  return problem ? undefined : value;
}

/** A value as text. A table or a list has none, and asking for it can throw. */
export const scalarText = (value: unknown): string =>
  typeof value === 'object' || value === undefined ? '' : String(value);

/** The value of a TOML, YAML or JSON file. An absent file is empty, and one that does not parse is undefined. */
export function readData(path: string, text: string | null): unknown {
  if (text === null || text.trim() === '') return {};
  try {
    const value = parse(path, text);
    return nestsTooDeeply(value) ? undefined : value;
  } catch {
    return undefined;
  }
}
