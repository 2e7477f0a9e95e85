import type { HostRules } from '../gate/record/model/context.ts';
import { CLAUDE_SETTINGS, claudeUnhooks, isClaudeScratch, isClaudeSettings } from './claude/settings.ts';
import { planIfPatch } from './codex/predict.ts';
import { CODEX_SETTINGS, codexUnhooks, isCodexScratch, isCodexSettings } from './codex/settings.ts';
import { TRANSCRIPTS } from './transcripts.ts';

/** Both hosts' rules apply whichever one is calling: an agent in one must not unhook the other. */
export const hostRules: HostRules = {
  projectSettings: [...CLAUDE_SETTINGS, ...CODEX_SETTINGS],
  isSettings: (absolute) => isClaudeSettings(absolute) || isCodexSettings(absolute),
  unhooks: (absolute, before, after) =>
    isCodexSettings(absolute) ? codexUnhooks(absolute, before, after) : claudeUnhooks(before, after),
  isScratch: (absolute) => isClaudeScratch(absolute) || isCodexScratch(absolute),
  planPatch: planIfPatch,
  transcripts: TRANSCRIPTS,
};
