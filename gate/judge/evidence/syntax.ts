import { isJson, isLockfile, isScript, isToml, isYaml } from '../../base/repo/file-kind.ts';
import { decodeText } from '../../base/text/decode.ts';
import { readJson } from '../../base/text/jsonc.ts';
import { compareData } from '../../parse/languages/data/compare.ts';
import { hasGrammar, languageOf, loadJavaScript } from '../../parse/languages/index.ts';
import type { Compared, SyntaxComparison } from '../../parse/languages/language.ts';

const MAX_MIB = 2;
/** YAML's parser is far slower than the others. */
const MAX_YAML_MIB = 0.5;
/** JSON files whose readers accept comments and trailing commas. */
const LOOSE_JSON =
  /\.jsonc$|(^|\/)(\.(vscode|devcontainer|gate|sembl)\/[^/]*|([tj]sconfig[^/]*|\.?devcontainer|\.eslintrc|\.babelrc|deno|turbo|bounds)\.json)$/i;

/** A double cannot tell numbers of this length apart, and the file's reader may. */
const longNumbers = (text: string | null): string | undefined => text?.match(/[\d.]{16,}/g)?.join();

function compareJson(path: string, before: string | null, after: string): SyntaxComparison {
  const loose = LOOSE_JSON.test(path) || (before !== null && readJson(before, false).problem !== undefined);
  const [old, now] = [before === null ? null : readJson(before, loose), readJson(after, loose)];
  const same =
    old !== null &&
    !now.problem &&
    JSON.stringify(old.value) === JSON.stringify(now.value) &&
    longNumbers(before) === longNumbers(after);
  return { before: old?.problem, after: now.problem, same };
}

function compareWhole(path: string, before: string | null, after: string): Compared | undefined {
  const found = (isScript(path) ? loadJavaScript()?.compareScripts : compareJson)?.(path, before, after);
  if (found?.before) return { cosmetic: false, missing: found.after && 'it did not parse before the change either' };
  return found && { problem: found.after, cosmetic: found.same };
}

/** Whether gate has a parser for a file. A lockfile in YAML is large, and is written by a program. */
export const checksSyntax = (path: string): boolean =>
  isScript(path) || isJson(path) || hasGrammar(path) || isToml(path) || (isYaml(path) && !isLockfile(path));

function comparerOf(path: string): typeof compareWhole | undefined {
  if (isScript(path) || isJson(path)) return compareWhole;
  return hasGrammar(path) ? languageOf(path)?.load()?.compare : compareData;
}

/** Parses a file before and after a change, if it is JSON, YAML, TOML or in a language that gate reads. */
export function compareSyntax(path: string, before: Buffer | null, after: Buffer | null): Compared {
  if (after === null || !checksSyntax(path)) return { cosmetic: false };
  const most = isYaml(path) ? MAX_YAML_MIB : MAX_MIB;
  if (Math.max(before?.length ?? 0, after.length) > most * 2 ** 20)
    return { cosmetic: false, missing: `it is larger than ${most} MiB` };
  const compare = comparerOf(path);
  try {
    const found = compare?.(path, before && decodeText(before), decodeText(after));
    return found ?? { cosmetic: false, missing: 'the parser is not installed beside the hook' };
  } catch (error) {
    if (error instanceof RangeError) return { cosmetic: false, missing: 'it is nested too deeply' };
    throw error;
  }
}
