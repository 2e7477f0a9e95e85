import type { CallResult } from '../../record/model/transcript.ts';

/** What is known of how a call ended. */
export interface CallEnding {
  /** `running`: the call returned, and its command goes on in the background. */
  status: 'succeeded' | 'failed' | 'denied' | 'running' | 'unknown';
  /** It failed, and may have written some of its files. */
  partial?: boolean;
  /** The host has only just reported it, so the disk is still as the call left it. */
  prompt: boolean;
  /** When it ended, if the transcript says. */
  at?: number;
  decidedBy?: CallResult['decidedBy'];
  /** How long it ran, if the host says. The rest of the time since PreToolUse was spent waiting for the person. */
  ranMs?: number;
}
