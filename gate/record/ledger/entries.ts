import type { ScoreInput } from '../../../math/score.ts';
import type { Assessment } from '../model/assessment.ts';
import type { CandidateFile } from '../model/candidate.ts';
import type { Learned } from '../model/learned.ts';
import type { Outcome } from '../model/outcome.ts';

/** What the ledger records. Readers skip types and fields that they do not know. */
export type LedgerEntry =
  | { type: 'session'; host: string; worktree: string; head: string | null; transcript: string | null }
  | {
      type: 'assessment';
      call?: string;
      worktree: string;
      head: string | null;
      assessment: Assessment;
      inputs: ScoreInput;
    }
  /** `observed`: the call would have been held, and `observe` mode let it through. */
  | { type: 'hold'; call?: string; id: string | null; rule: string; reason: string; observed: boolean }
  | { type: 'approval'; id: string; by: 'person' | 'gate'; head: string | null }
  | { type: 'rejection'; id: string }
  /** `files` has the hashes found on disk afterwards. `match` says how they compare with the candidate's. */
  | {
      type: 'landed';
      call?: string;
      id: string;
      files: CandidateFile[];
      match: 'exact' | 'line-ends' | 'input' | 'different';
    }
  /** With `tool`, `command` shows a call of that tool, and is not shell text. A push has the `branch` that it started on. */
  | {
      type: 'command';
      call: string;
      command: string;
      cwd: string;
      denied: boolean;
      tool?: string;
      branch?: string;
      always?: true;
    }
  /** `hashes` has those of each changed file, before and after. */
  | { type: 'command-end'; call: string; ran: boolean; changed: string[]; hashes?: (string | null)[][] }
  | { type: 'checkpoint'; id: string; reason: string }
  /** `since` is the time of the checkpoint that it went back to. */
  | { type: 'rewind'; id: string; reason: string; to: string; since: number; until?: number; paths: string[] }
  /**
   * A run of tests or of a type check. `changed` has the source files that differ from when the command last ran, at `since`, and
   * `baseline` says that it passed then. `blamed` has the files that a type check's errors name.
   */
  | {
      type: 'run';
      call: string;
      kind: 'test' | 'typecheck';
      command: string;
      passed: boolean;
      since: number;
      baseline: boolean;
      changed: [path: string, hash: string | null][];
      blamed?: string[];
    }
  | ({ type: 'outcome'; id: string } & Outcome)
  | ({ type: 'promotion' } & Omit<Learned, 'at'>)
  /** `to` is the promotion that is in force again, or null for the priors. */
  | { type: 'rollback'; id: string | null; to: string | null }
  | { type: 'gap'; event: string; cause: string }
  | { type: 'switch'; on: boolean; until: string | null }
  | { type: 'report'; turn: string | null; tier: string; verdict: string; findings: string[] };
