import { looseResult, NO_FILE, type TextResult, type TextRule } from '../edits/text-write.ts';

/** The text that OpenCode's `write` and `edit` leave. docs/hosts.md lists the rules. */

const BOM = '\ufeff';

/** A file keeps its byte-order mark, and has only one. */
const withMarkOf = (file: string | null, text: string): string =>
  file?.startsWith(BOM) && !text.startsWith(BOM) ? BOM + text : text;

export const predictWrite =
  (content: string): TextRule =>
  (text) => ({ exact: withMarkOf(text, content) });

function replaced(file: string, old: string, replacement: string, all: boolean): TextResult {
  const text = file.replace(/^\ufeff/, '');
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const [from = '', to = ''] = [old, replacement].map((part) => part.replaceAll('\r\n', '\n').replaceAll('\n', end));
  const at = text.indexOf(from);
  // Where the text is there twice, the host goes on to its looser ways of matching, and one of them may find it once.
  if (at === -1 || (!all && at !== text.lastIndexOf(from))) return looseResult(file, old, replacement, false);
  // Only with `replaceAll` does the host take `$&` and the like as patterns.
  return { exact: withMarkOf(file, all ? text.replaceAll(from, to) : text.replace(from, () => to)) };
}

export const predictEdit =
  (old: string, replacement: string, all: boolean): TextRule =>
  (text) => {
    if (old === replacement) return { refusal: 'the new text is the same as the old' };
    if (text === null) return old === '' ? { exact: replacement } : NO_FILE;
    return old === '' ? { refusal: 'oldString is empty and the file exists' } : replaced(text, old, replacement, all);
  };
