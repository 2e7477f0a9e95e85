import { isTest } from '../../../base/repo/file-kind.ts';
import { lineAt } from '../../../base/text/line-numbers.ts';
import { findTokens } from '../../../base/text/tokens.ts';
import { type Reviewer, remark } from './remark.ts';

/** Anyone can make these up, and tests do. A token in an issuer's format counts there too. */
const HOMEMADE = ['password in a URL', 'private key'];

/** A credential that looks live, and that none of the files held before. Only its kind is told. */
export const writtenTokens: Reviewer = (files) =>
  files.flatMap(({ path, after }) => {
    const text = after ?? '';
    return findTokens(text)
      .filter(({ kind }) => !(isTest(path) && HOMEMADE.includes(kind)))
      .filter(({ index, length }) => !files.some(({ before }) => before?.includes(text.slice(index, index + length))))
      .map(({ kind, index }) =>
        remark('secret in source', path, lineAt(text, index), `what looks like a live ${kind} is written here`),
      );
  });
