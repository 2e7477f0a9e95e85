import { AMBIGUOUS, looseResult, NO_FILE, type TextRule } from '../edits/text-write.ts';

/** The text that Copilot CLI's `create` and `edit` leave. docs/hosts.md lists the rules. */

export const predictCreate =
  (content: string): TextRule =>
  (text) =>
    text === null ? { exact: content } : { refusal: 'the file exists' };

/** The line end that all of a text's lines have. */
function lineEndOf(text: string): string | undefined {
  if (!text.includes('\r')) return '\n';
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? undefined : '\r\n';
}

export const predictEdit =
  (old: string, replacement: string): TextRule =>
  (text) => {
    if (text === null) return NO_FILE;
    if (old === '') return text === '' ? { roughly: replacement } : { refusal: 'old_str is empty' };
    const [head = '', tail, ...more] = text.split(old);
    if (more.length > 0) return AMBIGUOUS;
    const end = lineEndOf(text);
    if (tail === undefined || end === undefined || (replacement.includes('\r') && !text.includes('\n')))
      return looseResult(text, old, replacement, true);
    const edited = head + replacement.replace(/\r?\n/g, end) + tail;
    // The host may remove a line that it has emptied, and mend a line end that it has cut in two.
    const emptiesLine = replacement === '' && !old.endsWith('\n') && /^[ \t]*(\r?\n|$)/.test(tail);
    const cutsLineEnd = head.endsWith('\r') || old.endsWith('\r');
    return emptiesLine || cutsLineEnd ? { roughly: edited } : { exact: edited };
  };
