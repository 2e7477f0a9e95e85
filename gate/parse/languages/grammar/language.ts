import { lineAt } from '../../../base/text/line-numbers.ts';
import type { Compared, Language } from '../language.ts';
import type { Outline, OutlineResult } from '../outline.ts';
import { accesses } from './accesses.ts';
import type { GrammarRules } from './dialect.ts';
import { errorKindOf, isReadable, problemOf } from './errors.ts';
import { outlineOf } from './outline.ts';
import { differingPart, parserFor } from './parse.ts';
import { sameNodes } from './tokens.ts';
import { DamagedTree, Unparsed } from './unparsed.ts';

const MAX_LENGTH = 2 ** 20;

/** The one guard round the reading of a tree. */
function attempt<T>(action: () => T, otherwise: (why: string) => T): T {
  try {
    return action();
  } catch (error) {
    if (error instanceof Unparsed) return otherwise(error.message);
    throw error;
  }
}

/** An outline reads its tree on demand. One with errors is read at once, so that any damage shows inside the guard. */
function readThrough(outline: Outline): void {
  outline.imports();
  for (const declaration of outline.declarations.values()) declaration.shape();
}

/** No grammar is loaded until the first text is parsed. */
export function languageFrom(dialect: GrammarRules): Language {
  const parse = parserFor(dialect);
  const withLf = (text: string): string => (dialect.crEndsLine ? text.replace(/\r(?!\n)/g, '\n') : text);

  function read(path: string, text: string): OutlineResult {
    if (text.length > MAX_LENGTH) return { unread: 'is larger than 1 MiB' };
    const parsed = parse(path, text);
    if (!isReadable(parsed)) throw new DamagedTree();
    const outline = outlineOf(dialect, dialect.moduleOf(parsed.root, path));
    if (parsed.errors.length > 0) readThrough(outline);
    return { outline };
  }

  // A grammar can lag its language, so an error of a kind that the file already had is not the change's.
  function compare(path: string, before: string | null, after: string): Compared {
    const now = parse(path, after);
    const old = before === null ? null : parse(path, before);
    const known = new Set(old?.errors.map(errorKindOf));
    const error = old && !isReadable(old) ? undefined : now.errors.find((found) => !known.has(errorKindOf(found)));
    const { start, end, otherEnd } = differingPart(after, before ?? '');
    if (error) return { problem: problemOf(error, after, lineAt(after, start)), cosmetic: false };
    if (old?.errors[0] && !isReadable(now))
      return { cosmetic: false, missing: 'it did not parse before the change either' };
    const fault = now.errors[0] ? undefined : dialect.fault?.(now.root, start, end);
    if (fault && !(old && dialect.fault?.(old.root, start, otherEnd))) return { problem: fault, cosmetic: false };
    // A tree that was mended is not quite of its text.
    const isExact = old && [old, now].every(({ root, text, errors }) => !errors[0] && text.endsWith(root.text));
    return { cosmetic: !!isExact && !fault && sameNodes([old.root], [now.root], dialect.matters) };
  }

  return {
    ...dialect,
    read: (path, text) =>
      attempt(
        () => read(path, withLf(text)),
        (unread) => ({ unread }),
      ),
    compare: (path, before, after) =>
      attempt(
        () => compare(path, before && withLf(before), withLf(after)),
        (why) => ({ cosmetic: false, missing: `it ${why}` }),
      ),
    skim: (text) => dialect.skim(withLf(text)),
    accesses: (text, member) => accesses(dialect.extension, withLf(text), member),
  };
}
