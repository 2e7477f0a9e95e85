import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));

function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root, stdio: 'inherit' });
  const loader = { entryPoints: ['gate/base/loader/code-cache.ts'], outfile: '.cache/code-cache.cjs' };
  buildSync({ absWorkingDir: root, ...loader, bundle: true, platform: 'node' });
}

/** vitest's global set-up. Tests run the bundles, so however vitest is started, it builds them first. */
export default function setup(project) {
  build();
  project.onTestsRerun(build);
}
