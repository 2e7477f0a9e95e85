import type { Change } from '../../base/repo/change.ts';
import { compilerBreaks } from '../../parse/compiler/check.ts';
import type { Break } from '../../parse/graph/break.ts';
import { hasGrammar, hasParsers, isTyped, languageOf } from '../../parse/languages/index.ts';
import type { Evidence, FileEvidence } from '../../record/model/evidence.ts';
import { confirmByTypes } from './confirm.ts';

/** Past the direct users, errors are rare, so the compiler is given only so many of the files further out. */
const FURTHER_USERS = 60;

const place = ({ path, line }: Break): string => `${path}:${line}`;
const lastName = ({ symbol }: Break): string => symbol.slice(symbol.lastIndexOf('.') + 1);

/** A file that is compiled only for its uses of its own symbols has other new errors too, which are no broken uses. */
function amongOwn(error: Break, suspected: Break[]): Break[] {
  const here = suspected.filter(({ path }) => path === error.path);
  if (here.length === 0 || here.some(({ own }) => !own)) return [error];
  const cause = here.find(({ line }) => line === error.line) ?? here.find((own) => lastName(own) === lastName(error));
  return cause ? [{ ...cause, line: error.line }] : [];
}

/** The compiler's breaks, and the suspected ones in files that it could not judge, which JavaScript files always are. */
export function checkBreaks(
  root: string,
  changes: Change[],
  users: string[],
  suspected: Break[],
  budgetMs: number,
): { breaks: Break[]; proven: string[]; whole: boolean; missing?: string } {
  const { unchecked, missing, ...compiled } = compilerBreaks(root, changes, users.filter(isTyped), budgetMs);
  const breaks = compiled.breaks.flatMap((error) => amongOwn(error, suspected));
  const reasons = new Map(suspected.map((found) => [place(found), found]));
  const confirmed = new Set(breaks.map(place));
  const others = suspected.filter(({ path }) => hasGrammar(path));
  const scripts = suspected.filter(({ path }) => !hasGrammar(path));
  const followed =
    others.some(({ approximate }) => approximate) && hasParsers() && confirmByTypes(root, changes, others, budgetMs);
  const unjudged = [...scripts, ...(followed || others)].filter(
    (found) =>
      (!isTyped(found.path) || found.unimported || unchecked.includes(found.path)) && !confirmed.has(place(found)),
  );
  return {
    breaks: [
      ...breaks.map((found) => ({ ...reasons.get(place(found)), ...found, approximate: undefined })),
      ...unjudged,
    ],
    proven: breaks.flatMap(({ path, own }) => (own ? [] : path)),
    whole: unchecked.length === 0 && users.every(isTyped),
    missing,
  };
}

/** `--deep`: the compiler's verdict on the users of the changed symbols replaces what the syntax suggested. */
export function withCompiler(root: string, evidence: Evidence, budgetMs: number): Evidence {
  const impacts = evidence.files.flatMap(({ impact }) => impact ?? []);
  const gone = new Set(evidence.sources.filter(({ after }) => after === null).map(({ path }) => path));
  const near = impacts.flatMap(({ users, fanIn }) => users.slice(0, fanIn + FURTHER_USERS));
  const mentioning = (evidence.leftovers?.places ?? []).map(({ path }) => path).filter(isTyped);
  const users = [...new Set([...evidence.breaks.map(({ path }) => path), ...near, ...mentioning])].filter(
    (path) => !gone.has(path),
  );
  const { breaks, proven, whole, missing } = checkBreaks(
    root,
    evidence.sources,
    users.filter((path) => !hasGrammar(path)),
    evidence.breaks,
    budgetMs,
  );
  const broken = new Set(breaks.filter(({ approximate, own }) => !approximate && !own).map(({ path }) => path));
  const first = evidence.files.find(({ path, impact }) => impact && !hasGrammar(path));
  const files = evidence.files.map((file): FileEvidence => {
    if (!file.impact) return file;
    const exposed = file.impact.users.filter((path) => broken.has(path)).length;
    if (hasGrammar(file.path))
      return exposed > 0 ? { ...file, impact: { ...file.impact, fit: 'broken', exposed } } : file;
    const cleared = exposed === 0 && whole && file.missing.length === 0;
    // A break that only the graph saw is no verdict, or the graph would be learning from itself.
    const verdict = file.impact.users.some((path) => proven.includes(path)) ? 'broken' : cleared ? 'whole' : undefined;
    return {
      ...file,
      impact: exposed > 0 ? { ...file.impact, fit: 'broken', exposed } : file.impact,
      compiler: verdict && { verdict, fit: file.impact.fit, exposed: file.impact.exposed },
      missing: missing && file === first ? [...file.missing, missing] : file.missing,
    };
  });
  const uncompiled = impacts.flatMap(({ path }) =>
    hasGrammar(path)
      ? `compiler check of ${path}: gate has none for ${languageOf(path)?.title}, so its users were judged by their syntax and declared types`
      : [],
  );
  return { ...evidence, files, breaks, uncompiled };
}
