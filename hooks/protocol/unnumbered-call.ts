import { fingerprintOf, newCallId } from '../../gate/record/authorship/call-fingerprint.ts';
import type { HostCall } from './events.ts';
import { canonical } from './hook-table.ts';

/** The same for a call's events and for its line in the transcript. `tool` must be a name that both give it. */
export const callFingerprint = (tool: string, input: unknown): string => fingerprintOf(`${tool} ${canonical(input)}`);

/** A call that the host gives no id. Before it, gate makes one up. After it, its fingerprint leads back to that. */
export function unnumberedCall(
  kind: 'before' | 'after',
  fingerprint: string,
  { agent, transcript }: Pick<HostCall, 'agent' | 'transcript'>,
): HostCall {
  const id = kind === 'before' ? newCallId(fingerprint) : fingerprint;
  return { id, agent, transcript, repeats: false, batched: true };
}
