import { labeller } from '../learning/label.ts';
import { checkUsers } from './users.ts';

/** dist/compiler.cjs: the only bundle that holds ts-morph. */
export const sibling = { checkUsers, labeller };
