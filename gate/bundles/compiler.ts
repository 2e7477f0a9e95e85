// The only bundle that holds ts-morph.
export { labeller } from '../flows/learning/label.ts';
export { checkUsers } from '../parse/compiler/users.ts';
