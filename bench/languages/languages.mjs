import { extname } from 'node:path';
import { goOracle, javaOracle } from './oracles/compilers.mjs';
import { pythonOracle, rustOracle } from './oracles/servers.mjs';

/**
 * `opening` finds a public function, split after its `(` and at the start of its body. There the timed edits put a
 * `statement`.
 */
const LANGUAGES = [
  {
    name: 'Python',
    extension: '.py',
    oracle: pythonOracle,
    opening: /^( *def [a-z]\w*\((?:self, )?)((?!self)\w[^()]*\)[^:\n]*:\n( +)(?:"""[\s\S]*?"""\s+)?)/m,
    statement: (n, indent) => `print(${n})\n${indent}`,
  },
  {
    name: 'Go',
    extension: '.go',
    oracle: goOracle,
    opening: /^(func (?:\([^()]*\) )?[A-Z]\w*\()(\w.*\{\n)/m,
    statement: (n) => `println(${n})\n`,
  },
  {
    name: 'Rust',
    extension: '.rs',
    oracle: rustOracle,
    opening: /^( *pub(?:\(crate\))? fn \w+\((?:&(?:mut )?self, )?)((?!self|mut self)\w[^{;]*\{\n)/m,
    statement: (n) => `dbg!(${n});\n`,
  },
  {
    name: 'Java',
    extension: '.java',
    oracle: javaOracle,
    opening: /^( +public [\w <>]+ [a-z]\w*\()(\w[^{;]*\{\r?\n)/m,
    statement: (n) => `System.out.println(${n});\n`,
  },
];

/** The language that most of these files are in, and its files. */
export function mainLanguage(paths) {
  const [best] = LANGUAGES.map((language) => ({
    language,
    files: paths.filter((path) => extname(path) === language.extension),
  })).sort((a, b) => b.files.length - a.files.length);
  if (best.files.length === 0) throw new Error('The repository has no Python, Go, Rust or Java.');
  return best;
}
