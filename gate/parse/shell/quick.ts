import { onlyReads, type Surroundings } from './core/effect.ts';
import { follow } from './core/follow.ts';
import type { Program } from './core/invocation.ts';
import { commonProgram } from './programs/common.ts';

const MAX_LENGTH = 8192;

const rare: Program = (call) => call.reach('anywhere');

/** Whether a command only reads, as far as the commonest programs can tell. Any other counts as one that writes. */
export const plainlyReads = (command: string, surroundings: Surroundings): boolean =>
  command.length <= MAX_LENGTH && onlyReads(follow(command, surroundings, (name) => commonProgram(name) ?? rare));
