import type { HostRules } from '../gate/record/model/context.ts';
import { CLAUDE_SETTINGS, claudeUnhooks, isClaudeScratch, isClaudeSettings } from './claude/settings.ts';
import { CODEX_SETTINGS, codexUnhooks, isCodexScratch, isCodexSettings } from './codex/settings.ts';

/** Both hosts' rules apply whichever one is calling: an agent in one must not unhook the other. */
export const hostRules: HostRules = {
  projectSettings: [...CLAUDE_SETTINGS, ...CODEX_SETTINGS],
  isSettings: (absolute) => isClaudeSettings(absolute) || isCodexSettings(absolute),
  unhooks: (absolute, before, after) =>
    isCodexSettings(absolute) ? codexUnhooks(absolute, before, after) : claudeUnhooks(before, after),
  isScratch: (absolute) => isClaudeScratch(absolute) || isCodexScratch(absolute),
  // An ordinary write needs neither of these, so they are loaded when asked for.
  planPatch: (text, cwd) =>
    (require('./codex/predict.ts') as typeof import('./codex/predict.ts')).planIfPatch(text, cwd),
  get transcripts() {
    return (require('./transcripts.ts') as typeof import('./transcripts.ts')).TRANSCRIPTS;
  },
};
