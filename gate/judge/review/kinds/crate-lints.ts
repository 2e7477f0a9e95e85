import { listed } from '../../../base/text/printable.ts';
import { codeOnly } from '../../../parse/languages/lexical.ts';
import { type Reviewer, remark } from './remark.ts';

const deniedIn = (text: string | null): string[] =>
  [...codeOnly('lib.rs', text ?? '').matchAll(/^#!\[(?:deny|forbid)\(([^)]*)\)/gm)].flatMap(
    ([, lints = '']) => lints.match(/[\w:]+/g) ?? [],
  );

/** Rust sets its lints in the source too. One that a crate denied, and that nothing in the change denies now, is loosened. */
export const loosenedCrates: Reviewer = (files) =>
  files.flatMap(({ path, before, after }) => {
    if (!path.endsWith('.rs') || after === null || !before?.includes('#![')) return [];
    const isKept = (lint: string): boolean =>
      files.some((file) =>
        file.path.endsWith('Cargo.toml')
          ? file.after?.includes(lint.replace(/.*:/, ''))
          : file.path.endsWith('.rs') && deniedIn(file.after).includes(lint),
      );
    const gone = deniedIn(before).filter((lint) => !isKept(lint));
    return gone.length > 0 ? [remark('check loosened', path, undefined, `no longer denies ${listed(gone)}`)] : [];
  });
