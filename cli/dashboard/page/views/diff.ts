import { h } from '../common/dom.ts';
import { counted } from '../common/parts.ts';

/** A generated file can have more lines than a page should. */
const MAX_LINES = 2000;

/** Hunks, with line numbers. Any other line is a note. */
export function diffLines(lines: string[]): HTMLElement {
  let [before, after] = [1, 1];
  const line = (kind: string, from: number | '', to: number | '', content: string): HTMLElement =>
    h('div', { class: kind, 'data-from': from, 'data-to': to }, h('span', content));
  const rows = lines.map((content) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(content);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    if (content.startsWith('+')) return line('add', '', after++, content);
    if (content.startsWith('-')) return line('remove', before++, '', content);
    return content.startsWith(' ') ? line('same', before++, after++, content) : line('note', '', '', content);
  });
  return h('div.diff', rows);
}

/** One file's unified diff, without the lines that name the file. */
export function candidateDiff(text: string): HTMLElement {
  const lines = text.replace(/\n$/, '').split('\n');
  const start = lines.findIndex((content) => /^(@@ -|Rewritten file)/.test(content)) >>> 0;
  const body = lines.filter((content, index) => index >= start || !/^(---|\+\+\+) /.test(content));
  const rest = body.splice(MAX_LINES);
  return diffLines(rest.length > 0 ? [...body, `${counted(rest.length, 'more line')} not shown`] : body);
}
