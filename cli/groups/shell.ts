import type { Command } from 'commander';
import { explain } from '../commands/explain.ts';

export const heading = 'Shell commands:';
export const commands: ((program: Command) => void)[] = [explain];
