import { isScript } from '../../../base/repo/file-kind.ts';
import { isRecord } from '../../../base/text/json.ts';
import { codeOnly } from '../../../parse/languages/lexical.ts';
import { readData } from './data.ts';

/** One value of a config file, with the keys that lead to it. A list gives one for each item. */
export interface ConfigSetting {
  keys: string[];
  value: string;
}

const MAX_DEPTH = 100;

function flatten(value: unknown, keys: string[]): ConfigSetting[] {
  if (Array.isArray(value)) return value.flatMap((item) => flatten(item, keys));
  if (isRecord(value)) return Object.entries(value).flatMap(([key, inner]) => flatten(inner, [...keys, key]));
  return [{ keys, value: String(value) }];
}

/** The literals in the objects of a script, such as `eslint.config.js`. What it computes is left out. */
function inScript(path: string, text: string): ConfigSetting[] {
  const settings: ConfigSetting[] = [];
  const outer: (string | undefined)[] = [];
  let key: string | undefined;
  for (const found of codeOnly(path, text).matchAll(/("[^"]*"|[\w$.]+)(\s*:)?|[[\]{}(),;]/dg)) {
    if (outer.length > MAX_DEPTH) return [];
    const [token, word, colon] = found;
    const [start = 0, end = 0] = found.indices?.[1] ?? [];
    const value = word?.startsWith('"') ? text.slice(start + 1, end - 1) : word;
    if (colon) key = value;
    else if (value === undefined) {
      if ('[{('.includes(token)) outer.push(key);
      else if (']})'.includes(token)) outer.pop();
      key = undefined;
    } else if (/^("|\d|(true|false)$)/.test(token))
      settings.push({ keys: [...outer, key].filter((name) => name !== undefined), value });
  }
  return settings;
}

/** INI files, and the `name = value` lines of Gradle. A value may be a list, and go on over indented lines. */
function inLines(text: string): ConfigSetting[] {
  let [section, key] = [[] as string[], ''];
  return text.split('\n').flatMap((row) => {
    const line = row.replace(/(^|\s)([#;]|\/\/).*/, '').trimEnd();
    const [, title] = /^\[(.*)\]$/.exec(line) ?? [];
    if (title !== undefined) [section, key] = [[title], ''];
    const [, name, rest] = /^\s*([\w.-]+)\s*=(.*)/.exec(line) ?? /^\s*([\w.-]+)\s*:(?= |$)(.*)/.exec(line) ?? [];
    if (name) key = name;
    const values = (rest ?? (/^\s/.test(line) ? line : '')).split(',').map((value) => value.trim().replace(/^- /, ''));
    return values.filter(Boolean).map((value) => ({ keys: [...section, key], value }));
  });
}

/** The elements and attributes of an XML file that hold only text. */
const inXml = (text: string): ConfigSetting[] =>
  [...text.replace(/<!--[\s\S]*?(-->|$)/g, '').matchAll(/<([\w.]+)>([^<]*)<\/\1>|\s(\w+)="([^"]*)"/g)].flatMap(
    ([, element, content, attribute = '', quoted = '']) =>
      (content ?? quoted).split(';').map((value) => ({ keys: [element ?? attribute], value: value.trim() })),
  );

function inFile(path: string, text: string): ConfigSetting[] | undefined {
  if (isScript(path)) return inScript(path, text);
  if (/\.(xml|props|\w+proj)(\.dist)?$/.test(path)) return inXml(text);
  if (/ignore$/.test(path)) return (text.match(/^[^#!\s].*/gm) ?? []).map((value) => ({ keys: ['ignore'], value }));
  if (!/\.(jsonc?|toml|ya?ml)$/.test(path) && !text.trimStart().startsWith('{')) return inLines(text);
  const value = readData(path, text);
  return value === undefined ? undefined : flatten(value, []);
}

/** A number among a tool's default flags, such as pytest's `addopts`, is a setting too. */
const inFlags = ({ keys, value }: ConfigSetting): ConfigSetting[] =>
  [...value.matchAll(/--([\w-]+)[= ](\d+)/g)].map(([, flag = '', number = '']) => ({
    keys: [...keys, flag],
    value: number,
  }));

/** The settings in a config file of any usual format, or undefined if it does not parse. */
export const readSettings = (path: string, text: string): ConfigSetting[] | undefined =>
  inFile(path, text)?.flatMap((setting) => (setting.keys.at(-1) === 'addopts' ? inFlags(setting) : setting));
