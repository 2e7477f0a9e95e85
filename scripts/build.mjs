// Builds dist/ with esbuild. docs/architecture.md says what each file is.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { dashboardAssets } from './dashboard.mjs';
import { licences } from './licences.mjs';
import { TUI_OPTIONS } from './tui.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const banner = `// ${name} ${version}, MIT. The licences of bundled packages are in THIRD-PARTY.txt.\n`;
const COMPILER = 'gate/bundles/compiler.ts';
/** The folders of the packages that go into the build. */
const packages = new Set();

const sources = ['gate', 'math']
  .flatMap((top) => readdirSync(join(root, top), { recursive: true }).map((path) => join(top, path)))
  .filter((path) => path.endsWith('.ts'));
const sourceHash = createHash('sha256');
for (const path of ['package.json', ...sources.sort()]) sourceHash.update(readFileSync(join(root, path)));
const SOURCE_HASH = JSON.stringify(sourceHash.digest('hex').slice(0, 16));

/** esbuild escapes such characters in strings, and leaves them in regular expressions and comments. */
const ascii = (text) =>
  text.replace(/[\u0080-\uffff]/g, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function bundle(entry, options = {}) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    outdir: dist,
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    mainFields: ['module', 'main'],
    legalComments: 'none',
    metafile: true,
    write: false,
    logLevel: 'warning',
    ...options,
    define: { SOURCE_HASH, HOOK_CODE: '"hook-code.cjs"', ...options.define },
  });
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
  );
  if (entry !== COMPILER && folders.includes('node_modules/ts-morph'))
    throw new Error(`${entry} imports ts-morph, which belongs in compiler.cjs alone. Reach it with loadBundle.`);
  for (const folder of folders) packages.add(folder);
  return outputFiles[0].text;
}

const script = async (entry, options) => banner + ascii(await bundle(entry, options));

/**
 * ts-morph is 13 MB of source, and takes longer to bundle than all the rest. So the last bundle is kept while gate's part
 * of it, this script and the lockfile are the same. Its second line holds their hash and the packages in it.
 */
async function compilerBundle() {
  const inputs = ['scripts/build.mjs', 'package-lock.json'].map((file) => join(root, file)).filter(existsSync);
  const hash = createHash('sha256').update(await script(COMPILER, { external: ['ts-morph'] }));
  for (const file of inputs) hash.update(readFileSync(file));
  const stamp = `${banner}// ${hash.digest('hex').slice(0, 16)} `;
  const path = join(dist, 'compiler.cjs');
  const last = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (last.startsWith(stamp)) {
    for (const folder of last.slice(stamp.length, last.indexOf('\n', stamp.length)).split(' ')) packages.add(folder);
    return last;
  }
  const known = new Set(packages);
  const code = await bundle(COMPILER, { external: ['source-map-support'], logLevel: 'error', minify: true });
  return `${stamp}${[...packages].filter((folder) => !known.has(folder)).join(' ')}\n${ascii(code)}`;
}

function wasm(name) {
  packages.add(`node_modules/${name}`);
  return readFileSync(join(root, 'node_modules', name, `${name}.wasm`));
}

// The launcher and the CLI must start under a Node that is too old for the rest, to say so.
const ANY_NODE = { target: 'node12', supported: { 'dynamic-import': true } };
const launcher = await bundle('hooks/launcher.ts', { ...ANY_NODE, define: { HOOK_CODE: '""' } });
const hookHead = `'use strict';\nif (!module.cached) return (() => {\n${launcher}})();`;
// Node 18 loads the CLI, which then names it. An older one would fail while it loads.
const cliHead = `'use strict';
if (parseInt(process.versions.node) < 18) {
  console.error('gate: ' + process.execPath + ' is Node ' + process.versions.node + ', and gate needs Node 20 or later.');
  process.exit(2);
}`;

// What runs on every tool call is left readable. The rest is mostly libraries, and is minified.
const minify = true;
const files = {
  'compiler.cjs': await compilerBundle(),
  'hook.cjs': await script('hooks/main.ts', { banner: { js: hookHead } }),
  'launcher.cjs': ascii(await bundle('hooks/launcher.ts', ANY_NODE)),
  'cli.cjs': `#!/usr/bin/env node\n${await script('cli/launcher.ts', { ...ANY_NODE, banner: { js: cliHead } })}`,
  'cli-code.cjs': await script('cli/main.ts', { minify, ...ANY_NODE }),
  'quick.cjs': await script('hooks/quick.ts'),
  'engine.cjs': await script('hooks/engine-main.ts'),
  'sentinel.cjs': await script('install/restore-hooks.ts'),
  'mcp.cjs': await script('cli/mcp/bundle.ts', { minify }),
  'tui.mjs': await script('cli/tui/bundle.tsx', { minify, ...TUI_OPTIONS }),
  'dashboard.cjs': banner + (await dashboardAssets((entry, options) => bundle(entry, { minify, ...options }))),
  'tree-sitter.wasm': wasm('web-tree-sitter'),
};
for (const file of readdirSync(join(root, 'gate/bundles'))) {
  const stem = basename(file, '.ts');
  files[`${stem}.cjs`] ??= await script(`gate/bundles/${file}`);
  const grammar = `tree-sitter-${stem}`;
  if (existsSync(join(root, 'node_modules', grammar))) files[`${grammar}.wasm`] = wasm(grammar);
}
files['THIRD-PARTY.txt'] = licences(root, packages);

// Each file is replaced in one step, so that a hook which is running from dist/ never finds half of one.
mkdirSync(dist, { recursive: true });
for (const entry of readdirSync(dist))
  if (!(entry.replace(/\.cache$/, '') in files)) rmSync(join(dist, entry), { recursive: true, force: true });
for (const [file, text] of Object.entries(files)) {
  writeFileSync(join(dist, `${file}.new`), text, { mode: file === 'cli.cjs' ? 0o755 : 0o644 });
  renameSync(join(dist, `${file}.new`), join(dist, file));
}
