import { entryBytes } from '../../base/repo/disk-entry.ts';
import { realPath } from '../../base/repo/paths.ts';
import { nameOf, placeOf } from '../../base/repo/place.ts';
import { statOf } from '../../base/state/disk.ts';
import type { Classification, Effect } from '../../parse/shell/core/effect.ts';
import { type Candidate, makeCandidate, type Write } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';

export interface Split {
  /** The writes whose bytes can be read off the command. Null if there are none. */
  candidate: Candidate | null;
  /** The command without them. */
  rest: Classification;
}

function writeOf(context: Context, { file, rule }: Effect): Write[] {
  if (!file?.literal || file.glob || context.policy.config.rules[rule]) return [];
  const absolute = realPath(file.path);
  const isFile = statOf(absolute)?.isFile() ?? true;
  if (!isFile || placeOf(context, nameOf(context.project, absolute)).relative === null) return [];
  const before = entryBytes(absolute);
  const text = Buffer.from(file.literal.text);
  return [
    {
      absolute,
      spelled: file.path,
      before,
      after: file.literal.append && before ? Buffer.concat([before, text]) : text,
    },
  ];
}

/** Takes out of a command the writes into the repository that are a candidate like any other. */
export function splitLiteral(context: Context, classification: Classification): Split {
  const found = classification.effects.map((effect) => ({ effect, writes: writeOf(context, effect) }));
  const writes = found.flatMap((entry) => entry.writes);
  if (writes.length === 0 || new Set(writes.map(({ absolute }) => absolute)).size < writes.length)
    return { candidate: null, rest: classification };
  const candidate = makeCandidate(context.project, writes);
  const effects = found.filter((entry) => entry.writes.length === 0).map(({ effect }) => effect);
  return { candidate: candidate.changes.length > 0 ? candidate : null, rest: { ...classification, effects } };
}
