import { labeller } from '../flows/learning/label.ts';
import { checkUsers } from '../parse/compiler/users.ts';

/** dist/compiler.cjs: the only bundle that holds ts-morph. */
export const sibling = { checkUsers, labeller };
