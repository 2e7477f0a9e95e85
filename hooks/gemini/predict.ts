import { AMBIGUOUS, looseResult, NO_FILE, type TextRule } from '../edits/text-write.ts';

/** The text that Gemini CLI's `write_file` and `replace` leave. docs/hosts.md lists the rules. */

const withLf = (text: string): string => text.replaceAll('\r\n', '\n');

/** One CRLF in a file makes all of its line ends so. A new file gets the system's. */
function withEndsOf(file: string | null, text: string): string {
  const isCrlf = file ? file.includes('\r\n') : process.platform === 'win32';
  return isCrlf ? text.replace(/\r?\n/g, '\r\n') : text;
}

export const predictWrite =
  (content: string): TextRule =>
  (text) => ({ exact: withEndsOf(text, content) });

export const predictReplace =
  (old: string, replacement: string, all: boolean): TextRule =>
  (text) => {
    if (text === null) return old === '' ? { exact: withEndsOf(null, replacement) } : NO_FILE;
    if (old === '') return { refusal: 'old_string is empty and the file exists' };
    const parts = withLf(text).split(withLf(old));
    if (parts.length === 1) return looseResult(text, old, replacement, true);
    if (parts.length > 2 && !all) return AMBIGUOUS;
    if (withLf(old) === withLf(replacement)) return { refusal: 'the new text is the same as the old' };
    const edited = parts.join(withLf(replacement));
    // The file ends with a newline if it did before, and only then.
    const ended = text.endsWith('\n') ? edited.replace(/(?<!\n)$/, '\n') : edited.replace(/\n$/, '');
    return { exact: withEndsOf(text, ended) };
  };
