import { isInstalled } from '../base/loader/bundles.ts';
import { LANGUAGES } from '../parse/languages/index.ts';

export { setDeadline } from '../base/errors/deadline.ts';
export { impactOf } from '../judge/evidence/impact.ts';

export const hasParsers = (): boolean => LANGUAGES.some(({ name }) => isInstalled(`${name}.cjs`));

export const confirming = (): typeof import('../judge/evidence/confirm.ts') => require('../judge/evidence/confirm.ts');

/** The shell classifier is large, and only a change at C3 needs it, so it is initialised on need. */
export const testRuns = (): typeof import('../judge/evidence/test-runs.ts') =>
  require('../judge/evidence/test-runs.ts');
