import { join } from 'node:path';
import { homeFolder } from '../gate/base/repo/home.ts';
import { realPath } from '../gate/base/repo/paths.ts';
import type { Project } from '../gate/base/repo/project.ts';
import { statOf } from '../gate/base/state/disk.ts';
import { beat } from '../gate/base/state/heartbeat.ts';
import type { Surroundings } from '../gate/parse/shell/core/effect.ts';
import { plainlyReads } from '../gate/parse/shell/quick.ts';
import { isFingerprint, keyByFingerprint } from '../gate/record/authorship/call-fingerprint.ts';
import { callEntry, callKey } from '../gate/record/authorship/state-names.ts';
import { hostRules } from './host-rules.ts';
import { ALL_HOSTS } from './hosts.ts';
import type { Input } from './input.ts';
import { locate } from './locate.ts';
import { parseEvent } from './parse-event.ts';
import type { HookEvent, ToolIntent } from './protocol/events.ts';

// About half of all calls are commands that only read. This is all that the hook needs for them. It is also built alone, as
// dist/quick.cjs, which the launcher loads in a third of the time.

export function surroundingsOf({ root }: Project, cwd: string): Surroundings {
  return { cwd: realPath(cwd), root, home: homeFolder(), hosts: hostRules.shell, live: true };
}

export const isPlainRead = (project: Project, intent: ToolIntent): boolean =>
  intent.type === 'command' &&
  (intent.dialect ?? 'sh') === 'sh' &&
  plainlyReads(intent.text, surroundingsOf(project, intent.cwd));

/** The key of a call that has ended, if gate is following it. */
export function followedKey(
  { state }: Project,
  { caller, call }: Extract<HookEvent, { kind: 'after' }>,
): string | null {
  if (isFingerprint(call.id)) return keyByFingerprint(state, caller.session, call.id);
  const key = callKey(caller.session, call.id);
  return statOf(join(state.dir, callEntry(key))) && key;
}

/** Handles an event about which gate has nothing to say or record. In any doubt it returns false, and the hook finds out. */
export function passesQuickly(hostName: string | undefined, input: Input): boolean {
  try {
    const json = parseEvent(input);
    const host = ALL_HOSTS.find(({ name }) => name === hostName);
    const event = host && !host.guest?.(json) ? host.read(json) : undefined;
    if (event?.kind === 'after') return followedKey(locate(event, false), event) === null;
    if (!host || event?.kind !== 'before') return false;
    const project = locate(event, false);
    beat(project.state, host.name);
    return isPlainRead(project, event.intent());
  } catch {
    return false;
  }
}
