import { isRecord } from '../../../base/text/json.ts';
import type { Effect } from '../core/effect.ts';
import { among } from '../core/options.ts';
import { type EffectRuleId, gradesOf } from '../core/rules.ts';
import { gradeSql } from '../core/sql.ts';

const VERBS: [rule: EffectRuleId, verbs: string][] = [
  ['mcp.read', 'get list read search find fetch describe show view lookup count check inspect resolve status explain'],
  ['mcp.delete', 'delete drop destroy purge truncate terminate wipe erase'],
  [
    'mcp.write',
    'create add update edit write set put post send push publish merge upload insert comment reply deploy apply move rename remove close archive cancel submit save assign',
  ],
];

/** What is deleted here is a scrap of the agent's own work, or lives only in a browser or an editor. */
const SLIGHT = 'comment reaction label draft cookie cookies breakpoint tab cache line lines pending observations';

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

function mcpRule(name: string, input: unknown): [EffectRuleId, string?] {
  const words = wordsOfName(name);
  const sql = isRecord(input) ? (input.sql ?? input.query ?? input.statement) : undefined;
  if (typeof sql === 'string' && words.some((word) => among(word, 'sql query execute migration statement'))) {
    const graded = gradeSql(sql);
    const worst = graded.find(([rule]) => rule === 'db.destroy') ?? graded[0];
    if (worst) return worst;
    if (/^\s*(select|show|with|explain|describe)\b/i.test(sql)) return ['mcp.read'];
  }
  // The first verb decides: `get_delete_marker` reads, and `drag_and_drop` destroys nothing.
  const verb = words.find((word) => word === 'drag' || VERBS.some(([, verbs]) => among(word, verbs)));
  const rule = VERBS.find(([, verbs]) => among(verb, verbs))?.[0] ?? 'mcp.call';
  return [rule === 'mcp.delete' && words.some((word) => among(word, SLIGHT)) ? 'mcp.write' : rule];
}

/** The effects of a call of WebFetch or of an MCP tool, which is judged by the verb in its name. Other tools have none. */
export function effectsByName(tool: string, input: unknown): Effect[] {
  const link = { decisive: true, conditional: false, chained: false };
  const effect = (rule: EffectRuleId, target: string): Effect[] => [
    { rule, ...gradesOf(rule), target, command: tool, link },
  ];
  if (tool === 'WebFetch')
    return effect('http.read', isRecord(input) && typeof input.url === 'string' ? input.url : 'a web page');
  const { server, name } = partsOf(tool);
  if (server === undefined) return [];
  if (isOwnTool(tool)) {
    const id = name === 'apply' && isRecord(input) && typeof input.id === 'string' ? input.id.slice(0, 64) : undefined;
    return id === undefined ? [] : effect('gate.apply', id).map((made) => ({ ...made, command: `${tool} ${id}` }));
  }
  const [rule, statement] = mcpRule(name, input);
  return effect(rule, statement ?? `${server} ${name}`);
}
