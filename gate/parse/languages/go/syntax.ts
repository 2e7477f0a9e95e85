import { cached } from '../../../base/memo.ts';
import type { Node } from '../grammar/node.ts';
import { respell } from '../grammar/respell.ts';
import { blank } from '../lexical.ts';

const respelled = respell('go', [
  // `new` takes an expression since Go 1.26, and either name may be a variable's.
  [
    /\b(new|make)(?=\((?!\s*\**(\[[^\]]*\](?![\w.*]+\{)|(map|chan|struct|interface|func)\b|<-)))/g,
    (name) => name.toUpperCase(),
  ],
  // The type parameters of a method.
  [/\[(?<=^func \([^()]*\) \w+\[).*?\](?=\()/gm, blank],
]);

/** The grammar wants a line end or a semicolon after the last declaration of a file, and of a group. */
export const mend = (text: string): string =>
  `${respelled(text).replace(/^([ \t]*(?:const|var|type|import) \(.*[^;\s(])\s?\)[ \t]*$/gm, '$1;)')}${text.endsWith('\n') ? '' : '\n'}`;

const cgoFiles = new WeakMap<Node, boolean>();

const usesCgo = (root: Node): boolean => cached(cgoFiles, root, ({ text }) => text.includes('import "C"'));

/** The comments that the toolchain reads: directives, and for cgo the one above `import "C"`. */
export const matters = ({ type, text, parent }: Node): boolean =>
  type === 'comment' &&
  (/^\/\/(go:|export |line | \+build)/.test(text) || (parent !== undefined && !parent.parent && usesCgo(parent)));
