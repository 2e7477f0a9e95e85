import { isTest } from '../../base/repo/file-kind.ts';

export const isNamedAsTest = (path: string): boolean =>
  /[._-](test|spec)(-d)?\.\w+$|(^|\/)(test_[^/]*|tests\.py)$|(Tests?|IT)\.\w+$/.test(path);

const SUPPORT = /(^|\/)(_[^_/]|(conftest|__init__)\.py|(__)?(mocks?|fixtures?|helpers?|support|utils?|setup)(__)?[/.])/;

/** The folders above the first one of tests are named after the code, and say nothing of a file's role. */
function isNamedAsSupport(path: string): boolean {
  const parts = path.split('/');
  return SUPPORT.test(parts.slice(parts.findIndex((part) => isTest(`${part}/`))).join('/'));
}

/**
 * Helpers and fixtures lie among tests, and are not run by themselves. They are told by their names, or by being among the
 * `suppliers`, whose exports other files use.
 */
export const testsAmong = (paths: string[], suppliers: Set<string>): string[] =>
  paths.filter((path) => isTest(path) && (isNamedAsTest(path) || !(suppliers.has(path) || isNamedAsSupport(path))));
