import { InputError } from '../../gate/base/errors/errors.ts';
import { fileNameFor } from '../../gate/base/state/file-name.ts';
import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import type { HookEvent, HostCall, OtherTool } from './events.ts';

// An event is a few strings, checked here by hand: building zod's shapes would be a third of what a quick call costs.

const TEXT_FIELDS = [
  'session_id',
  'transcript_path',
  'cwd',
  'agent_id',
  'prompt_id',
  'turn_id',
  'tool_name',
  'tool_use_id',
  'parent_tool_use_id',
  'workspace_cwd',
] as const;

/** The fields that gate reads from the events of the hosts that use this form. Any others are ignored. */
export type Envelope = { hook_event_name: string } & Partial<Record<(typeof TEXT_FIELDS)[number], string | null>> &
  Partial<Record<'tool_input' | 'tool_response' | 'background_tasks' | 'duration_ms', unknown>>;

const EVENT_FIX = 'Check that the host is a supported version, and that the hook has the right --host.';

export function requireText(value: unknown, field: string): string {
  if (typeof value !== 'string') throw new InputError(`the hook event: "${field}" must be a string`, EVENT_FIX);
  return value;
}

export function readEnvelope(event: unknown): Envelope {
  if (!isRecord(event)) throw new InputError('the hook event is not a JSON object', EVENT_FIX);
  requireText(event.hook_event_name, 'hook_event_name');
  for (const field of TEXT_FIELDS) requireText(event[field] ?? '', field);
  return event as Envelope;
}

export const toolOf = ({ tool_name }: Envelope): string => requireText(tool_name, 'tool_name');

/** The fields of a call's input, each of which must be a string. */
export function inputTexts<Key extends string>({ tool_input }: Envelope, ...keys: Key[]): Record<Key, string> {
  const texts = keys.map((key) => [key, requireText(recordOf(tool_input)[key], `tool_input.${key}`)]);
  return Object.fromEntries(texts) as Record<Key, string>;
}

export const commandOf = ({ tool_input: input }: Envelope): string =>
  requireText(isRecord(input) ? input.command : undefined, 'tool_input.command');

export const folderOf = ({ cwd }: Envelope): string => cwd || process.cwd();

export function otherTool(envelope: Envelope, known: boolean): OtherTool {
  return { type: 'other', tool: toolOf(envelope), input: envelope.tool_input, cwd: folderOf(envelope), known };
}

export function commonFields(
  host: string,
  envelope: Envelope,
  folders: (string | null | undefined)[],
): Pick<HookEvent, 'name' | 'caller' | 'folders'> {
  const { hook_event_name: name, session_id, transcript_path = null, prompt_id, turn_id } = envelope;
  return {
    name,
    caller: { session: session_id || 'unknown', host, transcript: transcript_path, turn: prompt_id ?? turn_id ?? null },
    folders: folders.filter((folder): folder is string => Boolean(folder)),
  };
}

/** Older hosts give a call no id. Its input is the same before and after, and serves instead. */
export function callOf(envelope: Envelope, transcript: string | null): HostCall {
  const { parent_tool_use_id: parent, tool_use_id, tool_input, agent_id = null } = envelope;
  const id = parent || tool_use_id || fileNameFor(JSON.stringify(tool_input ?? null).slice(0, 4096)).slice(-16);
  return { id, agent: agent_id, repeats: Boolean(parent), transcript };
}
