import { join } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Project } from '../gate/base/repo/project.ts';
import { readBytes } from '../gate/base/state/disk.ts';
import { decodeText } from '../gate/base/text/decode.ts';
import type { Context } from '../gate/record/model/context.ts';
import type { HoldRoute, Mode, Policy } from '../gate/record/model/policy.ts';
import { CONFIG_PATH, parseConfig } from '../gate/record/policy/config.ts';
import { updateLocal } from '../gate/record/policy/local.ts';
import { replaceFile } from './files/replace.ts';

/** The keys of the config that `gate install` can set. */
export interface Choices {
  mode?: Mode;
  holds?: HoldRoute;
}

const KEYS = ['mode', 'holds'] as const;

/** Sets them in the committed config, and leaves its comments and other keys as they are. */
export function shareChoices({ root }: Project, choices: Choices): void {
  const path = join(root, CONFIG_PATH);
  for (const key of KEYS.filter((name) => choices[name])) {
    const bytes = readBytes(path);
    const text = bytes === null ? '{}\n' : decodeText(bytes);
    if (parseConfig(text)[key] === choices[key]) continue;
    const edits = modify(text, [key], choices[key], { formattingOptions: { insertSpaces: true, tabSize: 2 } });
    replaceFile(path, applyEdits(text, edits));
  }
}

/** Sets them for this clone. A choice that is `shared` takes the clone's own away, so that the team's holds. */
export function keepChoices({ project, policy }: Context, { mode, holds }: Choices, shared: boolean): void {
  if (!mode && !holds) return;
  updateLocal(project.state, (local) => {
    if (mode) local.mode = shared ? undefined : { value: mode, over: policy.config.mode };
    if (holds) local.holds = shared ? undefined : { value: holds, over: policy.config.holds };
  });
}

/** Those that differ from what is in force, or with `shared` from the committed config. */
export const unmetChoices = (policy: Policy, choices: Choices, shared: boolean): string[] =>
  KEYS.filter((key) => choices[key] && choices[key] !== (shared ? policy.config : policy)[key]);
