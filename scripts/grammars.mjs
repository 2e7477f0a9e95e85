// The part of the build for the languages that are read with tree-sitter.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const NAMES = ['python', 'go', 'rust', 'java'];

/** Each language's sibling and grammar, and the parser that they share. `packages` gets those whose licences must go along. */
export async function grammarFiles(root, packages, sibling) {
  const wasm = (name) => {
    packages.add(`node_modules/${name}`);
    return readFileSync(join(root, 'node_modules', name, `${name}.wasm`));
  };
  const files = { 'tree-sitter.wasm': wasm('web-tree-sitter') };
  for (const name of NAMES) {
    const entry = `gate/parse/languages/${name}/language.ts`;
    if (!existsSync(join(root, entry))) continue;
    files[`tree-sitter-${name}.wasm`] = wasm(`tree-sitter-${name}`);
    files[`${name}.cjs`] = await sibling(entry);
  }
  return files;
}
