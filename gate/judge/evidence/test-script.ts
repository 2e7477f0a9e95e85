import { lineAt } from '../../base/text/line-numbers.ts';

const SCRIPT = /"test"[ \t]*:[ \t]*"((?:[^"\\\n]|\\.){0,2000})"/;
const NO_OP = /^(?:true|:|exit 0|echo\b[^&|;]*(?:(?:&&|;) ?exit [01])?)?$/;
const SWALLOWS = /(?:\|\||;) ?(?:true|:|exit 0|echo\b[^&|;]*)$/;
const FILTER = /^(?:-t|-g|-k|--f?grep|--test-(?:name|skip)-pattern|--test-only)(?:=|$)/;
const TEST_FILE = /^[\w./-]*[._](?:test|spec)\.\w+$/;

const scriptIn = (text: string): string | undefined => SCRIPT.exec(text)?.[1]?.trim();
const filesIn = (script: string): string[] => script.split(' ').filter((word) => TEST_FILE.test(word));
const filters = (script: string): boolean => script.split(' ').some((word) => FILTER.test(word));

function weakens(was: string, is: string): string | null {
  if (NO_OP.test(was)) return null;
  if (NO_OP.test(is)) return 'no longer runs the tests';
  if (SWALLOWS.test(is) && !SWALLOWS.test(was)) return 'passes even if tests fail';
  const [old, now] = [filesIn(was), filesIn(is)];
  // A file named beside a pattern, or in a further command, is run on top of the rest.
  const picks = old.length === 0 ? now.length > 0 && !/[*&]/.test(is) : now.length > 0 && now.length < old.length;
  return picks || (filters(is) && !filters(was)) ? 'narrows which tests run' : null;
}

/** How a package.json's `test` script came to check less than it did, if it has. */
export function weakerScript(before: string, after: string): { line: number; what: string } | null {
  const [was, is] = [scriptIn(before), scriptIn(after)];
  const how = was === undefined || is === undefined ? null : weakens(was, is);
  return how ? { line: lineAt(after, after.search(SCRIPT)), what: `${how}: "test": "${is}"` } : null;
}
