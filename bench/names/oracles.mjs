// Each oracle gives the definitions of one language, and the uses of each, from that language's own tools.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Node, Project, ts } from 'ts-morph';
import { pythonOracle } from '../languages/oracles/servers.mjs';

/** A parser knows no types, so the uses of a name that is defined more than once may be another definition's. */
const byParser = (program, script) => (root, files) => {
  const options = { cwd: root, input: files.join('\0'), maxBuffer: 2 ** 30 };
  const output = execFileSync(program, [fileURLToPath(new URL(script, import.meta.url))], options);
  const { tool, definitions, uses } = JSON.parse(output);
  return {
    tool,
    definitions,
    usesOf: ({ name }) => (Object.hasOwn(uses, name) ? uses[name] : []),
    isShared: ({ name }) => definitions.filter((other) => other.name === name).length > 1,
  };
};

async function python(root, files) {
  const { tool, symbols, fields, usersOf, close } = await pythonOracle({ root, files });
  return {
    tool,
    definitions: [...symbols, ...fields].map(({ path, name, position }) => ({
      path,
      position,
      name: name.split('.').at(-1),
      line: position.line + 1,
      column: position.character,
    })),
    usesOf: usersOf,
    close() {
      close();
      rmSync(join(root, 'pyrightconfig.json'));
    },
  };
}

/** Under the repository's shallowest tsconfig. */
function typescript(root, files, paths) {
  const [config] = paths.filter((path) => /(^|\/)tsconfig\.json$/.test(path)).sort((a, b) => a.length - b.length);
  const project = new Project({ tsConfigFilePath: config && join(root, config) });
  const placeOf = (node) => {
    const { line, column } = node.getSourceFile().getLineAndColumnAtPos(node.getStart());
    return { path: relative(root, node.getSourceFile().getFilePath()), line, column: column - 1 };
  };
  const definitions = files.flatMap((path) => {
    const file = project.addSourceFileAtPath(join(root, path));
    const owners = [...file.getClasses(), ...file.getInterfaces(), ...file.getEnums()];
    const others = [...file.getFunctions(), ...file.getVariableDeclarations(), ...file.getTypeAliases()];
    return [...owners, ...owners.flatMap((owner) => owner.getMembers()), ...others]
      .map((declaration) => declaration.getNameNode?.())
      .filter((node) => node && Node.isIdentifier(node))
      .map((node) => ({ ...placeOf(node), name: node.getText(), node }));
  });
  return {
    tool: `TypeScript ${ts.version}`,
    definitions,
    usesOf: ({ node }) => node.findReferencesAsNodes().map(placeOf),
  };
}

export const ORACLES = [
  { sources: /\.(rb|rake|erb)$/, open: byParser('ruby', 'names.rb') },
  { sources: /\.php$/, open: byParser('php', 'names.php') },
  { sources: /\.py$/, open: python },
  { sources: /\.tsx?$/, open: typescript },
];
