import { respell } from '../grammar/respell.ts';
import { blank } from '../lexical.ts';

/** The grammar knows one pattern to a case, with no `final` and no dot in a record's name. */
const plainPattern = (found: string): string => found.replace(/\bfinal\b|\b[\w$]+\.(?=[\w$.]{1,200}\()/g, blank);
const lastPattern = (found: string): string =>
  plainPattern(found).replace(/(?<=[^\w$.])[\w$.]+(<[^<>]*>)?(\s+_|\s*\([^()]*\))\s*,/g, blank);

/** Valid Java that the grammar does not know. */
export const mend = respell('java', [
  [/\bimport\s+module\s+[\w.]+\s*;/g],
  // Statements may come before a constructor calls another.
  [/(?<=[;}]\s{0,200})(super|this)(?=\s*\()/g, (word) => `_${word.slice(1)}`],
  [/(@[\w.]+(\([^()]*\))?\s*){1,8}(?=\.\.\.)/g],
  [/\bcase\s[^;{}:]{1,2000}?(?=\bwhen\b|->|:)/g, lastPattern],
  [/\binstanceof\s+(final\s+)?[\w$.]+(<[^()]*>)?\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/g, plainPattern],
  [/(?<=\b0)_(?=[\d_])/g, '0'],
]);
