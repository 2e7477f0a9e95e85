import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Project } from '../gate/base/repo/project.ts';
import { readBytes } from '../gate/base/state/disk.ts';
import { decodeText } from '../gate/base/text/decode.ts';
import type { Mode } from '../gate/record/model/policy.ts';
import { CONFIG_PATH, parseConfig } from '../gate/record/policy/config.ts';
import { replaceFile } from './files/replace.ts';

/** Sets the mode in the committed config, and leaves its comments and other keys as they are. */
export function shareMode({ root }: Project, mode: Mode): void {
  const path = join(root, CONFIG_PATH);
  const bytes = readBytes(path);
  const text = bytes === null ? '{}\n' : decodeText(bytes);
  if (parseConfig(text).mode === mode) return;
  const edits = modify(text, ['mode'], mode, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  replaceFile(path, applyEdits(text, edits));
}
