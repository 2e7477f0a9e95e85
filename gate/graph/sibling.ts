import { LANGUAGES } from '../languages/index.ts';
import { isInstalled } from '../runtime/siblings.ts';

export { setDeadline } from '../deadline.ts';
export { impactOf } from '../evidence/impact.ts';

export const hasParsers = (): boolean => LANGUAGES.some(({ name }) => isInstalled(`${name}.cjs`));

export const confirming = (): typeof import('../evidence/confirm.ts') => require('../evidence/confirm.ts');

/** The shell classifier is large, and only a change at C3 needs it, so it is initialised on need. */
export const testRuns = (): typeof import('../evidence/test-runs.ts') => require('../evidence/test-runs.ts');
