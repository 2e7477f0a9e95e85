import * as z from 'zod/mini';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import type { State } from '../../base/state/state.ts';
import { sessionEntry } from '../authorship/state-names.ts';

const content = () => z.nullable(z.string());

const awaited = () =>
  z.object({
    call: z.string(),
    transcript: z.nullable(z.string()),
    root: z.string(),
    /** The id of the hold. */
    subject: z.string(),
    /** The call, as the person would know it. */
    label: z.string(),
    /** What it wrote, of the things that it was asked about. */
    steps: z.array(z.object({ path: z.string(), before: content(), after: content() })),
  });

/** A held call that ran after the host was told to ask, and of which gate does not yet know who allowed it. */
export type AwaitedAnswer = z.infer<ReturnType<typeof awaited>>;

const FORMAT: Format<{ awaited: AwaitedAnswer[] }> = {
  version: 1,
  rooted: true,
  shape: () => z.object({ awaited: z.array(awaited()) }),
};

const nameOf = (session: string): string => sessionEntry(session, 'awaited.json');

export const awaitedAnswers = (state: State, session: string): AwaitedAnswer[] =>
  readDocument(state, nameOf(session), FORMAT)?.awaited ?? [];

export function awaitAnswer(state: State, session: string, entry: AwaitedAnswer): void {
  updateDocument(state, nameOf(session), FORMAT, { awaited: [] }, (data) => data.awaited.push(entry));
}

/** Takes a call off the list. Of several processes that try, one gets true. */
export const stopAwaiting = (state: State, session: string, call: string): boolean =>
  updateDocument(state, nameOf(session), FORMAT, { awaited: [] }, (data) => {
    const { length } = data.awaited;
    data.awaited = data.awaited.filter((entry) => entry.call !== call);
    return data.awaited.length < length;
  });
