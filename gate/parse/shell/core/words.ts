/**
 * An expanded word is a plain string with marks, none of which a real argument contains. UNKNOWN stands before source text
 * whose value only the running shell knows, and GLOB before an active wildcard. DOWNLOAD, SECRET and PROCESSES say where
 * an unknown value came from, and travel with it through pipes and variables.
 * BREAK parts the elements of a list.
 */
const UNKNOWN = '\u0000';
export const GLOB = '\u0001';
const DOWNLOAD = '\u0002';
const SECRET = '\u0003';
const PROCESSES = '\u0004';
export const BREAK = '\u001f';

export const unknown = (source: string): string => UNKNOWN + source;
export const isKnown = (word: string): boolean => !word.includes(UNKNOWN);
export const isGlob = (word: string): boolean => word.includes(GLOB);
export const isExact = (word: string): boolean => word === plain(word);

/** The word as shell text again. Its wildcards stay active even if that text quotes them. */
export const asSource = (word: string): string =>
  word
    .replaceAll(UNKNOWN, '')
    .replaceAll(DOWNLOAD, '')
    .replaceAll(SECRET, '')
    .replaceAll(PROCESSES, '')
    .replaceAll(BREAK, ' ');
export function plain(word: string): string {
  for (let at = 0; at < word.length; at++) if (word.charCodeAt(at) < 32) return asSource(word).replaceAll(GLOB, '');
  return word;
}

export const knownStart = (word: string): string => word.split(UNKNOWN, 1)[0] ?? '';
/** A word, cut before each of its unknown values. */
export const piecesOf = (word: string): string[] =>
  word.split(UNKNOWN).map((piece, index) => (index > 0 ? UNKNOWN + piece : piece));
export const asGlob = (pattern: string): string => pattern.replace(/[*?[]/g, `${GLOB}$&`);

export const downloaded = (): string => `${UNKNOWN}${DOWNLOAD}$INPUT`;
export const secret = (source = '$INPUT'): string => UNKNOWN + SECRET + source;
export const isDownloaded = (text: string | null | undefined): boolean => text?.includes(DOWNLOAD) === true;
export const isSecret = (text: string | null | undefined): boolean => text?.includes(SECRET) === true;

/** A list of processes that nothing has narrowed to one program. */
export const manyProcesses = (): string => `${UNKNOWN}${PROCESSES}$INPUT`;
export const isManyProcesses = (text: string | null | undefined): boolean => text?.includes(PROCESSES) === true;
export const withoutProcesses = (text: string): string => text.replaceAll(PROCESSES, '');

/** An unknown value that was made from these, and so comes from where they do. */
export const derived = (source: string, ...from: (string | null | undefined)[]): string =>
  UNKNOWN +
  (from.some(isDownloaded) ? DOWNLOAD : '') +
  (from.some(isSecret) ? SECRET : '') +
  (from.some(isManyProcesses) ? PROCESSES : '') +
  source;

export const quoted = (word: string): string =>
  isKnown(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${asSource(word)}"`;
