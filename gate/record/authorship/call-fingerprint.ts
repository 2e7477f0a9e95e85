import { join } from 'node:path';
import { listFolder } from '../../base/state/disk.ts';
import type { State } from '../../base/state/state.ts';
import { CALLS, callKey } from './state-names.ts';

// Some hosts give a hook no id for a call. Its input is the same before it, after it and in the transcript, so a hash of that,
// its fingerprint, pairs them. Calls can be alike, so gate's id for one is its fingerprint, its time and a random part.

const hex = (lane: number): string => (lane >>> 0).toString(16).padStart(8, '0');

/** It has only to tell one session's calls apart, and loading node:crypto would slow down the calls that only read. */
export function fingerprintOf(text: string): string {
  let [low, high] = [0x811c9dc5, text.length];
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ (high >>> 15) ^ low, 0x85ebca6b);
  }
  return `fp${hex(high)}${hex(low)}`;
}

export const isFingerprint = (id: string): boolean => /^fp[0-9a-f]{16}$/.test(id);

export const newCallId = (fingerprint: string): string =>
  `${fingerprint}-${Date.now()}-${hex(Math.random() * 2 ** 32)}`;

/** Null for an id that a host gave. */
export function partsOfCallId(id: string): { fingerprint: string; at: number } | null {
  const [, fingerprint, at] = /^(fp[0-9a-f]{16})-(\d+)-[0-9a-f]{8}$/.exec(id) ?? [];
  return fingerprint ? { fingerprint, at: Number(at) } : null;
}

/**
 * The key of the open call that has just ended. Of like calls that run together any will do. Otherwise it is the latest, since
 * an earlier one is open only because the host refused it without a word.
 */
export function keyByFingerprint(state: State, session: string, fingerprint: string): string | null {
  const names = listFolder(join(state.dir, CALLS)).filter((name) => name.startsWith(callKey(session, fingerprint)));
  const isFree = (name: string): boolean => name.endsWith('.json') && !names.includes(`${name}.settling.lock`);
  return names.filter(isFree).sort().at(-1)?.slice(0, -'.json'.length) ?? null;
}
