import { resolve } from 'node:path';
import { entryBytes } from '../../base/repo/disk-entry.ts';
import { isYaml } from '../../base/repo/file-kind.ts';
import type { Project } from '../../base/repo/project.ts';
import { readBlob } from '../../base/state/blobs.ts';
import { listed } from '../../base/text/printable.ts';
import { besides } from '../../judge/evidence/leftovers.ts';
import { weakenedBySession } from '../../judge/evidence/session-tests.ts';
import { compareSyntax } from '../../judge/evidence/syntax.ts';
import type { Break } from '../../parse/graph/break.ts';
import { hasGrammar } from '../../parse/languages/index.ts';
import type { Context } from '../../record/model/context.ts';
import type { Evidence, Weakening } from '../../record/model/evidence.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import { obligeUses } from '../../record/session/obligation-store.ts';
import { type Obligation, type Session, updateSession } from '../../record/session/session.ts';
import { stillBroken } from './broken-uses.ts';
import { noteRemoved, stillMentioned } from './removed-names.ts';

/**
 * Notes what a candidate that is about to land leaves for the agent to mend. An obligation is checked against the disk
 * whenever it is reported, so one whose write never lands, or that is mended, closes by itself.
 */
export function oblige(context: Context, evidence: Evidence): void {
  const { project, caller } = context;
  if (!caller) return;
  noteRemoved(project, caller.session, evidence.leftovers?.names ?? []);
  const broken = evidence.files.filter(({ syntax, operation }) => syntax && operation === 'modify');
  // The edit that mends a file has nothing readable to be compared with, so its uses are checked against the bytes from here.
  const symbols = broken.length > 0 ? [] : [...new Set(evidence.breaks.map(({ symbol }) => symbol))];
  if (evidence.sources.length > 0 && broken.length + symbols.length > 0)
    obligeUses({ ...context, caller }, evidence.sources, symbols);
  if (broken.length === 0) return;
  updateSession({ ...context, caller }, (session) => {
    const fresh = broken.filter(
      ({ path }) => !session.obligations.some((known) => known.root === project.root && known.path === path),
    );
    session.obligations.push(...fresh.map(({ path }): Obligation => ({ kind: 'syntax', root: project.root, path })));
  });
}

function syntaxFindings({ state }: Project, session: Session, strict: boolean): Finding[] {
  return session.obligations.flatMap(({ root, path }) => {
    // What a parser could not read when the session began is not the session's error.
    const start = session.changes.find((change) => change.root === root && change.path === path)?.steps[0]?.before;
    const before = start && (hasGrammar(path) || isYaml(path)) ? readBlob(state, start) : null;
    const { problem } = compareSyntax(path, before, entryBytes(resolve(root, path)));
    if (!problem) return [];
    const text = `${path}:${problem.line} does not parse (${problem.message})`;
    return [finding('still broken', text, { strict, key: path, remedy: 'Fix the syntax.' })];
  });
}

/** One finding for each file and symbol, so that it stays the same finding while its lines move. */
function useFindings(breaks: Break[], strict: boolean): Finding[] {
  const groups = new Map<string, [Break, ...Break[]]>();
  for (const found of breaks) {
    const key = `${found.path}#${found.symbol}${found.approximate ? '?' : ''}`;
    groups.get(key)?.push(found) ?? groups.set(key, [found]);
  }
  return [...groups].map(([key, [{ path, line, symbol, why, approximate }, ...rest]]) => {
    const more =
      rest.length > 0
        ? `; also line ${listed(
            rest.map((other) => String(other.line)),
            6,
          )}`
        : '';
    const text = `${path}:${line} no longer fits ${symbol}${why ? ` (${why})` : ''}${more}`;
    // A match by name that the compiler could not confirm is no reason to send the agent back.
    if (approximate) return finding('may be broken', text, { key, path });
    return finding('still broken', text, { strict, key, remedy: 'Update the use, or restore what it needs.' });
  });
}

export function openObligations({ project, policy }: Context, session: Session): Finding[] {
  const strict = policy.mode === 'strict';
  const { breaks, missing } = stillBroken(project, session);
  const mentioned = stillMentioned(project, session.id);
  const { weakened, retired } = weakenedBySession(project, session);
  const about = (kind: 'tests weakened' | 'test removed', { path, line, what }: Weakening, suffix = ''): Finding =>
    finding(kind, `${path}:${line} ${what}${suffix}`, { key: `${path} ${what}` });
  return [
    ...syntaxFindings(project, session, strict),
    ...useFindings([...breaks, ...besides(mentioned.places, breaks)], strict),
    ...mentioned.stopped.map((text) => finding('uses not checked', text)),
    ...(missing.length > 0 ? [finding('uses not checked', `whether the uses of ${listed(missing)} fit again`)] : []),
    ...weakened.map((found) => about('tests weakened', found)),
    ...retired.map((found) => about('test removed', found, ', together with the code that it tested')),
  ];
}
