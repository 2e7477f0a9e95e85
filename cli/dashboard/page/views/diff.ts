import { h } from '../common/dom.ts';
import { counted } from '../common/parts.ts';

/** A generated file can have more lines than a page should. */
const MAX_LINES = 2000;

/** One file's unified diff, with line numbers. */
export function diffLines(text: string): HTMLElement {
  const lines = text.replace(/\n$/, '').split('\n');
  let [before, after, begun] = [1, 1, false];
  const line = (kind: string, from: number | '', to: number | '', content: string): HTMLElement =>
    h('div', { class: kind, 'data-from': from, 'data-to': to }, h('span', content));
  const rows = lines.slice(0, MAX_LINES).map((content) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(content);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (!begun && /^(---|\+\+\+) /.test(content)) return null;
    begun ||= hunk !== null || content.startsWith('Rewritten file');
    if (content.startsWith('+')) return line('add', '', after++, content);
    if (content.startsWith('-')) return line('remove', before++, '', content);
    return content.startsWith(' ') ? line('same', before++, after++, content) : line('note', '', '', content);
  });
  const rest = lines.length - MAX_LINES;
  return h('div.diff', rows, rest > 0 && line('note', '', '', `${counted(rest, 'more line')} not shown`));
}
