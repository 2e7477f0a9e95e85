import { posix } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { filesCovered, type RepositoryFiles } from './repository-files.ts';

/** A path in a line of text, and the span of the word that named it. */
export interface PathMention {
  path: string;
  start: number;
  end: number;
  /** The word could mean several files, or names only a part of one. */
  vague?: true;
}

export const MAX_WORD = 400;
const OTHER_FILES =
  /\.(jsonc?|ya?ml|toml|ini|cfg|conf|xml|lock|mdx?|mdc|txt|rst|html?|s?css|less|svg|png|csv|ipynb|prisma|tf|gradle|properties|csproj|sln|razor|erb|j2|pem|snap)$|^(go\.(mod|sum)|(Docker|Make|Gem|Proc|Rake|Just)file(\.\w+)?|LICENSE|CODEOWNERS)$|^\.(env(\.[\w.]+)?|\w+(rc|ignore)|editorconfig|gitattributes|git|github)$/;
const PRODUCT =
  /^(node|next|nuxt|nest|vue|react|express|three|d3|chart|angular|ember|alpine|solid|auth|nextauth|passport|day|moment|pdf|p5|ethers|web3|discord|bcrypt)\.js$/i;
const USUAL_FOLDER =
  /^(\.\w+|src|lib|apps?|tests?|docs?|packages|cmd|pkg|internal|backend|frontend|scripts|migrations|dist|vendor|node_modules)$/;
const AT_ROOT =
  /^(\.|package(-lock)?\.json|tsconfig|(readme|changelog|license)\b|(docker|make)file|docker-compose|go\.(mod|sum)|requirements)|\.(toml|lock)$|\.config\.|-lock\./i;
const WORD =
  /(`{1,3})(.{1,300}?)\1|\[[^\]\n]{0,300}\]\((?:mdc:)?([^)\s]{1,300})\)(?![\w/])|(?:\{[^{}\s]*\}|[^\s`,;"“”‘’|，。：、（）])+/g;

const isFileName = (name: string): boolean =>
  (name.includes('.') && isSource(name) && !/^\.|\.[A-Z]|^\w\.\w$/.test(name)) || OTHER_FILES.test(name);
const unbalanced = (word: string, open: string, close: string): number =>
  word.split(open).length - word.split(close).length;

/** A word without the punctuation and emphasis around it. `[id]` and `(group)` folders keep their brackets. */
function undecorated(word: string): string {
  const bare = word
    .replace(/^(\*\*|\*|__|_|')(?![/.*])(.*[^*])\1[.:!?]*$/, '$2')
    .replace(/^\*\*(?=\w)|(?<=[\w:.]|\w\/(?=\*\*:))\*\*(?=[.:]*$)/g, '')
    .replace(/('s|[.:!?'…]+)$/, '')
    .replace(/^\(([^()]*)\)$|^<(.*)>$/, '$1$2')
    .replace(/^\((?=.*)/, (open) => (unbalanced(word, '(', ')') > 0 ? '' : open))
    .replace(/\)$/, (close) => (unbalanced(word, '(', ')') < 0 ? '' : close));
  return bare === word ? word : undecorated(bare);
}

const firstWord = (name: string): string => name.replace(/\W.*/s, '').toLowerCase();

/** A file that is named without its folder. */
function placeName(name: string, quoted: boolean, tree: RepositoryFiles): string | null {
  const known = tree.named.get(name) ?? [];
  if (known.length > 0 && (isFileName(name) || quoted || /^[A-Z_]{5,}$/.test(name)))
    return known.includes(name) ? name : known.length === 1 ? (known[0] ?? null) : `**/${name}`;
  if (quoted && (tree.paths.has(name) || /^(node_modules|vendor|dist|migrations)$/.test(name))) return `${name}/`;
  // `zz_generated.*`, `*.slnf` and `.g.dart` stand for all files of a kind, if there are any.
  const glob = /^\.\w+\.\w+$/.test(name) && !isFileName(name.replace(/\.\w+$/, '')) ? `*${name}` : name;
  if (quoted && /^([\w-]{3,}\.\*|\*\.[\w.]+)$/.test(glob) && filesCovered(tree, `**/${glob}`).length > 0)
    return `**/${glob}`;
  // `.env*` and `gradlew*` stand for a file and its variants.
  const stem = name.replace(/\.?\*$/, '');
  if (quoted && stem !== name && (tree.named.has(stem) || (stem.startsWith('.') && isFileName(stem))))
    return `**/${name}`;
  if (!isFileName(name) || PRODUCT.test(name) || (!quoted && /^[A-Z]\w*\.js$/.test(name))) return null;
  const atRoot = AT_ROOT.test(name) || tree.instructionFiles.some((file) => firstWord(file) === firstWord(name));
  return atRoot && !name.includes('*') ? name : `**/${name}`;
}

/** Spec Kit writes full paths, from its author's machine. The repository starts at the first of its own names. */
function withinCheckout(absolute: string, tree: RepositoryFiles): string | null {
  const parts = absolute.split('/');
  const rests = parts.map((_, index) => parts.slice(index)).slice(3);
  const rest =
    rests.find((tail) => tree.paths.has(tail.slice(0, 2).join('/'))) ??
    rests.find(([first = '']) => tree.paths.has(first));
  return rest?.join('/') ?? null;
}

const STAMP =
  /(?<![A-Za-z])(?:Y{4}(?:[-_]?(?:MM|DD|HH|SS|mm|ss|hh|T))*|yyyy(?:[-_]?(?:mm|dd|hh|ss|MM|HH))+|N{3,}|X{3,}|x{3,}|TIMESTAMP)(?![A-Za-z])|(?<=\d)X+(?=[_-])|\[[a-z-]+\](?=[_-]|\.(?:py|go|rs|rb|java|cs|sql)$)/g;
const ANY_NAME = /\*[_-]+(?:\*|(?:migration[_-]|short[_-])?(?:name|description|desc|slug|title|topic))(?=[./]|$)/g;

/** A path with a wildcard for each part that stands for a name yet to be chosen. */
const withWildcards = (path: string): string =>
  path
    .replace(/<[\w-]+>|\$?\{[\w-]+\}/g, '*')
    .replace(STAMP, '*')
    .replace(ANY_NAME, '*');

/** The path that a word names, or null: "and/or", "Next.js", "/api/users" and "application/json" name none. */
function pathOf(word: string, quoted: boolean, tree: RepositoryFiles): string | null {
  const literal = word
    .replace(/\\([_*[\]()])(?![^\\]*\\[^_*[\]()])/g, (whole, char) =>
      word.includes('/') || char === '_' ? char : whole,
    )
    .replaceAll('\\', '/')
    .replace(/(::?[\w-]+|#[\w-]+)+$/, '');
  const text = tree.paths.has(literal) || tree.named.has(literal) ? literal : withWildcards(literal);
  if (/(^|\/)path\/to\//.test(text)) return null;
  if (/^(\/(home|Users|root|workspaces?|mnt|tmp|var|etc|usr|opt)|[a-z]:)\//i.test(text))
    return withinCheckout(text, tree);
  if (/^\.\w+$/.test(text) && isFileName(`name${text}`) && !tree.paths.has(text)) return null;
  const rooted = /^\.?\//.test(text);
  const path = text.replace(/^(\.?\/)+/, '');
  if (tree.paths.has(path.replace(/\/$/, '')) && (rooted || path.includes('/'))) return path;
  if (
    !/\p{L}/u.test(path) ||
    /^[@~$!-]|[\s:=<>"']|\/\/|(?<!\[)\.\.\.|\(\)|^[\w.-]+\.(com|org|net|io|dev)\//u.test(path)
  )
    return null;
  const parts = path.split('/');
  const [first = '', last = ''] = [parts[0], parts.at(-1)];
  if (parts.length === 1) return rooted ? (isFileName(path) ? path : null) : placeName(path, quoted, tree);
  if (PRODUCT.test(last) && !tree.paths.has(first) && !USUAL_FOLDER.test(first)) return null;
  if (parts.slice(0, -1).some((part) => !tree.paths.has(part) && !part.startsWith('.') && isFileName(part)))
    return null;
  if (isFileName(last) || (last === '' && !rooted)) {
    // Documents often leave out the leading folders. A lone name such as `build/` may be an ignored folder at the root.
    const bare = path.replace(/\/$/, '');
    const shortened = bare.includes('/') && !tree.paths.has(first) && !USUAL_FOLDER.test(first);
    const longer = shortened ? [...tree.paths].filter((known) => known.endsWith(`/${bare}`)) : [];
    return longer.length === 1 ? longer[0] + path.slice(bare.length) : path;
  }
  const atHome = tree.paths.has(first) || USUAL_FOLDER.test(first);
  if (text.startsWith('/')) return atHome && first !== 'api' && (/^\**$/.test(last) || quoted) ? path : null;
  return rooted || atHome || path.includes('*') || (quoted && posix.extname(last) !== '') ? path : null;
}

export function pathMentionsIn(line: string, tree: RepositoryFiles): PathMention[] {
  return [...line.matchAll(WORD)].flatMap((found) => {
    const [word, , code, link] = found;
    if (word.length > MAX_WORD) return [];
    const quoted = code ?? link;
    const text = quoted?.trim() ?? undecorated(word);
    const path = pathOf(text, quoted !== undefined, tree);
    // A full stop after a bare path still ends its sentence.
    const end = found.index + (quoted === undefined ? word.replace(/[.:!?)]+$/, '') : word).length;
    if (!path) return [];
    const isPattern = text.includes('*') || path === `**/*${text}`;
    const isAnywhere = path.startsWith('**/') && !isPattern && (tree.named.has(text) || path !== `**/${text}`);
    const vague = isAnywhere || /\w(::?[A-Za-z_]|#\w|:\d+-\d)/.test(text);
    return [{ path, start: found.index, end, ...(vague && { vague }) }];
  });
}
