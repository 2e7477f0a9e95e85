import { among } from '../core/options.ts';

/** The tools of `gate mcp`. Any other of a server with that name is judged as usual. */
export const isOwnTool = (tool: string): boolean =>
  /^mcp__gate__(explore|dependents|assess|apply|verify|bounds|report|outcome)$/.test(tool);

/** The words of a name such as `writeFile` or `write_file`. */
export const wordsOfName = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);

/** An MCP tool's server and its own name. Any other tool has no server. */
export function partsOf(tool: string): { server?: string; name: string } {
  const [, server, name = tool] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  return { server, name };
}

export const hasWord = (words: string[], list: string): boolean => words.some((word) => among(word, list));

/** The words of a tool's name that say what it does in the end. `find_and_replace` replaces. */
export function actionWords(name: string): string[] {
  const words = wordsOfName(name);
  const last = words.findLastIndex((word) => word === 'and' || word === 'then');
  if (among(words[0], 'search find read get') && last > 0) return words.slice(last + 1);
  return among(words[0], 'search find') && words[1] === 'replace' ? words.slice(1) : words;
}

/** Verbs of a tool that looks at what it is given, and neither changes nor runs it. */
export const LOOKS = `get list read search find describe show view check inspect explain analyze analyse validate lint parse detect \
preview diff suggest wait capture`;
