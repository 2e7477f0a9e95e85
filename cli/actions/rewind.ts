import { absoluteOf } from '../../gate/base/repo/place.ts';
import type { Project } from '../../gate/base/repo/project.ts';
import { statOf } from '../../gate/base/state/disk.ts';
import { oneLine, shortSession } from '../../gate/base/text/printable.ts';
import { promptsOfSession } from '../../gate/flows/rewind/list.ts';
import type { Rewind } from '../../gate/flows/rewind/rewind.ts';
import type { Context } from '../../gate/record/model/context.ts';

const INFERRED =
  "* Inferred to be the agent's: it changed while the agent's program ran. A save of yours just then would look the same.";

type PlannedFile = { path: string; action: string; inferred?: true; merged?: true };

export function filesOf(project: Project, { restore }: Rewind): PlannedFile[] {
  return restore.map(({ path, content, inferred, merged }) => ({
    path,
    action: content === null ? 'delete' : statOf(absoluteOf(project, path)) ? 'restore' : 'recreate',
    inferred: inferred || undefined,
    merged: (content !== null && merged) || undefined,
  }));
}

function titleOf(context: Context, { target, turn }: Rewind): string {
  const { id, reason, label, session } = target;
  if (turn !== null) {
    const prompt = promptsOfSession(context, session).get(target.turn);
    return `Take back turn ${turn} of session ${shortSession(session)}${prompt ? `: ${oneLine(prompt, 70)}` : ''}`;
  }
  const when =
    reason === 'start' ? 'the start of the session' : `before ${reason === 'command' ? '$' : reason} ${label}`;
  return `Back to ${id}, ${oneLine(when)}`;
}

/** What a rewind would do, for the person who is to agree to it. */
export function preview(context: Context, rewind: Rewind, files: PlannedFile[]): string[] {
  const { target, left, unattributed, lasting } = rewind;
  const section = (title: string, rows: string[]): string[] =>
    rows.length > 0 ? [title, ...rows.map((row) => `  ${oneLine(row, 400)}`)] : [];
  const row = ({ path, action, inferred, merged }: PlannedFile): string =>
    `  ${action.padEnd(8)}  ${oneLine(path)}${inferred ? '  *' : ''}${merged ? '  (keeps later changes)' : ''}`;
  return [
    titleOf(context, rewind),
    ...files.map(row),
    ...(files.some(({ inferred }) => inferred) ? [INFERRED] : []),
    ...section(
      `Left as they are (to overwrite one, later changes and all: gate rewind ${target.id} --path FILE --force)`,
      left.map(({ path, why }) => `${path}: ${why}`),
    ),
    ...section("Not known to be the session's (name one with --path to rewind it)", unattributed),
    ...section('Not undone by a rewind', lasting),
  ];
}
