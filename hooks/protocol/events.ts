import type { Call } from '../../gate/flows/guard/answer.ts';
import type { CallEnding } from '../../gate/flows/guard/call-ending.ts';
import type { StopFacts } from '../../gate/flows/report/stop.ts';
import type { EndedCommand } from '../../gate/judge/runs/run.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import type { WritePlan } from '../../gate/record/model/candidate.ts';
import type { Caller } from '../../gate/record/model/context.ts';

/** A tool that is judged by its name and its input. `known` is false for one that gate has never heard of. */
export interface OtherTool {
  type: 'other';
  tool: string;
  input: unknown;
  cwd: string;
  known: boolean;
}

/** What a tool call is going to do. */
export type Intent =
  /** `paths` are known without reading the disk, so path rules can hold even if `plan` fails. */
  | { type: 'write'; paths: string[]; plan(): WritePlan }
  | { type: 'command'; text: string; cwd: string; background: boolean }
  | OtherTool;

/** `outputFile` has the whole of an output that the host cut short. */
export type RanCommand = EndedCommand & { outputFile?: string };

/** A call as its event describes it. Whether the person can be asked is the descriptor's to say. After a call that has no id, `id` is its fingerprint. */
export type HostCall = Omit<Call, 'canAsk'>;

export type EventDetails =
  | { kind: 'before'; call: HostCall; intent(): Intent }
  /** `command` is what really ran, which another hook or the person may have changed since PreToolUse. */
  | ({ kind: 'after'; call: HostCall; command?: RanCommand } & Pick<CallEnding, 'status' | 'partial' | 'ranMs'>)
  | { kind: 'start' }
  | { kind: 'prompt'; text: string }
  /** `awaitTranscript` returns once a host that writes its transcript late has caught up. */
  | ({ kind: 'stop'; awaitTranscript?(): void } & StopFacts)
  | { kind: 'other'; known: boolean };

/** A host's event, in gate's terms. */
export type HookEvent = EventDetails & {
  /** The host's name for it. */
  name: string;
  caller: Caller;
  /** Folders that may be in the session's project, the likeliest first. */
  folders: string[];
};

/** The whole of what the hook process gives back. */
export interface Reply {
  stdout: string;
  stderr: string;
  exitCode: number;
}

/** An intent, with what the classifier needs to know of a command's language. */
export type ToolIntent = Intent & { dialect?: ShellDialect };
