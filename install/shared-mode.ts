import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { CONFIG_PATH, type Mode, parseConfig } from '../gate/policy/config.ts';
import type { Project } from '../gate/project/project.ts';
import { readBytes } from '../gate/state/disk.ts';
import { decodeText } from '../gate/text/decode.ts';
import { replaceFile } from './replace.ts';

/** Sets the mode in the committed config, and leaves its comments and other keys as they are. */
export function shareMode({ root }: Project, mode: Mode): void {
  const path = join(root, CONFIG_PATH);
  const bytes = readBytes(path);
  const text = bytes === null ? '{}\n' : decodeText(bytes);
  if (parseConfig(text).mode === mode) return;
  const edits = modify(text, ['mode'], mode, { formattingOptions: { insertSpaces: true, tabSize: 2 } });
  replaceFile(path, applyEdits(text, edits));
}
