// Oracles that are language servers, asked for each file's symbols and then for references.
import { execFileSync, spawn } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { installTools } from '../../../scripts/install-tools.mjs';
import { rustProject } from './rust-project.mjs';

const TOOLS = fileURLToPath(new URL('..', import.meta.url));
/** Numbers from the protocol's SymbolKind. rust-analyzer calls an `impl` block an object. */
const KIND = { module: 2, class: 5, method: 6, function: 12, variable: 13, object: 19 };

async function connect(root, [program, ...args], initializationOptions) {
  installTools(TOOLS);
  const rpc = createRequire(join(TOOLS, 'package.json'))('vscode-jsonrpc/node');
  const server = spawn(program, args, { cwd: root, stdio: ['pipe', 'pipe', 'ignore'] });
  const connection = rpc.createMessageConnection(server.stdout, server.stdin);
  connection.onRequest((method, { items } = {}) =>
    method === 'workspace/configuration' ? items.map(() => null) : null,
  );
  const notified = (method, test) =>
    new Promise((done) => connection.onNotification(method, (message) => test(message) && done()));
  connection.listen();
  const uri = pathToFileURL(root).href;
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: uri,
    workspaceFolders: [{ uri, name: 'root' }],
    initializationOptions,
    capabilities: {
      textDocument: { documentSymbol: { hierarchicalDocumentSymbolSupport: true } },
      experimental: { serverStatusNotification: true },
    },
  });
  connection.sendNotification('initialized', {});
  return { connection, notified, close: () => [connection.dispose(), server.kill()] };
}

function flatten(path, { name, kind, selectionRange, children = [] }) {
  if (kind === KIND.module) return [];
  // A method that implements a trait is the trait's, and is sampled there.
  const owner = kind === KIND.object ? /^impl (\w+)(<.*>)?$/.exec(name)?.[1] : name;
  const methods = children.filter((child) => child.kind === KIND.method || child.kind === KIND.function);
  return [
    ...(kind === KIND.object ? [] : [{ path, name, position: selectionRange.start }]),
    ...(owner && kind !== KIND.function ? methods : []).map((method) => ({
      path,
      name: `${owner}.${method.name}`,
      position: method.selectionRange.start,
    })),
  ];
}

async function oracleOf(tool, { connection, close }, { root, files }, languageId) {
  const document = (path) => ({ uri: pathToFileURL(join(root, path)).href });
  const [symbols, fields] = [[], []];
  for (const path of languageId ? files : []) {
    const text = readFileSync(join(root, path), 'utf8');
    connection.sendNotification('textDocument/didOpen', {
      textDocument: { ...document(path), languageId, version: 1, text },
    });
  }
  for (const path of files) {
    const found = await connection.sendRequest('textDocument/documentSymbol', { textDocument: document(path) });
    symbols.push(...(found ?? []).flatMap((symbol) => flatten(path, symbol)));
    for (const { children = [] } of (found ?? []).filter(({ kind }) => kind === KIND.class))
      for (const { kind, name, selectionRange } of children)
        if (kind === KIND.variable) fields.push({ path, name, position: selectionRange.start });
  }
  async function usersOf({ path, position }) {
    const found = await connection.sendRequest('textDocument/references', {
      textDocument: document(path),
      position,
      context: { includeDeclaration: false },
    });
    return (found ?? []).map(({ uri, range }) => ({
      path: relative(root, fileURLToPath(uri)),
      line: range.start.line + 1,
    }));
  }
  return { tool, seen: files, symbols, fields, usersOf, close };
}

export async function pythonOracle(repository) {
  const { root } = repository;
  // A project's own settings often leave its tests out, and they are users too.
  writeFileSync(join(root, 'pyrightconfig.json'), JSON.stringify({ extraPaths: ['src'], typeCheckingMode: 'off' }));
  const program = join(TOOLS, 'node_modules', 'pyright', 'langserver.index.js');
  const server = await connect(root, [process.execPath, program, '--stdio']);
  server.connection.sendNotification('workspace/didChangeConfiguration', { settings: {} });
  const { pyright } = JSON.parse(readFileSync(join(TOOLS, 'package.json'), 'utf8')).dependencies;
  return oracleOf(`pyright ${pyright}`, server, repository, 'python');
}

export async function rustOracle(repository) {
  const tool = execFileSync('rust-analyzer', ['--version'], { encoding: 'utf8' }).split(' ', 2).join(' ');
  const server = await connect(repository.root, ['rust-analyzer'], {
    linkedProjects: [rustProject(repository)],
    checkOnSave: false,
    cachePriming: { enable: false },
    procMacro: { enable: false },
    cargo: { buildScripts: { enable: false } },
  });
  await server.notified('experimental/serverStatus', ({ quiescent }) => quiescent);
  const oracle = await oracleOf(tool, server, repository);
  const seen = [];
  for (const path of repository.files) {
    const textDocument = { uri: pathToFileURL(join(repository.root, path)).href };
    const status = await server.connection.sendRequest('rust-analyzer/analyzerStatus', { textDocument });
    if (!status.includes('Does not belong to any crate')) seen.push(path);
  }
  return { ...oracle, seen };
}
