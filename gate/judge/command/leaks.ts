import { timeLeft } from '../../base/errors/deadline.ts';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { readObjects, textsHeldBy, treeEntries } from '../../base/repo/git/objects.ts';
import { decodeText, isBinary } from '../../base/text/decode.ts';
import { lineCounter } from '../../base/text/line-numbers.ts';
import { findTokens } from '../../base/text/tokens.ts';
import { credentialsIn, hasSecretName, isSecretWhole } from './secret-files.ts';

/** How much gate reads for one commit, push or upload. */
export const SCAN = { fileBytes: 2 * 2 ** 20, bytes: 32 * 2 ** 20, files: 5000, commits: 1000 };
/** A search of the whole tree is made for no more tokens than this. */
const MAX_SEARCHED = 50;

/** One version of a file on its way out. Its bytes are those of `object` or `file`, followed by `text`. */
export interface Cargo {
  path: string;
  size: number;
  object?: string;
  file?: string;
  text?: string;
}

export interface Leak {
  cargo: Cargo;
  bytes: Buffer | null;
  /** Absent for a file that is secret as a whole. `text` is never shown. */
  token?: { kind: string; line: number; text: string };
}

export interface Scan {
  leaks: Leak[];
  /** The paths whose content was past a limit. */
  unread: string[];
  /** The commit that brought a leak. */
  origin?(leak: Leak): string | undefined;
}

const NOT_TEXT =
  /\.(png|jpe?g|gif|webp|avif|ico|psd|mp[34]|mov|webm|wav|ogg|pdf|zip|t?gz|bz2|xz|zst|7z|jar|whl|woff2?|[ot]tf|wasm|exe|dll|so|dylib|parquet|onnx|safetensors)$/i;
function tokensIn(cargo: Cargo, bytes: Buffer | null): Leak[] {
  const text = bytes === null || isBinary(bytes) ? '' : decodeText(bytes);
  const lineOf = lineCounter(text);
  const tokens = findTokens(text);
  const starts = new Set(tokens.map(({ index }) => index));
  const others = credentialsIn(cargo.path, text).filter(({ index }) => !starts.has(index));
  return [...tokens, ...others]
    .sort((a, b) => a.index - b.index)
    .map(({ kind, index, length }) => {
      const found = text.slice(index, index + length);
      // A private key is known by the last whole line of its body, since the first is much the same in all.
      const mark = kind === 'private key' ? found.match(/[A-Za-z0-9+/]{40,}/g)?.at(-1) : found.split('\n').at(-1);
      return { cargo, bytes, token: { kind, line: lineOf(index), text: mark ?? found } };
    });
}

/** Looks for secret files and tokens. The smallest files are read first, so that a limit leaves out the fewest. */
export function scan(root: string, all: Cargo[]): Scan {
  const texts = all.filter(({ path }) => !NOT_TEXT.test(path)).sort((a, b) => a.size - b.size);
  let total = 0;
  const read = texts.filter(({ size }, index) => {
    total += size;
    return size <= SCAN.fileBytes && total <= SCAN.bytes && index < SCAN.files;
  });
  const ids = read.flatMap(({ object }) => object ?? []);
  const objects = new Map(readObjects(root, ids).map((bytes, index) => [ids[index], bytes]));
  const leaks = texts.flatMap((cargo, index) => {
    timeLeft();
    const { object, file, text } = cargo;
    const stored =
      index >= read.length ? null : object ? (objects.get(object) ?? null) : file ? entryBytes(file) : null;
    const bytes = text === undefined ? stored : Buffer.concat([stored ?? Buffer.alloc(0), Buffer.from(text)]);
    return [...(isSecretWhole(cargo.path, bytes) ? [{ cargo, bytes }] : []), ...tokensIn(cargo, bytes)];
  });
  return { leaks, unread: texts.slice(read.length).map(({ path }) => path) };
}

/** Leaves out what one of these commits has already, in any file: keeping it back would undo no harm. */
export function newLeaks(root: string, commits: string[], leaks: Leak[]): Leak[] {
  if (commits.length === 0 || leaks.length === 0) return leaks;
  const entries = leaks.some(({ token }) => !token) ? commits.flatMap((commit) => treeEntries(root, commit)) : [];
  const secretFiles = entries.filter(({ path }) => hasSecretName(path));
  const contents = readObjects(
    root,
    secretFiles.map(({ id }) => id),
  );
  // Most known tokens are in the same file as before, which is far quicker to look in than the whole tree.
  const paths = [...new Set(leaks.flatMap(({ cargo, token }) => (token ? cargo.path : [])))];
  const before = commits.map((commit) =>
    readObjects(
      root,
      paths.map((path) => `${commit}:${path}`),
    ),
  );
  const left = leaks.filter(({ cargo, bytes, token }) =>
    token
      ? !before.some((files) => files[paths.indexOf(cargo.path)]?.includes(token.text))
      : !secretFiles.some(({ path }, index) => path === cargo.path || (bytes && contents[index]?.equals(bytes))),
  );
  const texts = [...new Set(left.flatMap(({ token }) => token?.text ?? []))].slice(0, MAX_SEARCHED);
  const held = texts.length > 0 ? textsHeldBy(root, commits, texts) : new Set();
  return left.filter(({ token }) => !token || !held.has(token.text));
}
