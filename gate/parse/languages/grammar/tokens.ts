import type { GrammarRules } from './dialect.ts';
import type { Node } from './node.ts';

type Matters = GrammarRules['matters'];

/** Part of a string's text may lie in no child of it. */
const isText = ({ type }: Node): boolean =>
  /^(string_content|.*string_literal|char(acter)?_literal|format_specifier)$/.test(type);

function meaningful(node: Node, matters: Matters): Node[] {
  const kept = node.children.filter(
    (child) => !/comment$|^line_continuation$|^\n$/.test(child.type) || matters?.(child),
  );
  return kept.filter(
    (child, at) => child.type !== ',' || !/^[)\]}]$/.test(kept[at + 1]?.type ?? '') || matters?.(child),
  );
}

/** Whether two lists of nodes differ only in comments and layout. */
export function sameNodes(old: Node[], now: Node[], matters: Matters): boolean {
  return (
    old.length === now.length &&
    old.every((node, at) => {
      const other = now[at] as Node;
      if (node.type !== other.type) return false;
      if (node.text === other.text && node.column === other.column) return true;
      if (isText(node) || node.type.endsWith('comment') || (node.parent && node.children.length === 0))
        return node.text === other.text;
      return sameNodes(meaningful(node, matters), meaningful(other, matters), matters);
    })
  );
}

/** The text of a node without comments and layout. */
export function fingerprint(node: Node | undefined): string {
  if (!node) return '';
  if (isText(node) || node.children.length === 0) return node.text;
  return meaningful(node, undefined)
    .map(fingerprint)
    .reduce((text, token) => (/\w$/.test(text) && /^\w/.test(token) ? `${text} ${token}` : text + token), '');
}

/** Down to this size, a node is opened to leave out what its two versions share. */
const SMALL_NODE = 300;

/** Two versions of some nodes, without the statements and members that both have. */
export function differingNodes(old: Node[], now: Node[]): [old: Node[], now: Node[]] {
  const waiting = new Map<string, Node[]>();
  for (const node of old) waiting.get(node.text)?.push(node) ?? waiting.set(node.text, [node]);
  const added = now.filter(({ text }) => !waiting.get(text)?.pop());
  const removed = [...waiting.values()].flat().sort((a, b) => a.start - b.start);
  const isOpened = (node: Node, at: number): boolean =>
    removed.length === added.length && removed[at]?.type === added[at]?.type && node.end - node.start > SMALL_NODE;
  const pairs = added.map((node, at): [Node[], Node[]] =>
    isOpened(node, at)
      ? differingNodes(removed[at]?.children ?? [], node.children)
      : [removed.slice(at, at + 1), [node]],
  );
  return [[...pairs.flatMap(([was]) => was), ...removed.slice(added.length)], pairs.flatMap(([, is]) => is)];
}
