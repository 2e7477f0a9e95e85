import { loadBundle } from '../../../base/loader/bundles.ts';
import { isYaml } from '../../../base/repo/file-kind.ts';
import type { Compared, DataProblems } from '../language.ts';
import { tomlProblems } from './toml.ts';

/** A tag of Go, Jinja, ERB or Terraform that starts a line or a value, where it may stand for any amount of structure. */
const STRUCTURAL_TAG =
  /^[ \t]*(?:- +)?(?:\{[{%#]|<%|%\{)|^[ \t]*\$\{(?!\{)[^}\n]*\}[ \t]*\r?$|(?:: | = ) *(?:\{[{%]|<%)|(?<!\$)\{\{-|\{%-? *(?:if|for) /m;
/** A tag inside a value, Maven's `@name@`, or a variable as a whole TOML value. Actions' `${{ }}` is read as YAML first, so it is none. */
const INLINE_TAG =
  /(?<!\$)\{\{.{0,400}?\}\}|<%.{0,400}?%>|\{%.{0,400}?%\}|@[\w.-]{1,100}@|(?<== )\$(?:\{[^}\n]{1,100}\}|\w+)/g;

/** Null when the bundle is not installed. */
export const loadYaml = (): typeof import('./yaml.ts') | null => loadBundle('yaml');

/** The syntax of a YAML or TOML file. No change counts as cosmetic, since comments such as `#cloud-config` are obeyed. */
export function compareData(path: string, before: string | null, after: string): Compared | undefined {
  const problemsOf = isYaml(path) ? loadYaml()?.yamlProblems : tomlProblems;
  if (!problemsOf) return undefined;
  const read = (text: string): DataProblems => {
    const found = problemsOf(text);
    // A number is a value in both formats, and a part of a word too.
    const filled = found.error ? text.replace(INLINE_TAG, '1') : text;
    return filled === text ? found : problemsOf(filled);
  };
  const now = read(after);
  if (!now.error && !now.doubt) return { cosmetic: false };
  if (STRUCTURAL_TAG.test(after)) return { cosmetic: false, missing: 'it is a template' };
  const old = before === null ? {} : read(before);
  if (old.error) return { cosmetic: false, missing: now.error && 'it did not parse before the change either' };
  // A file that had such a thing has a reader that takes it.
  return { cosmetic: false, problem: now.error ?? (old.doubt ? undefined : now.doubt) };
}
