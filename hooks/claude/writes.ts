import { resolve } from 'node:path';
import { entryBytes } from '../../gate/base/repo/disk-entry.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { recordOf } from '../../gate/base/text/json.ts';
import type { Write, WritePlan } from '../../gate/record/model/candidate.ts';
import { type Envelope, folderOf, requireText } from '../protocol/envelope.ts';
import type { Intent } from '../protocol/events.ts';
import { type Edit, type Prediction, predictEdits, predictWrite } from './predict.ts';

function planFile(spelled: string, input: object, predict: (before: Buffer | null) => Prediction): WritePlan {
  const absolute = realPath(spelled);
  const before = entryBytes(absolute);
  const prediction = predict(before);
  const linked = statOf(spelled)?.isSymbolicLink() ? 'the path is a symlink' : undefined;
  const refusal = prediction.kind === 'refused' ? prediction.why : linked;
  const write: Write =
    'bytes' in prediction
      ? { absolute, spelled, before, after: prediction.bytes, looseLineEnds: prediction.kind === 'line-ends' }
      : {
          absolute,
          spelled,
          before,
          after: prediction.kind === 'unknown' ? prediction.guess : before,
          input: JSON.stringify(input),
        };
  return { writes: [write], refusal };
}

function writeIntent(
  envelope: Envelope,
  path: string,
  input: object,
  predict: (before: Buffer | null) => Prediction,
): Intent {
  const spelled = resolve(folderOf(envelope), path);
  return { type: 'write', paths: [spelled], plan: () => planFile(spelled, input, predict) };
}

function editOf({ old_string, new_string, replace_all }: Record<string, unknown>): Edit {
  return {
    old_string: requireText(old_string, 'tool_input.old_string'),
    new_string: requireText(new_string, 'tool_input.new_string'),
    replace_all: replace_all === true,
  };
}

/** The host serialises the whole notebook anew, so the call is bound by its input. The guess shows that input to the person. */
function notebookIntent(envelope: Envelope, { notebook_path, ...rest }: Record<string, unknown>): Intent {
  const input = Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1));
  const shown = input
    .map(([key, value]) => `\n${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`)
    .join('');
  return writeIntent(envelope, requireText(notebook_path, 'tool_input.notebook_path'), input, (before) => ({
    kind: 'unknown',
    guess: Buffer.concat([before ?? Buffer.alloc(0), Buffer.from(`${shown}\n`)]),
  }));
}

/** The intent of a Write, Edit, MultiEdit or NotebookEdit. */
export function writeOf(envelope: Envelope): Intent {
  const input = recordOf(envelope.tool_input);
  if (envelope.tool_name === 'NotebookEdit') return notebookIntent(envelope, input);
  const path = requireText(input.file_path, 'tool_input.file_path');
  if (envelope.tool_name === 'Write') {
    const content = requireText(input.content, 'tool_input.content');
    return writeIntent(envelope, path, { content }, (before) => predictWrite(before, content));
  }
  const edits = (Array.isArray(input.edits) ? input.edits : [input]).map((edit) => editOf(recordOf(edit)));
  return writeIntent(envelope, path, edits, (before) => predictEdits(before, edits));
}
