import * as z from 'zod/mini';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { localTime } from '../../base/text/time.ts';
import { HOLD_ROUTES, type LocalSettings, MODES } from '../model/policy.ts';

const NAME = 'local.json';

const scope = () =>
  z.object({
    worktree: z.string(),
    branch: z.nullable(z.string()),
    by: z.enum(['person', 'agent']),
    editable: z.array(z.string()),
    forbidden: z.array(z.string()),
    maxFiles: z.nullable(z.number()),
    maxLines: z.nullable(z.number()),
  });

const standingAnswer = () =>
  z.object({
    id: z.string(),
    at: z.number(),
    rule: z.string(),
    paths: z.array(z.string()),
    command: z.optional(z.string()),
    key: z.optional(z.string()),
  });

const shape = () =>
  z.object({
    off: z.optional(z.object({ until: z.nullable(z.number()) })),
    mode: z.optional(z.object({ value: z.enum(MODES), over: z.nullable(z.enum(MODES)) })),
    holds: z.optional(z.object({ value: z.enum(HOLD_ROUTES), over: z.nullable(z.enum(HOLD_ROUTES)) })),
    scopes: z.optional(z.array(scope())),
    always: z.optional(z.array(standingAnswer())),
  });

const FORMAT: Format<LocalSettings> = { version: 1, shape };

export const readLocal = (state: State): LocalSettings => readDocument(state, NAME, FORMAT) ?? {};

export function updateLocal(state: State, change: (local: LocalSettings) => void): void {
  updateDocument(state, NAME, FORMAT, {}, change);
}

export function isOff({ off }: LocalSettings): boolean {
  return off !== undefined && (off.until === null || off.until > Date.now());
}

export function describeOff({ off }: LocalSettings): string {
  return `gate is off${off?.until ? ` until ${localTime(off.until)}` : ''}`;
}
