import type { ShellDialect } from '../../parse/shell/core/effect.ts';
import type { Churn } from './churn.ts';

export interface FileEdit extends Churn {
  /** Absolute, or relative to the call's folder. */
  path: string;
  change: 'created' | 'modified' | 'deleted';
  /** Every changed line is blank or a comment. */
  cosmetic?: boolean;
  /** The call gives all of the content, whatever the file held. */
  replaces?: true;
}

/** One of the calls that a script's text shows it making. */
export interface ScriptStep {
  work: Work;
  cwd?: string;
}

export type Work =
  | { type: 'command'; command: string; dialect?: ShellDialect }
  | { type: 'files'; files: FileEdit[] }
  /** An MCP tool, or a fetch. */
  | { type: 'tool'; name: string; input: unknown }
  /** Text typed into a process that an earlier call left running. With no text, it only waits for output. */
  | { type: 'typing'; process: string; text: string }
  | { type: 'script'; steps: ScriptStep[] }
  | { type: 'other' };

export interface CallResult {
  /** `running`: it went on in the background. `interrupted`: it was stopped after it had begun. */
  status: 'succeeded' | 'failed' | 'denied' | 'interrupted' | 'running';
  output: string;
  at?: number;
  /** Who allowed or refused the call, if the transcript says. `host`: a mode, a rule or a hook, with nobody asked. */
  decidedBy?: 'person' | 'host';
  /** What really ran, where the result says it better than the call did. */
  work?: Work;
  cwd?: string;
  /** The host's name for the process that it left running. */
  process?: string;
  /** The file that has the whole output. */
  outputFile?: string;
  /** For a script: how the one call in it ended, if its output shows that. */
  inner?: CallResult;
}

/** What a line of any host's transcript can say. */
export type TranscriptEvent =
  /** Calls with an ordinal below `inherited` are copies of the parent's. */
  | { type: 'session'; id: string; cwd: string; inherited?: number; subagent?: boolean }
  | { type: 'turn'; id: string }
  | { type: 'prompt'; text: string }
  /** A plan that the person has approved. */
  | { type: 'plan'; text: string }
  /** What the agent said. */
  | { type: 'message'; text: string }
  /** `relayed`: a subagent's call, shown in its parent's transcript. `reads`: its result is only what it read. */
  | {
      type: 'call';
      id: string;
      work: Work;
      cwd?: string;
      at?: number;
      ordinal?: number;
      relayed?: boolean;
      reads?: boolean;
      /** For a host that gives its hooks no call id. `at` is then no later than the hook's event. */
      fingerprint?: string;
    }
  /** Another hook replaced the call's command. */
  | { type: 'rewritten'; id: string; command: string }
  /** A result with `work` needs no call before it: a script can make calls that the model never did. */
  | ({ type: 'result'; id: string } & CallResult)
  /** News of a running process that names the process and not its call. */
  | ({ type: 'process'; process: string } & CallResult)
  /** The host asks the person about a call. If they allow it, `consent` follows. */
  | { type: 'question'; id: string; question: string }
  | { type: 'consent'; question: string; at?: number }
  /** The person stopped the turn, and the calls that were under way get no result. */
  | { type: 'interrupt'; at?: number }
  | { type: 'subagent'; id: string }
  /** Something in this host's format that the reader does not know. */
  | { type: 'unknown'; what: string };

export interface Skim {
  /** The line has no events. */
  inert?: boolean;
  /** The line holds only the result of this call. */
  resultOf?: string;
  /** It says nothing once that call has ended, as when a host logs the end twice. */
  bare?: boolean;
  /** The line without the long fields that are never read. */
  lean?: () => Buffer;
}

export interface TranscriptFormat {
  host: string;
  /** The events of one parsed line. Null if the line is not in this format. */
  read(line: Record<string, unknown>): TranscriptEvent[] | null;
  /** A look at a long line before it is parsed. Most of a transcript's bytes hold nothing that a replay needs. */
  skim(line: Buffer): Skim;
  /** The transcripts of a session's subagents. `ids` are those that its events have named. */
  subagents(transcript: string, ids: string[]): string[];
  /** The transcripts that the host keeps in its home. */
  stored(): string[];
  database?: TranscriptDatabase;
  /** It has `question` and `consent` events. */
  logsConsent?: boolean;
}

/** Whose a transcript is. */
export interface TranscriptHead {
  id?: string;
  cwd?: string;
  prompt?: string;
  subagent?: boolean;
}

/** Where a host keeps its sessions in a database and not in files. A session's `path` is then only a name. */
export interface TranscriptDatabase {
  holds(path: string): boolean;
  /** `at` is when it was last active. */
  sessions(): { path: string; at: number; head: TranscriptHead }[];
  /** The lines that were finished after a time, oldest first. Null if the database cannot be read. */
  lines(path: string, after: number): { at: number; line: Record<string, unknown> }[] | null;
}
