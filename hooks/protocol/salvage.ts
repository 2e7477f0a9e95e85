import { isRecord, recordOf } from '../../gate/base/text/json.ts';
import { readJson } from '../../gate/base/text/jsonc.ts';
import type { ShellDialect } from '../../gate/parse/shell/core/effect.ts';
import { isBeforeCall } from './reply.ts';

const SALVAGE_CHARS = 2 ** 20;

/** What is left of an event that is malformed or cut short. */
export interface SalvagedEvent {
  /** As much of its JSON as could be read. */
  json: unknown;
  name?: string;
  isBeforeCall: boolean;
  cwd?: string;
  session?: string;
  tool?: string;
  input: unknown;
}

/** The command that a salvaged call would run, or the files that it would write. */
export type SalvagedTool = { command: string; dialect: ShellDialect } | { paths: string[] };

export const stringAt = (value: unknown, key: string): string | undefined =>
  isRecord(value) && typeof value[key] === 'string' && value[key] !== '' ? value[key] : undefined;

export function salvageEnvelope(text: string): SalvagedEvent {
  const { value: json } = readJson(text.slice(0, SALVAGE_CHARS), true);
  const name = /"hook_event_name"\s*:\s*"(\w+)"/.exec(text)?.[1];
  return {
    json,
    name,
    isBeforeCall: isBeforeCall(name ?? ''),
    cwd: stringAt(json, 'cwd'),
    session: stringAt(json, 'session_id'),
    tool: stringAt(json, 'tool_name'),
    input: recordOf(json).tool_input,
  };
}
