// Builds dist/: the CLI, the hook, and the siblings that the hook loads on need.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, constants } from 'node:zlib';
import { build, transform } from 'esbuild';
import wabt from 'wabt';
import * as zod from 'zod/mini';
import { chunkScripts } from './chunks.mjs';
import { dashboardAssets } from './dashboard.mjs';
import { grammarFiles } from './grammars.mjs';
import { TUI_OPTIONS } from './tui.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const { name, version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const banner = `// ${name} ${version}, MIT. The licences of bundled packages are in THIRD-PARTY.txt.\n`;
const minify = !process.env.GATE_DEBUG_BUILD;
const COMPILER = 'gate/bundles/compiler.ts';
const GRAPH = 'gate/bundles/graph.ts';
/** The modules that the hook's commonest calls load on need. */
const HOOK_COMMON = ['quick', 'guarded', 'write', 'unapproved', 'after'];
const packages = new Set();

const wat = (await wabt()).parseWat('sha256.wat', readFileSync(join(root, 'gate/base/state/sha256.wat'), 'utf8'));
const sha256Wasm = JSON.stringify([...wat.toBinary({}).buffer]);

const sources = ['gate', 'hooks'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).flatMap((file) =>
    file.endsWith('.ts') ? readFileSync(join(root, folder, file), 'utf8') : [],
  ),
);
if (sources.some((text) => /^export let /m.test(text))) throw new Error('A chunk exports values: use no `export let`.');
const ZOD_USE = /(?<![\w$])z\.(?=\w)/g;
const zodUses = new Set(sources.join().match(/(?<=\bz\.)\w+/g));
const zodNames = Object.entries(zod).flatMap(([key, value]) =>
  typeof value === 'function' && zodUses.has(key) ? [key] : [],
);

/**
 * Splits at each `require` of bundled code too: it is disguised as an `import()`, and `chunked` turns it back. zod becomes
 * such a chunk, loaded at its first use, because many modules have a shape and few calls check one.
 */
const lateRequires = {
  name: 'late-requires',
  setup(plugin) {
    plugin.onResolve({ filter: /^used-zod$/ }, ({ path }) => ({ path, namespace: path }));
    plugin.onLoad({ filter: /./, namespace: 'used-zod' }, () => ({
      contents: `export { ${zodNames} } from 'zod/mini';`,
      resolveDir: root,
    }));
    plugin.onLoad({ filter: /\.ts$/ }, async ({ path }) => {
      const text = readFileSync(path, 'utf8').replace(
        /\brequire\(('(?!node:)[^']+')\)(?= as |;)/g,
        'REQUIRED(import($1))',
      );
      if (!text.includes("import * as z from 'zod/mini'")) return { contents: text, loader: 'ts' };
      const { code } = await transform(text, { loader: 'ts' });
      return {
        contents: code
          .replace(/^import \* as z .*/m, "const z = () => REQUIRED(import('used-zod'));")
          .replace(ZOD_USE, 'z().'),
      };
    });
  },
};

async function compile(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: { entry },
    outdir: dist,
    bundle: true,
    platform: 'node',
    target: 'node20',
    mainFields: ['module', 'main'],
    minify,
    legalComments: 'none',
    plugins: options.splitting ? [lateRequires] : [],
    metafile: true,
    write: false,
    logLevel: 'warning',
    ...options,
    define: { SHA256_WASM: JSON.stringify(sha256Wasm), ...options.define },
  });
  for (const path of Object.keys(metafile.inputs)) packages.add(/^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0]);
  if (entry !== COMPILER && Object.keys(metafile.inputs).some((path) => path.includes('ts-morph')))
    throw new Error(`${entry} imports ts-morph, which belongs in compiler.cjs alone. Reach it with loadSibling.`);
  return outputFiles;
}

const bundle = async (entry, options) => (await compile(entry, { format: 'cjs', ...options }))[0].text;

/** A launcher, and a comment that holds the code split at each `import()`. gate/base/loader/chunks.ts runs it, and says why. */
async function chunked(launcher, entry, common = []) {
  const output = await compile(entry, { format: 'esm', splitting: true });
  const scripts = await chunkScripts(output, common, minify);
  const packed = brotliCompressSync(JSON.stringify(scripts), { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } });
  const hash = createHash('sha256').update(packed).digest('hex').slice(0, 16);
  const code = await bundle(launcher, { define: { BUNDLE_HASH: JSON.stringify(hash) } });
  return `${code}// The bundled code ${hash}, as JSON compressed with Brotli: ${packed.toString('base64')}\n`;
}

/**
 * ts-morph is 13 MB of source, and takes longer to bundle than all the rest. So the last bundle is kept while gate's part
 * of it, this script and the lockfile are the same. Its second line holds their hash and the packages in it.
 */
async function compilerBundle() {
  const inputs = ['scripts/build.mjs', 'package-lock.json'].map((file) => join(root, file)).filter(existsSync);
  const hash = createHash('sha256').update(banner + (await bundle(COMPILER, { external: ['ts-morph'] })));
  for (const file of inputs) hash.update(readFileSync(file));
  const stamp = `${banner}// ${hash.digest('hex').slice(0, 16)} `;
  const path = join(dist, 'compiler.cjs');
  const last = existsSync(path) ? readFileSync(path, 'utf8') : '';
  if (last.startsWith(stamp)) {
    for (const folder of last.slice(stamp.length, last.indexOf('\n', stamp.length)).split(' ')) packages.add(folder);
    return last;
  }
  const known = new Set(packages);
  const code = await bundle(COMPILER, { external: ['source-map-support'], logLevel: 'error' });
  return `${stamp}${[...packages].filter((folder) => folder && !known.has(folder)).join(' ')}\n${code}`;
}

function notices() {
  const texts = [...packages]
    .filter(Boolean)
    .sort()
    .map((folder) => {
      const manifest = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
      const file = readdirSync(join(root, folder)).find((entry) => /^licen[cs]e/i.test(entry));
      return `${manifest.name} ${manifest.version} (${manifest.license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
    });
  // ts-morph holds a copy of TypeScript without its licence.
  const apache = readdirSync(join(root, 'node_modules/typescript')).find((entry) => /^licen[cs]e/i.test(entry));
  texts.push(
    `TypeScript, inside @ts-morph/common (Apache-2.0), copyright Microsoft Corporation\n\n${readFileSync(join(root, 'node_modules/typescript', apache), 'utf8')}`,
  );
  return texts.join(`\n${'-'.repeat(80)}\n\n`);
}

const sibling = async (entry) => banner + (await chunked('gate/base/loader/launch-sibling.ts', entry));
const files = {
  'compiler.cjs': await compilerBundle(),
  'cli.cjs': `#!/usr/bin/env node\n${banner}${await bundle('cli/main.ts')}`,
  'mcp.cjs': banner + (await bundle('cli/mcp/bundle.ts')),
  'tui.mjs': banner + (await bundle('cli/tui/bundle.tsx', TUI_OPTIONS)),
  'dashboard.cjs': banner + (await dashboardAssets(compile)),
  'hook.cjs': banner + (await chunked('hooks/launch.ts', 'hooks/main.ts', HOOK_COMMON)),
  'javascript.cjs': await sibling('gate/parse/languages/javascript/language.ts'),
  ...(await grammarFiles(root, packages, sibling)),
};
if (existsSync(join(root, GRAPH))) files['graph.cjs'] = await sibling(GRAPH);
files['THIRD-PARTY.txt'] = notices();

// Each file is replaced in one step, so that a hook which is running from dist/ never finds half of one.
mkdirSync(dist, { recursive: true });
for (const entry of readdirSync(dist))
  if (!(entry in files)) rmSync(join(dist, entry), { recursive: true, force: true });
for (const [file, text] of Object.entries(files)) {
  writeFileSync(join(dist, `${file}.new`), text, { mode: file === 'cli.cjs' ? 0o755 : 0o644 });
  renameSync(join(dist, `${file}.new`), join(dist, file));
}
