import { blank, codeOnly } from '../lexical.ts';

/** What to find in the code, and what to put there at the same length. Without that it is blanked. */
type Respelling = [pattern: RegExp, put?: string | ((found: string) => string)];

/** Makes a `Dialect.mend` of a table. Comments and strings are left alone. */
export const respell =
  (extension: string, table: Respelling[]) =>
  (text: string): string => {
    const original = codeOnly(`.${extension}`, text);
    const code = table.reduce(
      (given, [pattern, put = blank]) => given.replace(pattern, typeof put === 'string' ? () => put : put),
      original,
    );
    return code === original
      ? text
      : text.replace(/[\s\S]/g, (own, at) => (code[at] === original[at] ? own : (code[at] ?? own)));
  };
