import { posix } from 'node:path';
import { InputError } from '../../base/errors/errors.ts';
import { isLockfile } from '../../base/repo/file-kind.ts';
import { cleanPattern, findPattern } from '../../base/repo/patterns.ts';
import { type Block, blocksOf, PARAGRAPH } from './blocks.ts';
import { type OtherRule, otherRuleIn } from './other-rules.ts';
import { type PathMention, pathMentionsIn } from './paths-in-text.ts';
import type { Adapter } from './presets.ts';
import { isFolder, isListGap, isMadeFolder, listedIn, objectsOf, setsCondition, speaksOfTool } from './prohibition.ts';
import { filesCovered, type RepositoryFiles } from './repository-files.ts';
import { leadingEdit, readerFor, type Stances } from './wording.ts';

/** A path that a document bounds, as it is written there. */
export interface BoundedPath {
  path: string;
  bound: 'editable' | 'forbidden';
  line: number;
}

/** A rule that gave no bound. */
export interface UnreadLine {
  kind: OtherRule;
  text: string;
  line: number;
}

/** A block, as it bears on the deeper ones that follow it. */
interface Frame {
  depth: number;
  opens: Stances['opens'];
  task: boolean;
  /** It sets a case, as "When you add a plugin:" does. */
  conditional: boolean;
  /** The folder that an item starts with. The items under it may leave it out. */
  folder?: string;
  unread?: UnreadLine;
}

const MAX_BLOCK_LENGTH = 20_000;
const CHECKBOX = /^\[[ xX~-]?\]/;
/** A heading, lead-in or column that turns from what is forbidden to what should be done. */
const TURNS =
  /\b(instead|edit|sources?|inputs?|safe|ok|allowed|may|can|exceptions?|how|steps|workflow|do|ask|review|care(ful)?|caution)\b/i;
const LISTS_GENERATED = /^\W*(these|the following) \w+ (are|contain) (auto-?)?generated\b(?! from)/i;
/** Folders that documents name without their parents. Any other may be an ignored one at the root. */
const KNOWN_BY_NAME = /^(_*generated_*|gen|migrations|__snapshots__)\/$/;

/** In a table, the column that holds what is forbidden: the one headed so, or under a prohibition the likeliest. */
function forbiddenColumn(header: string[], isForbidding: (cell: string) => boolean, governed: boolean): number {
  const headed = header.findIndex(isForbidding);
  if (headed !== -1 || !governed) return headed;
  const fits = (pattern: RegExp): number =>
    header.findIndex((cell) => pattern.test(cell) && !/\b(from|by)\b/i.test(cell) && !TURNS.test(cell));
  return [fits(/generated|output/i), fits(/path|file|folder|director/i), fits(/^\W*\w/)].find((at) => at !== -1) ?? -1;
}

/** The paths that a block forbids by where it stands. Under a bare "Never", it must speak of editing. */
function forbiddenByPlace(
  { item }: Block,
  wording: string,
  mentions: PathMention[],
  opens: Stances['opens'],
  column: number | null,
): PathMention[] {
  const span = (from: number, to: number) => ({
    wording,
    from,
    to,
    mentions: mentions.filter(({ start }) => start >= from && start < to),
  });
  if (column !== null) {
    const bars = [...wording.matchAll(/\|/g)].map(({ index }) => index);
    return column === -1
      ? []
      : listedIn(span((bars[column] ?? wording.length) + 1, bars[column + 1] ?? wording.length));
  }
  if (opens !== 'forbidden' && opens !== 'never') return [];
  const verb = opens === 'never' ? leadingEdit(wording) : 0;
  const end = wording.search(/[.;!?](\s|$)|$/);
  if (verb > 0) return objectsOf(span(verb, end));
  const startsWithPath = !/\w/.test(wording.slice(0, mentions[0]?.start));
  return startsWithPath || (item && opens === 'forbidden') ? listedIn(span(0, wording.length)) : [];
}

/** The area that a forbidden mention stands for, or null if forbidding it might stop what the same block asks for. */
function areaOf(mention: PathMention, others: PathMention[], wording: string, tree: RepositoryFiles): string | null {
  const { vague, start, end } = mention;
  // People write `*/mocks/` for any depth.
  const isShallow = mention.path.startsWith('*/') && filesCovered(tree, mention.path).length === 0;
  const path = isShallow ? `*${mention.path}` : mention.path;
  const isEvery =
    /^\s*files\b/.test(wording.slice(end, end + 20)) ||
    /\b(any|all|every)\s+$/i.test(wording.slice(0, start).slice(-20));
  if (vague && !isEvery && !isLockfile(path) && !/generated|\.gen\./.test(path)) return null;
  const mayGrow = isFolder(path) && !isMadeFolder(path);
  if (mayGrow && /\b(add|create|write|generate|make|append)\s+(a\s+)?new\b|append-only/i.test(wording)) return null;
  const isExample = (other: PathMention): boolean =>
    /(such as|like|including|includes)[\s,:]*(§+[\s,]*(and|or)?\s*)*$/.test(wording.slice(0, other.start).slice(-200));
  const covered = others.filter(
    (other) => other.path !== path && findPattern([cleanPattern(path)], cleanPattern(other.path)),
  );
  if (!covered.every(isExample)) return null;
  if (!KNOWN_BY_NAME.test(path) || tree.paths.has(path.slice(0, -1))) return path;
  const deeper = [...tree.paths].filter((known) => posix.basename(known) === path.slice(0, -1));
  return deeper.length === 1 ? `${deeper[0]}/` : deeper.length === 0 ? path : null;
}

/** The path that an item starts with, where the item above it names a folder. */
function placedIn(folder: string | undefined, path: string, { paths }: RepositoryFiles): string {
  if (folder === undefined || path.startsWith('*')) return path;
  const [first = ''] = path.split('/');
  const isWhole = (paths.has(first) || folder.startsWith(`${first}/`)) && !paths.has(posix.join(folder, first));
  return isWhole ? path : posix.join(folder, path);
}

/** The bounds in a Markdown text. `forbidsItself` says that it forbids editing and names nothing, as in "Never edit these files". */
export function readMarkdown(
  text: string,
  adapter: Adapter,
  tree: RepositoryFiles,
  name: string,
): { found: BoundedPath[]; unread: UnreadLine[]; forbidsItself: boolean } {
  const read = readerFor(
    adapter,
    tree.instructionFiles.map((file) => posix.parse(file).name.toLowerCase()),
  );
  const isForbidding = (cell: string): boolean => read(cell, []).opens === 'forbidden' && !/^\W*read/i.test(cell);
  const found: BoundedPath[] = [];
  const unread = new Set<UnreadLine>();
  let frames: Frame[] = [];
  let prohibition: UnreadLine | undefined;
  for (const block of blocksOf(text, tree)) {
    if (block.text.length > MAX_BLOCK_LENGTH)
      throw new InputError(
        `${name}:${block.line} starts a paragraph of over 20,000 characters`,
        'Break it up with blank lines, or make it a list.',
      );
    const flat = block.text.replaceAll('\n', ' ');
    const mentions = pathMentionsIn(flat, tree);
    const { stances, opens, wording, ...reading } = read(block.text, mentions);
    frames = frames.filter(({ depth }) => depth < block.depth);
    const opening = block.item && !/\w/.test(wording.slice(0, mentions[0]?.start)) ? mentions[0] : undefined;
    const inFull = (path: string): string => placedIn(frames.at(-1)?.folder, path, tree);
    const task = (block.item && CHECKBOX.test(flat)) || frames.some((frame) => frame.task);
    const governor = frames.findLast((frame) => frame.opens !== null);
    const governing = governor?.opens ?? null;
    const prohibited = governing === 'forbidden' || governing === 'never';
    const plain = adapter.text === 'all' || (adapter.text === 'tasks' && task) ? 'editable' : null;
    const column =
      block.header && mentions.length > 0
        ? forbiddenColumn(block.header, isForbidding, governing === 'forbidden')
        : null;
    const placed = new Set(mentions.length > 0 ? forbiddenByPlace(block, wording, mentions, governing, column) : []);
    const isForbidden = (mention: PathMention, at: number): boolean =>
      stances[at] === 'forbidden' || placed.has(mention);
    const others = mentions.filter((mention, at) => !isForbidden(mention, at)).slice(0, 50);
    const inCase = adapter.text === 'rules' && frames.some(({ conditional }) => conditional);
    const before = found.length;
    let unclear = reading.unclear && placed.size === 0;
    let listed = governing === 'editable' && (block.item || !/\w/.test(wording.slice(0, mentions[0]?.start)));
    let line = block.line;
    for (const [index, mention] of mentions.entries()) {
      const previous = mentions[index - 1];
      if (previous && !isListGap(flat.slice(previous.end, mention.start))) listed = false;
      line += block.text.slice(previous?.start ?? 0, mention.start).split('\n').length - 1;
      if (isForbidden(mention, index)) {
        const path = inCase && !speaksOfTool(flat) ? null : areaOf(mention, others, wording, tree);
        if (path === null) unclear = true;
        else found.push({ path: mention === opening ? inFull(path) : path, bound: 'forbidden', line });
        continue;
      }
      const stance = stances[index] ?? (listed ? 'editable' : prohibited ? null : plain);
      const limits = adapter.text === 'rules' && !inCase && (listed || !block.header);
      if (stance === 'editable' && (limits || plain)) found.push({ path: mention.path, bound: 'editable', line });
    }
    const gave = found.length > before;
    if (gave && governor?.unread) unread.delete(governor.unread);
    unclear ||=
      !gave && block.item && (governing === 'never' ? leadingEdit(wording) > 0 : prohibited && mentions.length > 0);
    const other =
      adapter.text === 'rules' ? otherRuleIn(flat, wording, governing === 'never' && block.item, gave) : null;
    const kind = unclear && adapter.text !== 'none' && (other === null || mentions.length > 0) ? 'unclear' : other;
    const note = kind ? { kind, text: flat, line: block.line } : undefined;
    if (note) unread.add(note);
    if (opens === 'forbidden' && !/generated|vendored/i.test(wording)) prohibition ??= note;
    const pointsAhead = opens === 'forbidden' && mentions.length === 0 && /\b(these|following|below)\b/i.test(wording);
    const leads = block.depth < PARAGRAPH || pointsAhead || /:[^\w:]*$|^(?=.*\*\*$)\W*?\*\*../.test(flat);
    frames.push({
      depth: block.depth,
      opens: leads
        ? (opens ?? (prohibited && TURNS.test(wording) && !LISTS_GENERATED.test(wording) ? 'reference' : null))
        : null,
      task,
      conditional: leads && block.depth >= PARAGRAPH && setsCondition(wording),
      folder: opening?.path.endsWith('/') ? inFull(opening.path) : undefined,
      unread: note,
    });
  }
  const forbidsItself = prohibition !== undefined && !found.some(({ bound }) => bound === 'forbidden');
  return { found, unread: [...unread], forbidsItself };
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
