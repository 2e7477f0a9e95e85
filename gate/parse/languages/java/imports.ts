import { lineCounter } from '../../../base/text/line-numbers.ts';
import { codeOnly } from '../lexical.ts';

/** The name of the package that has none. */
export const UNNAMED = '-';

/** An import, split after its package: `a.b.C.d` has the types and members `C` and `d`. */
export interface JavaImport {
  specifier: string;
  names: string[];
  wildcard: boolean;
  line: number;
}

export const isTypeName = (name: string): boolean => /^[_$]*[A-Z]/.test(name);

/** By convention a package's names are in lower case. If all are, the last `least` of them are taken to be no part of it. */
export function splitName(path: string[], least: number): Pick<JavaImport, 'specifier' | 'names'> {
  const found = path.findIndex((name, index) => index > 0 && isTypeName(name));
  const at = Math.min(found === -1 ? path.length : found, path.length - least);
  return { specifier: path.slice(0, at).join('.'), names: path.slice(at) };
}

const STATEMENT = /\b(package|import)\s+(static\s+)?([\w\u0080-\uffff$]+(?:\s*\.\s*[\w\u0080-\uffff$*]+)*)\s*;/g;

/** A file's package and imports. They are read from its text, as they are needed for files that are never parsed. */
export function headerOf(text: string): { own: string; line: number; imports: JavaImport[] } {
  const header = { own: UNNAMED, line: 1, imports: [] as JavaImport[] };
  const last = Math.max(text.lastIndexOf('\nimport '), text.lastIndexOf('\npackage '));
  const end = text.indexOf('{\n', last);
  const code = codeOnly('.java', last === -1 || end === -1 ? text : text.slice(0, end));
  const lineAt = lineCounter(code);
  for (const { 1: keyword, 2: isStatic, 3: name = '', index } of code.matchAll(STATEMENT)) {
    const line = lineAt(index);
    const path = name.split(/\s*\.\s*/);
    const wildcard = path.at(-1) === '*' && !!path.pop();
    if (keyword === 'package') Object.assign(header, { own: path.join('.'), line });
    else header.imports.push({ ...splitName(path, Number(!!isStatic) + Number(!wildcard)), wildcard, line });
  }
  return header;
}

/** A file that cannot be read may use anything in its own package too. */
export function skim(text: string): { specifier: string; line: number }[] {
  const { own, line, imports } = headerOf(text);
  return [{ specifier: own, line }, ...imports.map(({ specifier, line: at }) => ({ specifier, line: at }))];
}
