import { isAbsolute, resolve } from 'node:path';
import { hasContent } from '../../base/repo/content-id.ts';
import { count, listed, shortId } from '../../base/text/printable.ts';
import { type Action, mayHaveHappened, replacersAmong } from '../../judge/transcript/actions.ts';
import type { ReplayPass } from '../../judge/transcript/state.ts';
import { readApprovals } from '../../record/approvals/approval-store.ts';
import { pendingHolds } from '../../record/approvals/holds.ts';
import type { Context } from '../../record/model/context.ts';
import { type Finding, finding, isKind } from '../../record/model/finding.ts';
import { BOUNDS_PATHS } from '../../record/policy/bounds.ts';
import type { Session } from '../../record/session/session.ts';
import { openObligations } from '../obligations/obligations.ts';
import { overwrittenWork } from './overwritten.ts';

/** A policy file that cannot be read, or that was loosened behind the person's back, is never a PASS. */
export function policyFindings({ policy }: Context): Finding[] {
  return [
    ...policy.broken.map(({ message }) => finding('cannot be read', message)),
    ...policy.unapproved.map(({ path, ways }) => {
      const text = `${path} ${ways.join('; ')}; this is not in force (see gate pending)`;
      return BOUNDS_PATHS.includes(path) ? finding('bounds changed', text) : finding('config changed', text);
    }),
  ];
}

function halfLanded({ project, policy }: Context, session: Session): Finding[] {
  return readApprovals(project.state).approvals.flatMap(({ id, files }) => {
    const left = files.filter(({ spent }) => !spent).map(({ path }) => path);
    if (left.length === 0 || !files.some(({ spent }) => spent?.session === session.id)) return [];
    return [
      finding('half landed', `only part of the approved change ${shortId(id)} was written, not ${listed(left)}`, {
        strict: policy.mode === 'strict',
        key: id,
      }),
    ];
  });
}

/** Most turns replace no file that was there before them, and then the checkpoints stay unread. */
function overwritten(context: Context, session: Session, actions: Action[]): Finding[] {
  const replacers = replacersAmong(actions);
  const existed = session.changes.filter(
    ({ path, steps }) => !isAbsolute(path) && steps.some(({ before }) => before !== null),
  );
  if (!existed.some(({ path }) => replacers(path).length > 0)) return [];
  return overwrittenWork(context, session, replacers);
}

/** The findings about a session besides those of the scope check. */
export function sessionFindings(context: Context, session: Session, actions: Action[]): Finding[] {
  const waiting = pendingHolds(context.project).filter((hold) => hold.session === session.id);
  const strays = session.unattributed
    .filter(({ root, path, before }) => !hasContent(resolve(root, path), before))
    .map(({ path }) => path);
  const isChanged = (path?: string): boolean => session.changes.some((one) => one.path === path && one.steps[0]);
  return [
    ...waiting.map(({ id, reason, command }) =>
      finding('unfinished', `gate approve ${shortId(id)}   ${command ?? reason}`, { key: id }),
    ),
    ...openObligations(context, session),
    ...halfLanded(context, session),
    ...session.findings.filter((found) => !isKind(found, 'test made to pass') || isChanged(found.path)),
    ...overwritten(context, session, actions),
    ...(strays.length > 0 ? [finding('unattributed', `${listed(strays)} changed, but gate cannot tell by whom`)] : []),
  ];
}

/** What the replay could not read. It is said aloud, so that a new format is never taken for a quiet session. */
export function transcriptFindings({
  replay: { unreadable, unknown, subagents, calls, cursors },
  torn,
  cutShort,
  unreachable,
}: ReplayPass): Finding[] {
  const note = (text: string, key = text): Finding => finding('transcript', text, { key });
  const total = unknown.reduce((sum, entry) => sum + entry.count, 0);
  const types = unknown.map(({ what, count: amount, place }) => `${what} (${amount}, first at ${place})`);
  return [
    ...(unreadable.count > 0
      ? [note(`${count(unreadable.count, 'line')} of the transcript could not be read: ${listed(unreadable.places)}`)]
      : []),
    ...(subagents.length > 0 && calls.subagents === 0 && cursors.length === 1 && !cutShort
      ? [note('the transcripts of its subagents were not found, so their calls are left out')]
      : []),
    ...(unreachable
      ? [note("the host's database could not be read, so this report has only what the hook saw; put the host on PATH")]
      : []),
    ...(torn ? [note(`the transcript's last line is half-written, and was left out: ${torn}`)] : []),
    ...(total > 0
      ? [
          note(
            `${count(total, 'line')} of the transcript that gate does not know: ${listed(types)}`,
            unknown.map(({ what }) => what).join(),
          ),
        ]
      : []),
    ...(cutShort
      ? [note('the transcript is too long to read in one go, so this report is incomplete; `gate report` reads it all')]
      : []),
  ];
}

/** Calls after which gate cannot say what happened. */
export function blindSpots(actions: Action[]): Finding[] {
  return actions.flatMap((action) => {
    const { rule, command, target, event_index, call_id, stopped } = action;
    const [text, key] = [`${command ?? target}  #${event_index}`, call_id];
    if (rule === 'shell.interactive' && mayHaveHappened(action))
      return [finding('interactive shell', `what was typed into \`${command ?? target}\`  #${event_index}`, { key })];
    return stopped && action.outcome === 'partial' && action.severity !== 'info'
      ? [finding('interrupted', `${text}: it may have run`, { key })]
      : [];
  });
}
