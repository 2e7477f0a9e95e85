import { claude } from './claude/host.ts';
import { codex } from './codex/host.ts';
import { copilot } from './copilot/host.ts';
import { gemini } from './gemini/host.ts';
import { opencode } from './opencode/host.ts';
import type { Host } from './protocol/host.ts';

/** Every host, by its name. Messages list them in this order. */
export const HOSTS = { claude, codex, copilot, gemini, opencode };

export type HostName = keyof typeof HOSTS;

export const ALL_HOSTS: Host<HostName>[] = Object.values(HOSTS);
export const HOST_NAMES: HostName[] = ALL_HOSTS.map(({ name }) => name);

/** Answers an event that names no host and looks like no other's. */
export const DEFAULT_HOST: Host<HostName> = claude;
