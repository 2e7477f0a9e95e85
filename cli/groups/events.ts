import { check } from '../commands/check.ts';
import { hook } from '../commands/hook.ts';
import { mcp } from '../commands/mcp.ts';

export const heading = 'For the hosts:';
export const commands = [check, hook, mcp];
