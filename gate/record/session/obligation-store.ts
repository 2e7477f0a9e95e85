import * as z from 'zod/mini';
import type { Change } from '../../base/repo/change.ts';
import type { Project } from '../../base/repo/project.ts';
import { saveBlob } from '../../base/state/blobs.ts';
import { type Format, readDocument, updateDocument } from '../../base/state/document.ts';
import { sessionEntry } from '../authorship/state-names.ts';
import type { SessionContext } from '../model/context.ts';

const MAX_OBLIGATIONS = 40;

const shape = () =>
  z.object({
    obligations: z.array(
      z.object({
        root: z.string(),
        /** The candidate's source files as they were when the uses still fitted. */
        files: z.array(z.object({ path: z.string(), before: z.nullable(z.string()) })),
        /** Those whose uses broke. With none, a file stopped parsing, and any of its symbols counts. */
        symbols: z.array(z.string()),
        /** The compiler's last verdict, and a hash of all that it was about. */
        verdict: z.optional(
          z.object({
            about: z.string(),
            breaks: z.array(
              z.object({
                path: z.string(),
                line: z.number(),
                symbol: z.string(),
                why: z.optional(z.string()),
                approximate: z.optional(z.boolean()),
              }),
            ),
          }),
        ),
      }),
    ),
    /** Names that the session removed, and that a search of the text still found. */
    removed: z.optional(
      z.array(
        z.object({
          root: z.string(),
          path: z.string(),
          symbol: z.string(),
          /** The files in which it was found. */
          paths: z.array(z.string()),
          hidden: z.optional(z.boolean()),
        }),
      ),
    ),
  });

type Stored = z.infer<ReturnType<typeof shape>>;

export type UseObligation = Stored['obligations'][number];

const FORMAT: Format<Stored> = { version: 1, rooted: true, shape };

const entryOf = (session: string): string => sessionEntry(session, 'obligations.json');

export const obligationId = ({ root, files, symbols }: UseObligation): string => JSON.stringify([root, files, symbols]);

export const updateObligations = ({ state }: Project, session: string, edit: (stored: Stored) => void): void =>
  updateDocument(state, entryOf(session), FORMAT, { obligations: [] }, edit);

export const readObligations = ({ state }: Project, session: string): UseObligation[] =>
  readDocument(state, entryOf(session), FORMAT)?.obligations ?? [];

/** Past the limit, the two oldest of a kind become one that goes back to the earlier bytes, so that none is forgotten. */
function withinLimit(all: UseObligation[]): UseObligation[] {
  const kindOf = ({ root, symbols }: UseObligation): string => `${symbols.length > 0} ${root}`;
  const later = all.find((one, at) => all.findIndex((other) => kindOf(other) === kindOf(one)) < at);
  if (all.length <= MAX_OBLIGATIONS || !later) return all;
  const earlier = all.find((one) => kindOf(one) === kindOf(later)) as UseObligation;
  const merged: UseObligation = {
    root: earlier.root,
    files: [...new Map([...later.files, ...earlier.files].map((file) => [file.path, file])).values()],
    symbols: [...new Set([...earlier.symbols, ...later.symbols])],
  };
  return all.flatMap((one) => (one === earlier ? merged : one === later ? [] : one));
}

export function obligeUses({ project, caller }: SessionContext, sources: Change[], symbols: string[]): void {
  const owed: UseObligation = {
    root: project.root,
    files: sources.map(({ path, before }) => ({ path, before: before && saveBlob(project.state, before) })),
    symbols,
  };
  updateObligations(project, caller.session, (stored) => {
    stored.obligations = withinLimit([
      ...stored.obligations.filter((known) => obligationId(known) !== obligationId(owed)),
      owed,
    ]);
  });
}

export const readRemoved = ({ state }: Project, session: string): NonNullable<Stored['removed']> =>
  readDocument(state, entryOf(session), FORMAT)?.removed ?? [];

/** The stored contents that a session's obligations are checked against. */
export const owedContents = (project: Project, session: string): (string | null)[] =>
  readObligations(project, session).flatMap(({ files }) => files.map(({ before }) => before));
