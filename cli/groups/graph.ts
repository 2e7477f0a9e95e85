import { dependents } from '../commands/dependents.ts';
import { explore } from '../commands/explore.ts';
import { index } from '../commands/index.ts';

export const heading = 'Symbols and their users:';
export const commands = [index, dependents, explore];
