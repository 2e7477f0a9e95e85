import { join } from 'node:path';
import * as z from 'zod/mini';
import type { Project } from '../../base/repo/project.ts';
import { listFolder, statOf } from '../../base/state/disk.ts';
import { type Format, readDocument, writeDocument } from '../../base/state/document.ts';
import { fileNameFor } from '../../base/state/file-name.ts';
import { discard, type State } from '../../base/state/state.ts';
import type { Caller } from '../model/context.ts';

// An MCP server outlives sessions, and stays where it started when the agent enters a worktree. The hook sees each call
// first and knows both, so it leaves them under the call's id, which the host gives to the server too.

const FOLDER = 'visits';
/** A call that the host refused never reaches the server. One that waits at a prompt may take hours. */
const KEPT_MS = 86_400_000;

/** A call of one of gate's own tools: whose it is, and in which worktree. */
interface McpCall {
  caller: Caller;
  root: string;
}

const FORMAT: Format<McpCall> = {
  version: 1,
  shape: () => {
    const maybe = z.nullable(z.string());
    const caller = z.object({ session: z.string(), host: z.string(), transcript: maybe, turn: maybe });
    return z.object({ caller, root: z.string() });
  },
};

const entryOf = (call: string): string => join(FOLDER, `${fileNameFor(call)}.json`);

export function announceMcpCall({ state, root }: Project, call: string, caller: Caller): void {
  for (const name of listFolder(join(state.dir, FOLDER)))
    if (Date.now() - (statOf(join(state.dir, FOLDER, name))?.mtimeMs ?? 0) > KEPT_MS)
      discard(state, join(FOLDER, name));
  writeDocument(state, entryOf(call), FORMAT, { caller, root });
}

export function takeMcpCall(state: State, call: string): McpCall | null {
  try {
    return readDocument(state, entryOf(call), FORMAT);
  } finally {
    discard(state, entryOf(call));
  }
}
