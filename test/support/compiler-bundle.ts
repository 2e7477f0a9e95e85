import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT } from './repo.ts';

/** The compiler check and the labeller's entry points, bundled into `folder`, beside the built compiler unless `alone`. */
export function loadCheck(folder, alone = false) {
  const outfile = join(folder, 'check.cjs');
  const contents = ['parse/compiler/check', 'flows/learning/history', 'base/loader/bundles'].map(
    (name) => `export * from './gate/${name}.ts';`,
  );
  buildSync({ stdin: { contents: contents.join('\n'), resolveDir: PROJECT }, outfile, bundle: true, platform: 'node' });
  if (!alone) copyFileSync(join(PROJECT, 'dist', 'compiler.cjs'), join(folder, 'compiler.cjs'));
  return createRequire(outfile)(outfile);
}
