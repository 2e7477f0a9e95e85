import { MAX_WORD } from './paths-in-text.ts';
import type { RepositoryFiles } from './repository-files.ts';

/** A heading, a paragraph, a list item or a table row, with its wrapped lines joined. */
export interface Block {
  text: string;
  line: number;
  /** A block governs the deeper ones that follow it: headings, then paragraphs, then items by their indent. */
  depth: number;
  item: boolean;
  /** For a row of a table, the headings of its columns. */
  header?: string[];
}

export const PARAGRAPH = 7;
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+/;
const TREE_ROW = /^([\s│├└─|`+-]*)\/?([\w.@[(][^\s#]*)(?:\s+(?:#|\/\/|<?-+|[←—])?\s*(.*))?$/;
const WARNS = /(do not|don['’]t|never)\W+(\w+\W+)?(edit|modify|touch)|generated.*read.only/i;

/** What a reader of the rendered page sees, on the same lines. */
const visibleText = (text: string): string =>
  text
    .replace(/\p{Zs}/gu, ' ')
    .replace(/[\u200b\u2060\ufeff\u00ad]/g, '')
    // gate's own guide states no bounds.
    .replace(/<!-- gate:begin\b[\s\S]*?(<!-- gate:end -->|$)/g, (guide, ended) =>
      ended ? guide.replace(/[^\n]/g, '') : guide,
    )
    .replace(/<!--[\s\S]*?(-->|$)/g, (comment, closed) => (closed ? comment.replace(/[^\n]/g, '') : comment))
    // Such as an embedded image.
    .replace(/\S+/g, (word) => (word.length > 4 * MAX_WORD ? '¤' : word));

/** Reads the rows of a drawing of folders. For one that warns against editing, it gives the row with its whole path. */
function treeReader(tree: RepositoryFiles): (row: string) => string | null {
  let above: { indent: number; name: string }[] = [];
  return (row) => {
    const [, lines = '', name, remark = ''] = (row.length <= MAX_WORD && TREE_ROW.exec(row)) || [];
    if (name === undefined) return null;
    above = [...above.filter(({ indent }) => indent < lines.length), { indent: lines.length, name }];
    if (!WARNS.test(remark)) return null;
    const names = above.map((entry) => entry.name.replace(/\/$/, ''));
    // The drawing may start at the repository's own folder, or at one inside it.
    const [whole, inner] = [names.join('/'), names.slice(1).join('/')];
    const deeper = (): string[] => [...tree.paths].filter((known) => known.endsWith(`/${whole}`));
    const [path, another] = tree.paths.has(whole) ? [whole] : tree.paths.has(inner) ? [inner] : deeper();
    return path === undefined || another !== undefined
      ? remark
      : `\`./${path}${name.endsWith('/') ? '/' : ''}\` — ${remark}`;
  };
}

export function blocksOf(text: string, tree: RepositoryFiles): Block[] {
  const blocks: Block[] = [];
  let open: Block | null = null;
  let fence: { marks: string; readRow: (row: string) => string | null } | null = null;
  let header: string[] | undefined;
  for (const [index, raw] of visibleText(text).split('\n').entries()) {
    let row = raw.replace(/^\s*(> ?)+/, '').replaceAll('\t', '    ');
    const marks = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(row)?.[1];
    if (marks && fence === null) fence = { marks, readRow: treeReader(tree) };
    else if (marks?.startsWith(fence?.marks ?? '')) fence = null;
    // A code block holds commands and samples, unless a line is nothing but a path.
    else if (fence) row = fence.readRow(row) ?? (/^\s*\S+\/\S*\s*(#.*)?$/.test(row) ? row : '');
    if (open?.depth === PARAGRAPH && /^(={3,}|-{3,})\s*$/.test(row)) [open.depth, row] = [row[0] === '=' ? 1 : 2, ''];
    const indent = row.search(/\S/);
    if (row[indent] !== '|') header = undefined;
    else if (/^[\s|:-]+$/.test(row) && open?.text.startsWith('|'))
      [header, row] = [blocks.pop()?.text.split('|').slice(1), ''];
    if (marks || row.trim() === '') {
      open = null;
      continue;
    }
    const heading = fence ? undefined : /^ {0,3}(#{1,6})\s/.exec(row)?.[1];
    const item = fence !== null || ITEM.test(row) || row[indent] === '|';
    if (open && !heading && !item && !/^\s*\*\*/.test(row)) {
      open.text += `\n${row.trim()}`;
      continue;
    }
    const depth = heading?.length ?? PARAGRAPH + indent + (item ? 1 : 0);
    const block: Block = { text: row.replace(ITEM, '').trim(), line: index + 1, depth, item, header };
    blocks.push(block);
    open = heading || fence ? null : block;
  }
  return blocks;
}
