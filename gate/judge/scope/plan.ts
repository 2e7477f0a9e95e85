import { isAbsolute, posix } from 'node:path';
import { isProse, isSource, isTest } from '../../base/repo/file-kind.ts';
import { findPattern } from '../../base/repo/patterns.ts';
import { listed } from '../../base/text/printable.ts';
import { type Finding, finding } from '../../record/model/finding.ts';
import type { Config } from '../../record/model/policy.ts';
import { isDerived } from './verify.ts';

/** The words of a plan, among which are its paths, without the punctuation around them. */
const wordsOf = (plan: string): string[] =>
  [
    ...new Set(
      plan.replaceAll('\\', '/').match(/(?:[\p{L}\p{N}_.@$+*/-]|\{[^\s{}]+\}|\[[\w.]+\](?!\()|\([\w-]+\)(?=\/))+/gu),
    ),
  ].map((word) => word.replace(/^(\*\*(?!\/)|\.\/)|((?<!\/)\*\*|\.)+$/g, ''));

/** Makes the test of whether a plan names a file: by any end of its path, by a glob or its folder, or by its name with no extension. */
function namingTest(plan: string): (path: string) => boolean {
  const words = wordsOf(plan);
  const known = new Set(words);
  const globs = words
    .filter((word) => /[*{]/.test(word) && /\w/.test(word) && /[./]/.test(word))
    .map((word) => `**/${word}`);
  const absolute = words.filter(isAbsolute);
  return (path) => {
    const parts = path.split('/');
    const ends = parts.map((_, index) => parts.slice(index).join('/'));
    const stem = posix.parse(path).name;
    // A plain word such as `index` or `app` names no file.
    const isDistinctive = /[a-z][A-Z]|[_-]|^[A-Z]{4}/.test(stem);
    return (
      ends.some((end) => known.has(end) || (end.includes('/') && known.has(`${posix.dirname(end)}/`))) ||
      (isDistinctive && known.has(stem)) ||
      absolute.some((word) => word.endsWith(`/${path}`)) ||
      findPattern(globs, path) !== undefined
    );
  };
}

/**
 * Notes the files that a turn changed and its plan does not name. Tests and prose go with any change, and a plan that names no
 * source file is no scope.
 */
export function beyondPlan(plan: string, changed: string[], config: Config): Finding[] {
  if (!wordsOf(plan).some(isSource)) return [];
  const isNamed = namingTest(plan);
  const beyond = changed.filter(
    (path) => !(isAbsolute(path) || isTest(path) || isProse(path) || isDerived(config, path) || isNamed(path)),
  );
  return beyond.length > 0 ? [finding('beyond the plan', `the plan does not name ${listed(beyond.sort(), 5)}`)] : [];
}
