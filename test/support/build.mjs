import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

function build() {
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root, stdio: 'inherit' });
}

/** vitest's global set-up. Tests run the bundles, so however vitest is started, it builds them first. */
export default function setup(project) {
  build();
  project.onTestsRerun(build);
}
