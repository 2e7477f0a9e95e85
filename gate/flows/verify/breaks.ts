import { isSource } from '../../base/repo/file-kind.ts';
import { absoluteOf } from '../../base/repo/place.ts';
import { statOf } from '../../base/state/disk.ts';
import { hashOf } from '../../base/state/hash.ts';
import { listed } from '../../base/text/printable.ts';
import { withCompiler } from '../../judge/evidence/deep.ts';
import { gatherEvidence } from '../../judge/evidence/gather.ts';
import { besides } from '../../judge/evidence/leftovers.ts';
import { checksSyntax } from '../../judge/evidence/syntax.ts';
import type { Break } from '../../parse/graph/break.ts';
import { gapsOf } from '../../parse/names/search.ts';
import { familyOf } from '../../parse/names/text-kind.ts';
import type { FileChange } from '../../record/model/candidate.ts';
import type { Context } from '../../record/model/context.ts';
import type { Evidence } from '../../record/model/evidence.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { ChangeSet, FileVersions } from './change-set.ts';

const COMPILER_MS = 600_000;
/** A new file here may be broken on purpose. */
const FIXTURE = /(^|\/)_*(fixtures?|testdata)_*\//;

const isRead = (path: string): boolean => checksSyntax(path) || isSource(path) || familyOf(path) !== null;

const asChange = ({ path, before, after }: FileVersions): FileChange => ({
  file: { path, before: hashOf(before), after: hashOf(after) },
  before,
  after,
});

/** A file that only moves brings no error. */
function syntaxFindings({ files }: Evidence, changes: FileChange[]): Finding[] {
  const old = new Set(changes.map(({ file }) => file.before));
  const moved = new Set(changes.flatMap(({ file }) => (old.has(file.after) ? file.path : [])));
  return files.flatMap(({ path, syntax, operation }) => {
    if (!syntax || (operation === 'create' && (moved.has(path) || FIXTURE.test(path)))) return [];
    return finding('syntax error', `${path}:${syntax.line} does not parse (${syntax.message})`, {
      path,
      line: syntax.line,
    });
  });
}

function useFinding({ path, line, symbol, why, approximate }: Break): Finding {
  const text = `${path}:${line} ${approximate ? 'may no longer fit' : 'no longer fits'} ${symbol}${why ? ` (${why})` : ''}`;
  return approximate
    ? finding('possibly broken use', text, { path, line })
    : finding('broken use', text, { path, line });
}

/** One note for each reason, with all the files that it is given for. */
function gapFindings(gaps: string[]): Finding[] {
  const groups = new Map<string, string[]>();
  for (const gap of new Set(gaps)) {
    const [what = '', ...why] = gap.split(': ');
    groups.set(why.join(': '), [...(groups.get(why.join(': ')) ?? []), what]);
  }
  return [...groups].map(([why, whats]) => finding('breaks not checked', `${listed(whats)}: ${why}`));
}

/** The syntax errors and broken uses that an assessment of the same change would find. */
export function breakFindings(context: Context, changes: ChangeSet, deep: boolean): Finding[] {
  const { project } = context;
  const wanted = changes.files.filter(
    ({ path }) => isRead(path) && !statOf(absoluteOf(project, path))?.isSymbolicLink(),
  );
  if (wanted.length === 0) return [];
  const paths = wanted.map(({ path }) => path);
  const versions = new Map(changes.versions(paths, true).map((file) => [file.path, file]));
  const unread = wanted.flatMap(({ path, change }) =>
    versions.get(path)?.[change === 'deleted' ? 'before' : 'after'] ? [] : path,
  );
  for (const path of unread) versions.delete(path);
  const own = [...versions.values()].map(asChange).filter(({ file }) => file.before !== file.after);
  const { held = [], absent = [] } = changes.apartFromDisk?.() ?? {};
  const standIns = held.filter(({ path }) => isRead(path) && !versions.has(path)).map(asChange);
  const gathered = gatherEvidence(context, { id: '', changes: [...own, ...standIns] }, null);
  const evidence = deep ? withCompiler(project.root, gathered, COMPILER_MS) : gathered;
  const { breaks, leftovers, uncompiled = [] } = evidence;
  const untracked = new Set(absent);
  return [
    ...syntaxFindings(evidence, own),
    ...[...breaks, ...besides(leftovers?.places ?? [], breaks)]
      .filter(({ path }) => !untracked.has(path))
      .map(useFinding),
    ...gapFindings([
      ...unread.map((path) => `${path}: gate does not have its whole text`),
      ...evidence.files.slice(0, own.length).flatMap(({ missing }) => missing),
      ...(leftovers ? gapsOf(leftovers) : []),
      ...uncompiled,
    ]),
  ];
}
