import type { Project } from '../../base/repo/project.ts';
import type { HostWords } from '../../parse/shell/core/effect.ts';
import type { WritePlan } from './candidate.ts';
import type { Policy } from './policy.ts';
import type { TranscriptFormat } from './transcript.ts';

/** What gate needs to know about hosts. The hooks layer supplies it. */
export interface HostRules {
  /** The settings files that a project can have, relative to its root. */
  projectSettings: string[];
  /** The names of the files of standing instructions, which are usually at the root. */
  instructionFiles: string[];
  /** Whether the file is one of a host's settings files. */
  isSettings(absolute: string): boolean;
  /** How this change to a settings file would keep gate from loading or being trusted, or null if it would not. */
  unhooks(absolute: string, before: Buffer | null, after: Buffer | null): string | null;
  /** Whether the path is in a host's plan or memory folders. */
  isScratch(absolute: string): boolean;
  /** The same by its name alone, for a path that may be in another machine's home. */
  looksScratch(absolute: string): boolean;
  /** The hosts' own patch formats as messages name them, each with its article. */
  patchNames: string[];
  /** What a patch in a host's own format would write, or null if the text is not one. */
  planPatch(text: string, cwd: string): WritePlan | null;
  transcripts: TranscriptFormat[];
  shell: HostWords;
}

/** The agent session on whose behalf gate acts. */
export interface Caller {
  session: string;
  host: string;
  transcript: string | null;
  turn: string | null;
}

export interface Context {
  project: Project;
  policy: Policy;
  hosts: HostRules;
  /** Null when a person, or a program that gate cannot tie to a session, runs the CLI. */
  caller: Caller | null;
}

export interface SessionContext extends Context {
  caller: Caller;
}
