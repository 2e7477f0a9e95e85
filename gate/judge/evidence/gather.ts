import { dirname, isAbsolute } from 'node:path';
import { timeLeft } from '../../base/errors/deadline.ts';
import type { Change } from '../../base/repo/change.ts';
import { isComponent, isProse, isScript, isSource, isTest } from '../../base/repo/file-kind.ts';
import { placeOf } from '../../base/repo/place.ts';
import { findCheckout } from '../../base/repo/project.ts';
import { hasParsers, languageOf } from '../../parse/languages/index.ts';
import type { Candidate, FileChange } from '../../record/model/candidate.ts';
import { churn } from '../../record/model/churn.ts';
import type { Context } from '../../record/model/context.ts';
import type { ChangeKind, Evidence, FileEvidence, Impact } from '../../record/model/evidence.ts';
import { pathFacts, targetOf } from '../../record/policy/path-rules.ts';
import type { Session } from '../../record/session/session.ts';
import { placeholders } from '../review/kinds/placeholders.ts';
import { textsOf } from '../review/read/changed-text.ts';
import { outOfScope } from '../scope/verify.ts';
import { differsInCommentsOnly } from './cosmetic.ts';
import { isHalfWrap } from './half-wrap.ts';
import { impactOf } from './impact.ts';
import { leftoversOf } from './leftovers.ts';
import { weakenedByCandidate } from './session-tests.ts';
import { compareSyntax } from './syntax.ts';
import { bearsOnTests } from './weakened.ts';

function kindOf({ file, after }: FileChange, cosmetic: boolean): ChangeKind {
  if (file.mode === undefined && (cosmetic || (isProse(file.path) && after !== null))) return 'cosmetic';
  return isTest(file.path) ? 'test-only' : 'unknown';
}

function whyNotIndexed(path: string, predicted: boolean, inWorktree: boolean): string {
  if (!predicted) return 'its bytes are not known';
  if (!inWorktree) return 'it is not in this worktree';
  return languageOf(path) ? 'the parser is not installed beside the hook' : 'gate does not index its language';
}

/** All that one file shows by itself. `indexed` and `searched` say whether the graph and a search for its names can tell more. */
function examine(
  context: Context,
  change: FileChange,
  outside: Set<string>,
): { file: FileEvidence; indexed: boolean; searched: boolean } {
  timeLeft();
  const { file, before, after } = change;
  const place = placeOf(context, file.path);
  const predicted = file.binding !== 'input';
  const syntax = predicted ? compareSyntax(file.path, before, after) : { cosmetic: false };
  const cosmetic = syntax.cosmetic || (predicted && differsInCommentsOnly(file.path, before, after));
  const other = place.zone === 'checkout' ? findCheckout(dirname(place.absolute)) : null;
  // A file that is given unchanged stands in for what the disk holds.
  const standsIn = file.before === file.after && file.mode === undefined;
  const searched = predicted && (!cosmetic || standsIn) && place.zone === 'project';
  const indexed =
    searched &&
    !isProse(file.path) &&
    (isScript(file.path) || isComponent(file.path) || !!languageOf(file.path)?.load());
  const missing = [
    predicted ? '' : `bytes of ${file.path}: they cannot be predicted, so the call is bound by its input`,
    syntax.missing ? `syntax of ${file.path}: ${syntax.missing}` : '',
    isSource(file.path) && before && !cosmetic && !indexed
      ? `dependents of ${file.path}: ${whyNotIndexed(file.path, predicted, place.zone === 'project')}`
      : '',
  ];
  return {
    indexed,
    searched,
    file: {
      ...pathFacts(context, targetOf(change), place),
      operation: file.before === null ? 'create' : file.after === null ? 'delete' : 'modify',
      kind: kindOf(change, cosmetic),
      ...churn(before, after),
      outOfScope: place.zone === 'project' && outside.has(file.path),
      checkout: other ? { root: other.root, here: place.relative } : undefined,
      syntax: syntax.problem,
      halfWrapped: syntax.problem && isHalfWrap(file.path, before, after),
      missing: missing.filter(Boolean),
    },
  };
}

function withImpact(file: FileEvidence, impact: Impact | undefined): FileEvidence {
  if (!impact) {
    const missing =
      file.operation === 'create' ? [] : [`dependents of ${file.path}: the parser is not installed beside the hook`];
    return { ...file, missing: [...file.missing, ...missing] };
  }
  // The graph sees only the script of a component, and not its template.
  const kind =
    file.kind === 'unknown' && (!isComponent(file.path) || impact.kind === 'contract') ? impact.kind : file.kind;
  return { ...file, kind, impact, missing: [...file.missing, ...impact.missing] };
}

/** The files that a session has seen change in this worktree, which the index may be behind on. */
export const touchedIn = (session: Session | null, root: string): string[] =>
  [...(session?.changes ?? []), ...(session?.unattributed ?? [])]
    .filter((file) => file.root === root && !isAbsolute(file.path))
    .map(({ path }) => path);

/** Measures a candidate as a whole. The files that the session has already changed bring their tests in scope. */
export function gatherEvidence(context: Context, candidate: Candidate, session: Session | null): Evidence {
  const { project, policy } = context;
  const changes = candidate.changes.map(({ file, before, after }): Change => ({ path: file.path, before, after }));
  const paths = [...(session?.changes ?? []), ...changes].map(({ path }) => path);
  const outside = new Set(outOfScope(policy.bounds, policy.config, paths));
  const examined = candidate.changes.map((change) => examine(context, change, outside));
  const sources = changes.filter((_, index) => examined[index]?.indexed);
  const impacts =
    sources.length > 0 && hasParsers() ? impactOf(project, sources, touchedIn(session, project.root)) : [];
  const byPath = new Map(impacts.map((impact) => [impact.path, impact]));
  const known = changes.filter((_, index) => candidate.changes[index]?.file.binding !== 'input');
  return {
    files: examined.map(({ file, indexed }) => (indexed ? withImpact(file, byPath.get(file.path)) : file)),
    sources,
    breaks: [
      ...new Map(
        impacts.flatMap(({ breaks }) => breaks).map((found) => [`${found.path}:${found.line}:${found.symbol}`, found]),
      ).values(),
    ],
    leftovers: leftoversOf(
      project,
      changes.filter((_, index) => examined[index]?.searched),
      impacts,
    ),
    affectedTests: [...new Set(impacts.flatMap(({ tests }) => tests))],
    publicBreaks: [...new Set(impacts.flatMap(({ publicBreaks }) => publicBreaks))],
    complexityDelta: impacts.reduce((sum, { complexityDelta }) => sum + complexityDelta, 0),
    weakened: known.some(({ path }) => bearsOnTests(path)) ? weakenedByCandidate(project, session, known) : [],
    leftOut: placeholders(textsOf(known))[0],
  };
}
