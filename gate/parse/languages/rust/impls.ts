import type { Files } from '../language.ts';
import { codeOnly } from '../lexical.ts';
import { packageAt } from './crates.ts';
import { sourcesIn } from './keys.ts';

/** The name of the type that an `impl` is for, from what stands between that word and its brace. */
function typeIn(heading: string): string | undefined {
  let plain = heading.replaceAll('->', '');
  while (/<[^<>]*>/.test(plain)) plain = plain.replace(/<[^<>]*>/g, '');
  return /(\w+)\s*(\bwhere\b[\s\S]*)?$/.exec(plain)?.[1];
}

function blockAt(code: string, start: number): string {
  let [depth, end] = [1, start];
  for (; depth > 0 && end < code.length; end++) depth += code[end] === '{' ? 1 : code[end] === '}' ? -1 : 0;
  return code.slice(start, end);
}

/** An `impl` block may lie in any file of the crate. They are searched as text, since parsing them all would take seconds. */
export function supplies(type: string, member: string, path: string, files: Files): boolean {
  const declares = new RegExp(`\\b(fn|const|type)\\s+(r#)?${member.replace(/\W/g, '\\$&')}\\b`);
  return sourcesIn(files, packageAt(files.layout(), path).folder).some((other) => {
    const text = other === path ? '' : (files.read(other) ?? '');
    const code = declares.test(text) ? codeOnly(other, text) : '';
    return [...code.matchAll(/\bimpl\b([^{;]{1,1000})\{/g)].some(
      ({ 0: found, 1: heading = '', index }) =>
        typeIn(heading) === type && declares.test(blockAt(code, index + found.length)),
    );
  });
}
