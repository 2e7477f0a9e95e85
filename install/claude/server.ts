import { findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { InputError } from '../../gate/base/errors/errors.ts';
import { isRecord } from '../../gate/base/text/json.ts';
import { parseJsonFile } from '../../gate/base/text/jsonc.ts';
import { UNCHANGED } from '../extras/extra.ts';
import type { Server, ServerFile } from '../protocol/installer.ts';

// jsonc-parser's own edits reformat the neighbouring entries. These touch no character but gate's.

const KEY = 'mcpServers';

const nodeAt = (text: string, ...path: string[]): Node | undefined => {
  const tree = parseTree(text.replace(/^\ufeff/, ' '));
  return tree && findNodeAtLocation(tree, path);
};
const endOf = ({ offset, length }: Node): number => offset + length;

function withProperty(text: string, path: string[], key: string, value: unknown): string {
  const object = nodeAt(text, ...path) as Node;
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineAt = (depth: number): string => (text.includes('\r\n') ? '\r\n' : '\n') + unit.repeat(depth);
  const line = lineAt(path.length + 1);
  const printed = JSON.stringify(value, null, unit).replaceAll('\n', line);
  const present = findNodeAtLocation(object, [key]);
  if (present) return text.slice(0, present.offset) + printed + text.slice(endOf(present));
  const last = object.children?.at(-1);
  const property = `${line}"${key}": ${printed}`;
  if (last) return `${text.slice(0, endOf(last))},${property}${text.slice(endOf(last))}`;
  return `${text.slice(0, object.offset)}{${property}${lineAt(path.length)}}${text.slice(endOf(object))}`;
}

function withoutProperty(text: string, ...path: string[]): string {
  const property = nodeAt(text, ...path)?.parent as Node;
  const object = property.parent as Node;
  const siblings = object.children ?? [];
  const [before, after] = [-1, 1].map((step) => siblings[siblings.indexOf(property) + step]);
  if (before) return text.slice(0, endOf(before)) + text.slice(endOf(property));
  if (after) return text.slice(0, property.offset) + text.slice(after.offset);
  return `${text.slice(0, object.offset)}{}${text.slice(endOf(object))}`;
}

/** Claude Code's `.mcp.json` and `.claude.json`. */
export const JSON_SERVERS: ServerFile = {
  defaults: { type: 'stdio' },
  read(text, file) {
    const value = text.trim() === '' ? {} : parseJsonFile(text.replace(/^\ufeff/, ''), file, false);
    const servers = isRecord(value) ? (value[KEY] === undefined ? {} : value[KEY]) : undefined;
    if (!isRecord(servers))
      throw new InputError(
        `${isRecord(value) ? `"${KEY}" in ` : ''}${file} is not a JSON object`,
        `Correct it and try again. ${UNCHANGED}`,
      );
    return servers.gate;
  },
  put(given, server: Server) {
    const text = given.trim() === '' ? '{}\n' : given;
    return nodeAt(text, KEY)
      ? withProperty(text, [KEY], 'gate', server)
      : withProperty(text, [], KEY, { gate: server });
  },
  take(text) {
    const rest = withoutProperty(text, KEY, 'gate');
    if (nodeAt(rest, KEY)?.children?.length) return [rest];
    const bare = withoutProperty(rest, KEY);
    return [bare, rest, ...(bare.trim() === '{}' ? ['', '\n'] : [])];
  },
};
