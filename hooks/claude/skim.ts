import type { Skim } from '../../gate/record/model/transcript.ts';

// Inside a JSON string every quote is escaped, so text with a bare quote in it can only be the line's own structure.

/** Every line has some hundreds of bytes of header, and a shorter one than this is parsed as soon as skimmed. */
const SHORT = 1500;

/** A result repeats a command's output, and holds the whole of an edited file. */
const UNREAD: [start: string, end: string][] = [
  ['toolUseResult":{"stdout":"', '","stderr":'],
  ['originalFile":"', '","structuredPatch":'],
  ['originalFileContents":"', '","structuredPatch":'],
];

function lean(line: Buffer): Buffer {
  for (const [start, end] of UNREAD) {
    const from = line.indexOf(start);
    const to = from === -1 ? -1 : line.lastIndexOf(end);
    if (from !== -1 && to >= from + start.length)
      return Buffer.concat([line.subarray(0, from + start.length), line.subarray(to)]);
  }
  return line;
}

/** Whether a key stands in the line. The search is for its `ending`, which starts with a rare byte and so is found faster. */
function hasKey(line: Buffer, key: string, ending: string, from: number): boolean {
  const at = line.indexOf(ending, from, 'latin1');
  return at !== -1 && line.includes(`${key}"`, Math.max(from, at - key.length));
}

export function skim(line: Buffer): Skim {
  if (line.length < SHORT) return {};
  const start = line.toString('latin1', 0, 1000);
  const inert =
    /^\{"type":"(file-history-snapshot|api-request)|^[^[]*?"type":"progress","data":\{"type":"bash_progress"/;
  const result = /"tool_use_id":"([\w-]+)"/.exec(start);
  // A record can have been appended to a half-written one.
  if (inert.test(start)) return { inert: !hasKey(line, 'parentUuid', 'Uuid"', 20) };
  if (!result || !start.slice(0, result.index).includes('"type":"user"')) return {};
  const rest = result.index + result[0].length;
  if (hasKey(line, 'tool_use_id', '_use_id', rest) || hasKey(line, 'parentUuid', 'Uuid"', rest)) return {};
  return { resultOf: result[1], lean: () => lean(line) };
}
