import { InputError } from '../../base/errors/errors.ts';
import { MAX_WORD, type PathMention, pathMentionsIn } from './paths-in-text.ts';
import type { Adapter } from './presets.ts';
import type { RepositoryFiles } from './repository-files.ts';
import { isListGap, readerFor, type Stances, startsWithEdit } from './wording.ts';

/** A path that a document bounds, as it is written there. */
export interface BoundedPath {
  path: string;
  bound: 'editable' | 'forbidden';
  line: number;
}

/** A heading, a paragraph, a list item or a table row, with its wrapped lines joined. */
interface Block {
  text: string;
  line: number;
  /** A block governs the deeper ones that follow it: headings, then paragraphs, then items by their indent. */
  depth: number;
  item: boolean;
}

const PARAGRAPH = 7;
const MAX_BLOCK_LENGTH = 20_000;
const ITEM = /^\s*(?:[-*+•]|\d+[.)])\s+/;
const CHECKBOX = /^\[[ xX~-]?\]/;

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let open: Block | null = null;
  let fence: string | null = null;
  const visible = text
    .replace(/<!--[\s\S]*?(-->|$)/g, (comment, closed) => (closed ? comment.replace(/[^\n]/g, '') : comment))
    // Such as an embedded image.
    .replace(/\S+/g, (word) => (word.length > 4 * MAX_WORD ? '¤' : word));
  for (const [index, raw] of visible.split('\n').entries()) {
    const row = raw.replace(/^\s*(> ?)+/, '').replaceAll('\t', '    ');
    const marks = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(row)?.[1];
    if (marks && (fence === null || marks.startsWith(fence))) fence = fence === null ? marks : null;
    // A code block holds commands and samples, unless a line is nothing but a path.
    if (marks || row.trim() === '' || (fence && !/^\s*\S+\/\S*\s*(#.*)?$/.test(row))) {
      open = null;
      continue;
    }
    const indent = row.search(/\S/);
    const heading = fence ? undefined : /^ {0,3}(#{1,6})\s/.exec(row)?.[1];
    const item = fence !== null || ITEM.test(row) || row[indent] === '|';
    if (open && !heading && !item && !/^\s*\*\*/.test(row)) {
      open.text += `\n${row.trim()}`;
      continue;
    }
    const depth = heading?.length ?? PARAGRAPH + indent + (item ? 1 : 0);
    const block: Block = { text: row.replace(ITEM, '').trim(), line: index + 1, depth, item };
    blocks.push(block);
    open = heading || fence ? null : block;
  }
  return blocks;
}

interface Frame {
  depth: number;
  opens: Stances['opens'];
  task: boolean;
}

/** Under "Do not edit", an item forbids the paths that it starts with. Under a bare "Never", it must speak of editing. */
function inherited(
  { text, item }: Block,
  mentions: PathMention[],
  opens: Stances['opens'],
): BoundedPath['bound'] | null {
  if (opens === null || opens === 'reference') return null;
  const lead = text.slice(0, mentions[0]?.start);
  if (opens === 'never') return startsWithEdit(lead) || !/\w/.test(lead) ? 'forbidden' : null;
  return item || !/\w/.test(lead) ? opens : null;
}

/** The bounds in a Markdown text. `forbidsItself` says that it forbids editing and names nothing, as in "Never edit these files". */
export function readMarkdown(
  text: string,
  adapter: Adapter,
  tree: RepositoryFiles,
  name: string,
): { found: BoundedPath[]; forbidsItself: boolean } {
  const read = readerFor(adapter);
  const found: BoundedPath[] = [];
  let frames: Frame[] = [];
  let prohibits = false;
  for (const block of blocksOf(text)) {
    if (block.text.length > MAX_BLOCK_LENGTH)
      throw new InputError(
        `${name}:${block.line} starts a paragraph of over 20,000 characters`,
        'Break it up with blank lines, or make it a list.',
      );
    const flat = block.text.replaceAll('\n', ' ');
    const mentions = pathMentionsIn(flat, tree);
    const { stances, opens } = read(flat, mentions);
    frames = frames.filter(({ depth }) => depth < block.depth);
    const task = (block.item && CHECKBOX.test(flat)) || frames.some((frame) => frame.task);
    const governing = frames.findLast((frame) => frame.opens !== null)?.opens ?? null;
    const plain = adapter.text === 'all' || (adapter.text === 'tasks' && task) ? 'editable' : null;
    const directs = mentions.length > 0 && startsWithEdit(flat);
    let [listed, line] = [inherited(block, mentions, governing), block.line];
    for (const [index, { path, start }] of mentions.entries()) {
      const previous = mentions[index - 1];
      if (previous && !isListGap(flat.slice(previous.end, start))) listed = null;
      line += block.text.slice(previous?.start ?? 0, start).split('\n').length - 1;
      const said = stances[index] ?? null;
      const above = said === null || (said === 'editable' && directs) ? listed : null;
      const bound = above ?? said ?? (governing === 'forbidden' || governing === 'never' ? null : plain);
      if (bound === 'forbidden' || (bound === 'editable' && (adapter.text === 'rules' || plain)))
        found.push({ path, bound, line });
    }
    prohibits ||= opens === 'forbidden';
    const leads = block.depth < PARAGRAPH || /:[^\w:]*$|^(?=.*\*\*$)\W*?\*\*../.test(flat);
    frames.push({ depth: block.depth, opens: leads ? opens : null, task });
  }
  return { found, forbidsItself: prohibits && !found.some(({ bound }) => bound === 'forbidden') };
}

/** The targets of links with these labels, in both forms: `[@test](../x)` and `` `[@test] ../x` ``. */
export function readLinks(text: string, labels: string[]): BoundedPath[] {
  const link =
    /\[([^\]\n]{1,100})\](?:\(\s*(?:<([^<>]+)>|((?:[^()\s]|\([^()\s]*\)){1,400}))(?:\s[^)]{0,400})?\)| +([^\s`]{1,400}\.\w+))/g;
  return text.split('\n').flatMap((row, index) =>
    [...row.matchAll(link)].flatMap(([, label = '', ...targets]): BoundedPath[] => {
      const path = (targets.find(Boolean) ?? '').replace(/#.*/, '').replaceAll('%20', ' ');
      return labels.includes(label.trim()) && path && !/^[a-z]+:/i.test(path)
        ? [{ path, bound: 'editable', line: index + 1 }]
        : [];
    }),
  );
}
