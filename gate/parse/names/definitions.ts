import { posix } from 'node:path';
import { isComponent } from '../../base/repo/file-kind.ts';
import { type BlockKind, readLine } from './defining-lines.ts';
import type { Lexed } from './text-kind.ts';

/** A name that a file defines for other code to use. */
export interface DefinedName {
  name: string;
  path: string;
  /** The type or the object that it is a member of. */
  owner?: string;
  /** No other file can use it. */
  hidden?: boolean;
  /** It is a prototype in C or C++, whose body is elsewhere. */
  bodiless?: boolean;
}

export interface NameDefinition extends DefinedName {
  line: number;
  /** A supertype has it too. */
  overrides?: boolean;
}

interface OpenBlock {
  indent: number;
  kind: BlockKind;
  owner?: string;
  /** Its head is in a list of type parameters, which define nothing for others. */
  inParameters?: boolean;
}

export const MAX_LINE = 300;
/** Lines that stand at the level of a block's head without ending the block. */
const CONTINUES = /^(?:[{)]|(?:public|private|protected)(?: slots)?:?$|where\b|#(?! ?define)|: )/;
/** How a function makes a field: by assigning to it, or in PHP by a constructor's parameter. A Ruby template reads its controller's. */
const FIELD_IN_CODE: Record<string, RegExp> = {
  py: /^self\.(\w+)(?:: [^=]+)? = /,
  rb: /^(@\w+) (?:\|\|)?= /,
  php: /^(?:public|protected|private) [\w ?|\\]*\$(\w+)/,
};

export const fieldMadeBy = (line: string, family: string): string | undefined => FIELD_IN_CODE[family]?.exec(line)?.[1];

/** Frameworks that import components by themselves name each after its file. */
export function componentName(path: string): string | undefined {
  const stem = posix.basename(path).replace(/\..*/, '');
  const name = stem.replace(/(?:^|-)(\w)/g, (_, letter: string) => letter.toUpperCase());
  return isComponent(path) && /^\w+$/.test(name) && name !== 'Index' ? name : undefined;
}

/** What a file defines outside its functions, in any language. Indentation stands in for a parser. */
export function definitionsIn(path: string, family: string, { code, uncommented }: Lexed): NameDefinition[] {
  const component = componentName(path);
  const found: NameDefinition[] = component ? [{ name: component, path, line: 0 }] : [];
  const isModule = family === 'js' && (isComponent(path) || /^(import|export)\b/m.test(code));
  const listedExports = isModule ? (code.match(/^export (?:type )?(?:\{[^{}]*\}|default \w+)/gm)?.join(' ') ?? '') : '';
  const exported = new Set(listedExports.split(/[^\w$]+/));
  const [texts, blocks] = [uncommented.split('\n'), [] as OpenBlock[]];
  const assigned = new Set<string>();
  let previous = '';
  for (const [index, whole] of code.split('\n').entries()) {
    const indent = whole.search(/\S/);
    const bare = indent === -1 ? '' : whole.slice(indent, indent + MAX_LINE).trimEnd();
    if (bare === '' || bare === '"' || CONTINUES.test(bare)) continue;
    const last = blocks.at(-1);
    if (last?.inParameters) {
      last.inParameters = indent > last.indent;
      if (last.inParameters || bare.startsWith('>')) continue;
    }
    while ((blocks.at(-1)?.indent ?? -1) >= indent) blocks.pop();
    const { kind = 'file', owner } = blocks.at(-1) ?? {};
    const line = index + 1;
    // In Ruby, a class is there for all, even when a block defines it.
    if (kind === 'code' && !(family === 'rb' && /^(?:class|module) [A-Z]/.test(bare))) {
      const name = fieldMadeBy(bare, family);
      if (name && owner && assigned.size < assigned.add(`${owner}.${name}`).size)
        found.push({ name, path, owner, line });
      continue;
    }
    // Some names stand in quotes, as a column's does.
    const text = family === 'rb' ? (texts[index] ?? '').slice(indent, indent + MAX_LINE).trimEnd() : bare;
    const read = readLine(text, family, kind);
    const member = read.owner ?? owner;
    for (const name of read.names) {
      // A C# class may go on in another file, and its markup calls private handlers.
      const isPrivate = family !== 'cs' && /^(?:@\w+ )*(?:file)?private /.test(bare);
      const isStatic = family === 'c' && !member && bare.startsWith('static ') && !/\.h\w*$/.test(path);
      const hidden =
        isPrivate || isStatic || (isModule && !member && !bare.startsWith('export ') && !exported.has(name));
      const overrides = /\boverride\b/.test(bare) || /^@override/i.test(previous);
      const bodiless = family === 'c' && /\)[\w\s]*;$/.test(bare);
      // A constructor has the name of its type.
      if (name !== member) found.push({ name, path, line, owner: member, hidden, bodiless, overrides });
    }
    for (const name of read.members ?? []) found.push({ name, path, line, owner: read.names[0] });
    previous = bare;
    const opens = bare.startsWith('<script') ? 'file' : read.opens;
    // The keys of an object that has no name are some library's options.
    const named = opens === 'code' || opens === 'file' ? member : (read.names[0] ?? member);
    const inParameters = bare.endsWith(` ${read.names[0]}<`);
    blocks.push({ indent, kind: opens === 'object' && !read.names[0] ? 'code' : opens, owner: named, inParameters });
  }
  return found;
}
