import { delimiter, isAbsolute, join } from 'node:path';
import { realPath } from '../../gate/base/repo/paths.ts';
import { singleQuoted } from '../../gate/base/text/quote.ts';
import { describeBlock, NODE_PATHS, replyWithoutNode } from '../../hooks/old-node.ts';

/** The script in the runtime folder that the hook's command runs in place of `node`, when the host's PATH has none. */
export const FIND_NODE = 'find-node.sh';

/** This Node's own path, and then its name on PATH, which outlasts an upgrade where the own path has the version in it. */
export function nodePaths(): string {
  const onPath = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, 'node'))
    .find((path) => realPath(path) === process.execPath);
  return `${process.execPath}\n${onPath ?? process.execPath}\n`;
}

export function findNodeScript(): string {
  const cause = "there is no node on the host's PATH, and the Node that installed gate is gone";
  const say = (event: string): string => `printf '%s\\n' ${singleQuoted(replyWithoutNode(event, cause).trim())}`;
  return `# Runs its arguments with the Node that installed gate. PATH may be empty, so it uses only what is built into sh.
{ IFS= read -r first; IFS= read -r second; } <"\${0%/*}/${NODE_PATHS}"
for node in "$first" "$second"; do [ -x "$node" ] && exec "$node" "$@"; done
event=
while IFS= read -r line || [ -n "$line" ]; do event="$event$line"; done
case $event in
*'"PreToolUse"'*) ${say('PreToolUse')} ;;
*'"hook_event_name":"Pre'* | *'"hook_event_name":"BeforeTool'*) echo ${singleQuoted(describeBlock(cause))} >&2; exit 2 ;;
*'"SessionStart"'* | *'"Stop"'*) ${say('Stop')} ;;
esac
`;
}
