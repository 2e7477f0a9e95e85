import { resolve } from 'node:path';
import { Fault, InputError } from '../../gate/base/errors/errors.ts';
import { realPath } from '../../gate/base/repo/paths.ts';
import { shortId } from '../../gate/base/text/printable.ts';
import { presetAdapter } from '../../gate/flows/bounds/adapter.ts';
import { deriveBounds } from '../../gate/flows/bounds/derive.ts';
import { explore } from '../../gate/flows/explore/explore.ts';
import { recordOutcome } from '../../gate/flows/learning/record.ts';
import { submit } from '../../gate/flows/obligations/submit.ts';
import { submitDeep } from '../../gate/flows/obligations/submit-deep.ts';
import { unpainted } from '../../gate/flows/report/paint.ts';
import { renderReport } from '../../gate/flows/report/render.ts';
import type { ChangeSet } from '../../gate/flows/verify/change-set.ts';
import { readExecutorReport } from '../../gate/flows/verify/executor-report.ts';
import { changesFromCandidate } from '../../gate/flows/verify/from-candidate.ts';
import { changesFromDiff } from '../../gate/flows/verify/from-diff.ts';
import { changesFromGit } from '../../gate/flows/verify/from-git.ts';
import { verifyChange } from '../../gate/flows/verify/verify-change.ts';
import { isForPerson, isPlainProceed } from '../../gate/judge/decision/decide.ts';
import { wayOut } from '../../gate/judge/decision/messages.ts';
import { boundsNote } from '../../gate/judge/scope/describe.ts';
import { candidateIds, expandId, loadCandidate } from '../../gate/record/approvals/candidate-store.ts';
import {
  readSubmission,
  requireFresh,
  requireInside,
  type Submission,
} from '../../gate/record/approvals/submission.ts';
import { filesOf } from '../../gate/record/model/candidate.ts';
import type { Context } from '../../gate/record/model/context.ts';
import { changeScope } from '../../gate/record/policy/task-scope.ts';
import { ALL_HOSTS } from '../../hooks/hosts.ts';
import { applyWatched, describeApplied } from '../actions/apply.ts';
import { dependentsAt, describeDependents } from '../actions/dependents.ts';
import { describeExploration } from '../actions/explore.ts';
import { reportOn } from '../actions/report.ts';
import { boundsInForce } from '../actions/scope.ts';
import { describeVerification } from '../actions/verify.ts';
import { describeAssessment } from '../common/assessment.ts';
import { requireReadablePolicy } from '../common/context.ts';
import type { Arguments, Result, ToolName } from './tools.ts';

export interface Request {
  /** Its caller is the agent's session, if the hook saw the call. */
  context: Context;
  /** What the host sent along with the arguments. */
  meta: Record<string, unknown>;
}

const stored = ({ project: { state } }: Context, prefix: string) =>
  loadCandidate(state, expandId(prefix, candidateIds(state)));

function readOnly({ project, ...rest }: Context): Context {
  return { ...rest, project: { ...project, state: { ...project.state, dry: true } } };
}

function requireWritable({ project: { state } }: Context): void {
  if (state.dry) throw new Fault(`${state.dir} cannot be written`, 'Start `gate mcp` outside any sandbox.');
}

function submissionOf(context: Context, { diff, files, id, risks = [] }: Arguments<'assess'>): Submission {
  const { project } = context;
  const given = Object.entries({ diff, files, id }).flatMap(([name, value]) => (value === undefined ? [] : name));
  if (given.length !== 1)
    throw new InputError(
      given.length === 0 ? 'there is no change to assess' : `"${given.join('" and "')}" cannot go together`,
      'Give one of "diff", "files" and "id".',
    );
  if (id === undefined) {
    const read = readSubmission(context, Buffer.from(diff ?? JSON.stringify({ files })), `"${given}"`, project.root);
    return { candidate: read.candidate, risks: [...read.risks, ...risks] };
  }
  const candidate = stored(context, id);
  requireFresh(project, candidate.id, filesOf(candidate));
  return { candidate, risks };
}

function changesOf(context: Context, { diff, id, base, staged }: Arguments<'verify'>): ChangeSet | Promise<ChangeSet> {
  const fromGit = base !== undefined || staged === true;
  if ([diff !== undefined, id !== undefined, fromGit].filter(Boolean).length > 1)
    throw new InputError('there is more than one change', 'Give "diff", or "id", or "base" and "staged".');
  if (id !== undefined) return changesFromCandidate(context, id);
  if (diff !== undefined) return changesFromDiff(context.project, Buffer.from(diff), '"diff"');
  return changesFromGit(context.project, { base, staged });
}

async function derivedBounds({ project, hosts }: Context, from: string, path?: string): Promise<object> {
  const absolute = path === undefined ? undefined : realPath(resolve(project.root, path));
  if (path && absolute && absolute !== project.root) requireInside(project, path, absolute);
  const warnings: string[] = [];
  const adapter = presetAdapter(from, hosts.instructionFiles);
  const bounds = await deriveBounds({ project, hosts }, adapter, absolute, (warning) => warnings.push(warning));
  return { ...bounds, in_force: false, warnings };
}

export const HANDLERS: { [Name in ToolName]: (request: Request, args: Arguments<Name>) => Result | Promise<Result> } = {
  explore({ context: { project } }, { query, budget }) {
    const data = explore(project, query, project.root, budget);
    return { data, lines: describeExploration(data) };
  },

  dependents({ context: { project } }, { path, symbol }) {
    const data = dependentsAt(project, project.root, symbol ? `${path}#${symbol}` : path);
    return { data, lines: describeDependents(data) };
  },

  assess({ context }, args) {
    requireReadablePolicy(context);
    requireWritable(context);
    const submission = submissionOf(context, args);
    const assessment = args.deep ? submitDeep(context, submission) : submit(context, submission);
    const id = shortId(assessment.id);
    const next = isPlainProceed(assessment)
      ? `Approved for a day. Call apply with the id ${id}, or make exactly this change.`
      : isForPerson(assessment)
        ? `Only the person can allow it, with \`gate approve ${id}\` or in \`gate tui\`. Tell them, go on with other work, and call apply once it is approved.`
        : wayOut(assessment, id, { again: `call assess with the id ${id}` });
    return { data: { ...assessment, next }, lines: [...describeAssessment(assessment, true).slice(0, -1), next] };
  },

  apply({ context, meta }, { id }) {
    requireReadablePolicy(context);
    const candidate = stored(context, id);
    const paths = filesOf(candidate).map(({ path }) => path);
    for (const { mcp } of ALL_HOSTS) mcp?.sandbox?.requireWritable(context.project, meta, paths);
    // The hook puts the write down to the session when the call ends, as it does for the command.
    const applied = applyWatched({ ...context, caller: null }, candidate);
    return { data: { id: candidate.id, applied }, lines: describeApplied(candidate, applied) };
  },

  async verify(request, args) {
    const context = readOnly(request.context);
    requireReadablePolicy(context);
    const { claims, strict } = args;
    const text = typeof claims === 'string' ? claims : JSON.stringify(claims);
    const report = claims === undefined ? undefined : readExecutorReport(text, '"claims"');
    const { verification, bounds } = verifyChange(context, await changesOf(context, args), { report, strict });
    return {
      data: { ...verification, bounds: bounds?.file ?? null },
      lines: describeVerification(verification, bounds),
    };
  },

  async bounds({ context }, { from, path }) {
    if (path !== undefined && from === undefined)
      throw new InputError('"path" needs "from"', 'Say what kind of document it is.');
    if (from === undefined) requireReadablePolicy(context);
    const data = from === undefined ? boundsInForce(context) : await derivedBounds(context, from, path);
    return { data, lines: [JSON.stringify(data, null, 2)] };
  },

  scope({ context }, { paths: editable = [], forbid: forbidden = [], max_files: maxFiles, max_lines: maxLines }) {
    requireReadablePolicy(context);
    changeScope(context, { cwd: context.project.root, editable, forbidden, maxFiles, maxLines }, 'agent');
    const data = boundsInForce(context);
    return { data, lines: [boundsNote(context.policy.bounds)] };
  },

  report({ context }, { session }) {
    const data = reportOn({ ...readOnly(context), caller: null }, session ?? context.caller?.session ?? 'latest');
    return { data, lines: renderReport(data, unpainted, false) };
  },

  outcome({ context }, args) {
    requireWritable(context);
    const data = recordOutcome(context, { ...args, source: 'agent' });
    return { data, lines: [`Recorded ${shortId(data.id)} as ${data.status}, on the agent's word.`] };
  },
};
