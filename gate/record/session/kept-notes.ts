import * as z from 'zod/mini';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { sessionEntry } from '../authorship/state-names.ts';

// Notes for the agent, kept until the end of the next call that gate follows.

const NAME = 'notes.json';
const FORMAT: Format<{ notes: string[] }> = { version: 1, shape: () => z.object({ notes: z.array(z.string()) }) };

export function keepNotes(state: State, session: string, notes: string[]): void {
  if (notes.length > 0)
    updateDocument(state, sessionEntry(session, NAME), FORMAT, { notes: [] }, (kept) => kept.notes.push(...notes));
}

export function takeNotes(state: State, session: string): string[] {
  if (!readDocument(state, sessionEntry(session, NAME), FORMAT)?.notes.length) return [];
  return updateDocument(state, sessionEntry(session, NAME), FORMAT, { notes: [] }, ({ notes }) => notes.splice(0));
}
