import { readdirSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { PROJECT } from '../measure.mjs';

/** What the suite calls, by the file that exports it. */
const EXPORTS = {
  'gate/record/model/candidate.ts': 'makeCandidate',
  'gate/judge/decision/assess.ts': 'assess',
  'gate/judge/decision/decide.ts': 'decide',
  'gate/judge/decision/risk.ts': 'scoreInput',
  'gate/judge/evidence/deep.ts': 'withCompiler',
  'gate/judge/evidence/syntax.ts': 'compareSyntax',
  'gate/parse/graph/build.ts': 'buildIndex',
  'gate/parse/graph/dependents.ts': 'dependentsOf',
  'gate/flows/learning/history.ts': 'pastChanges',
  'gate/flows/learning/scratch.ts': 'fileCandidate, versionsOf, withScratch',
  'gate/base/repo/file-kind.ts': 'isProse, isScript, isTest',
  'gate/base/repo/git/objects.ts': 'readObjects',
  'gate/base/repo/project.ts': 'openProject',
  'gate/base/loader/bundles.ts': 'loadBundle',
  'gate/base/state/seal.ts': 'seal',
  'hooks/context.ts': 'openContext',
  'math/calibration.ts': 'ranking',
  'math/score.ts': 'score',
};

/** gate's own functions in this process, beside the built bundles, since a process for each change would take too long. */
export function loadGate(folder, wanted = EXPORTS) {
  const dist = join(PROJECT, 'dist');
  for (const name of readdirSync(dist))
    if (/\.(cjs|wasm)$/.test(name)) symlinkSync(join(dist, name), join(folder, name));
  const outfile = join(folder, 'source.cjs');
  const contents = Object.entries(wanted).map(([file, names]) => `export { ${names} } from './${file}';`);
  buildSync({
    stdin: { contents: contents.join('\n'), resolveDir: PROJECT },
    outfile,
    bundle: true,
    platform: 'node',
    mainFields: ['module', 'main'],
    logLevel: 'error',
  });
  return createRequire(outfile)(outfile);
}
