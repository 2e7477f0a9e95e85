import { isRecord } from '../../../base/text/json.ts';
import type { Effect } from '../core/effect.ts';
import { among } from '../core/options.ts';
import { type EffectRuleId, gradesOf } from '../core/rules.ts';
import { gradeSql } from '../core/sql.ts';
import { argumentsOf, isSql, type ToolArgument } from './arguments.ts';
import { actionWords, hasWord, isOwnTool, partsOf } from './names.ts';

const VERBS: [rule: EffectRuleId, verbs: string][] = [
  ['mcp.read', 'get list read search find fetch describe show view lookup count check inspect resolve status explain'],
  ['mcp.delete', 'delete drop destroy purge truncate terminate wipe erase flushall flushdb'],
  [
    'mcp.write',
    'create add update edit replace write set put post send push publish merge upload insert comment reply deploy apply move rename remove close archive cancel submit save assign',
  ],
];

/** What is deleted here is a scrap of the agent's own work, or lives only in a browser or an editor. */
const SLIGHT = `comment reaction label draft cookie cookies breakpoint tab cache line lines cell symbol pending observations \
memory browser localstorage sessionstorage`;
/** Milder verbs, which destroy data all the same when the next word names something that holds it. */
const CLEARS = 'remove rm reset clear flush empty prune uninstall';
const STORES =
  'database db table collection bucket volume volumes queue cluster namespace branch helm app simulator device';

/** Fields whose text others will read, unlike a login that the call needs. */
const CONTENT = /^(contents?|body|text|description|message|title|comment|markdown)$/;

function sqlRule(all: ToolArgument[]): [EffectRuleId, string?] | undefined {
  const texts = all.flatMap(({ key, text }) =>
    /^(sql|query|queries|(sql_)?statements?)$/.test(key) || (among(key, 'command script code input') && isSql(text))
      ? text
      : [],
  );
  const graded = texts.flatMap((text) => gradeSql(text));
  const reads = texts.length > 0 && texts.every((text) => /^\s*(select|show|with|explain|describe)\b/i.test(text));
  return graded.find(([rule]) => rule === 'db.destroy') ?? graded[0] ?? (reads ? ['mcp.read'] : undefined);
}

const makesPublic = (words: string[], all: ToolArgument[]): boolean =>
  hasWord(words, 'repo repository gist snippet project bucket') &&
  all.some(
    ({ key, text, within }) =>
      // A public project in a task tracker is one that the whole team sees.
      (!words.includes('project') && (within.private === false || within.public === true)) ||
      (key === 'visibility' && /^public$/i.test(text)),
  );

function mcpRule(words: string[], input: unknown, all: ToolArgument[]): [EffectRuleId, string?] {
  const sql = hasWord(words, 'sql query execute exec migration statement script interact') ? sqlRule(all) : undefined;
  if (sql) return sql;
  // The first verb decides: `get_delete_marker` reads, and `drag_and_drop` destroys nothing.
  const at = words.findIndex((word) => among(word, `drag ${CLEARS}`) || VERBS.some(([, verbs]) => among(word, verbs)));
  const named = VERBS.find(([, verbs]) => among(words[at], verbs))?.[0] ?? 'mcp.call';
  const clears = among(words[at], CLEARS) && among(words[at + 1] ?? words[at - 1], STORES);
  const rule = clears && (words.length <= at + 2 || words[at] === 'uninstall') ? 'mcp.delete' : named;
  if (rule === 'mcp.write' && makesPublic(words, all)) return ['access.public'];
  if (rule !== 'mcp.delete') return [rule];
  if (words[at] === 'terminate' && isRecord(input) && 'pid' in input) return ['system.kill'];
  // Deleting a file on a branch is a commit, and the history keeps the file.
  const commits = words.includes('file') && all.some(({ key }) => key === 'branch');
  return [commits || hasWord(words, SLIGHT) ? 'mcp.write' : rule];
}

/** The effects of a call of WebFetch or of an MCP tool, which is judged by the verb in its name. Other tools have none. */
export function effectsByName(tool: string, input: unknown, cwd: string): Effect[] {
  const link = { decisive: true, conditional: false, chained: false };
  const effect = (rule: EffectRuleId, target: string): Effect => ({
    rule,
    ...gradesOf(rule),
    target,
    command: tool,
    link,
  });
  if (tool === 'WebFetch')
    return [effect('http.read', isRecord(input) && typeof input.url === 'string' ? input.url : 'a web page')];
  const { server, name } = partsOf(tool);
  if (server === undefined) return [];
  if (isOwnTool(tool)) {
    const id = name === 'apply' && isRecord(input) && typeof input.id === 'string' ? input.id.slice(0, 64) : undefined;
    return id === undefined ? [] : [{ ...effect('gate.apply', id), command: `${tool} ${id}` }];
  }
  const [words, all] = [actionWords(name), argumentsOf(input)];
  const [rule, statement] = mcpRule(words, input, all);
  const made = effect(rule, statement ?? `${server} ${name}`);
  const sent = rule === 'mcp.write' && !hasWord(words, 'secret secrets env variable variables credential');
  const text = sent ? all.flatMap((argument) => (CONTENT.test(argument.key) ? argument.text : [])).join('\n') : '';
  return [text ? { ...made, outgoing: { by: 'upload', cwd, names: [], flags: [], text, pending: [] } } : made];
}
