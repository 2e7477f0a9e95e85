import { isAbsolute } from 'node:path';
import { isSource } from '../../base/repo/file-kind.ts';
import { ignoredAmong } from '../../base/repo/git/files.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { count, listed } from '../../base/text/printable.ts';
import { assess } from '../../judge/decision/assess.ts';
import { isForPerson, isPlainProceed } from '../../judge/decision/decide.ts';
import { proceedNotes, scopeNote } from '../../judge/decision/messages.ts';
import { isDerived, outOfScope } from '../../judge/scope/verify.ts';
import type { CommandCall, OpenCall } from '../../record/authorship/open-calls.ts';
import { makeCandidate, type Write } from '../../record/model/candidate.ts';
import type { SessionContext } from '../../record/model/context.ts';
import { finding } from '../../record/model/finding.ts';
import { policyPath } from '../../record/policy/files.ts';
import { pathFacts } from '../../record/policy/path-rules.ts';
import type { OwnStep } from '../../record/session/changes.ts';
import { addFindings, ensureSession } from '../../record/session/session.ts';
import { oblige } from '../obligations/obligations.ts';
import { logAssessment } from '../obligations/submit.ts';

/** A formatter or a code generator can touch thousands of files. Past this many, only the path rules look at them. */
const MAX_ASSESSED_FILES = 200;

function writesOf({ project }: SessionContext, steps: OwnStep[]): Write[] {
  return steps.flatMap((step) => {
    const [before, after] = [step.before, step.after].map((id) =>
      id === null ? null : (readBlob(project.state, id) ?? undefined),
    );
    const absolute = absoluteOf(project, step.path);
    return before === undefined || after === undefined ? [] : [{ absolute, spelled: absolute, before, after }];
  });
}

/** Assesses bytes that have already landed. What would have been held can now only be told, and reported. */
export function assessLanded(context: SessionContext, call: OpenCall, steps: OwnStep[]): string[] {
  const many = steps.length > MAX_ASSESSED_FILES;
  const vital = ({ path }: OwnStep): boolean => {
    const { protection, stage } = pathFacts(context, { path });
    return protection !== undefined || stage === 'C4';
  };
  const candidate = makeCandidate(
    context.project,
    writesOf(context, many ? steps.filter(vital).slice(0, MAX_ASSESSED_FILES) : steps),
  );
  const unseen = many
    ? [
        `gate: that ${call.kind} changed ${steps.length} files, too many to check for broken uses. Run the type check and the tests.`,
      ]
    : [];
  const sources = many ? steps.filter(({ path, before }) => before && isSource(path)).length : 0;
  if (sources > 0) {
    const text = `syntax and users of ${count(sources, 'source file')} that one ${call.kind} changed`;
    addFindings(context, [finding('uses not checked', text, { key: call.id })]);
  }
  if (candidate.changes.length === 0) return unseen;
  const assessed = assess(context, candidate);
  const { assessment, evidence } = assessed;
  logAssessment(context, assessed, call.id);
  oblige(context, evidence);
  const notes = [...unseen, ...proceedNotes(null, evidence)];
  if (isPlainProceed(assessment) || assessment.rule === 'syntax.new-error') return notes;
  // Stop finds code that is still left out by itself, unless the session wrote that code.
  const foundAtStop =
    assessment.rule === 'code.left-out' &&
    ensureSession(context).changes.some(({ path, steps: [first] }) => path === evidence.leftOut?.path && first?.before);
  if (isForPerson(assessment) || (assessment.decision === 'revise_safer' && !foundAtStop)) {
    addFindings(context, [
      finding('not approved', `a ${call.kind} made a change that would have been held: ${assessment.reason}`),
    ]);
  }
  return [
    `gate: ${call.kind === 'command' ? 'as an edit, ' : ''}what that ${call.kind} changed would have been held (${assessment.rule}): ${assessment.reason}.`,
    ...notes,
  ];
}

/** Puts what a command changed through the rules that an edit meets, and returns what the agent is told. */
export function reviewCommand(context: SessionContext, call: CommandCall, steps: OwnStep[]): string[] {
  const { project, policy } = context;
  const isForbidden = ({ path }: OwnStep): boolean => findPattern(policy.bounds?.forbidden ?? [], path) !== undefined;
  const forbidden = steps.filter(isForbidden).map(({ path }) => path);
  const fresh = steps.filter(({ path, passed }) => !passed && !isAbsolute(path) && !isDerived(policy.config, path));
  // Only a file that the command named, or might have destroyed, can be an ignored one.
  const named = fresh.map(({ path }) => path).filter((path) => call.destructive || findPattern(call.targets, path));
  const ignored =
    project.git && (policy.bounds || policy.mode === 'strict' || named.length > 10)
      ? ignoredAmong(project.root, named)
      : new Set<string>();
  const unassessed = fresh.filter(({ path }) => !ignored.has(path));
  if (policy.mode === 'strict') {
    addFindings(
      context,
      unassessed.map(({ path }) => finding('not assessed', `${path} was written by a command, in strict mode`)),
    );
  }
  // A change to the policy has its own check, which keeps it from coming into force.
  const others = unassessed.filter((step) => !isForbidden(step) && !policyPath(step.path));
  const outside = new Set(
    outOfScope(
      policy.bounds,
      policy.config,
      [...ensureSession(context).changes, ...steps].map(({ path }) => path),
    ),
  );
  return [
    ...(forbidden.length > 0
      ? [`gate: that command changed ${listed(forbidden)}, in a forbidden area. Undo that change.`]
      : []),
    ...scopeNote(
      policy.bounds,
      others.map(({ path }) => path).filter((path) => outside.has(path)),
    ),
    ...assessLanded(context, call, others),
  ];
}
