import { lineAt } from '../../../base/text/line-numbers.ts';
import { findTokens } from '../../../base/text/tokens.ts';
import { type Reviewer, remark } from './remark.ts';

/** A credential that looks live, and that none of the files held before. Only its kind is told. */
export const writtenTokens: Reviewer = (files) =>
  files.flatMap(({ path, after }) => {
    const text = after ?? '';
    return findTokens(text)
      .filter(({ index, length }) => !files.some(({ before }) => before?.includes(text.slice(index, index + length))))
      .map(({ kind, index }) =>
        remark('secret in source', path, lineAt(text, index), `what looks like a live ${kind} is written here`),
      );
  });
