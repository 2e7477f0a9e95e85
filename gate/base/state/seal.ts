import { sha256 } from './hash.ts';

const SUM_LENGTH = 16;
const FIELD = ',"sum":"';

const checksum = (json: string): string => sha256(json).slice(0, SUM_LENGTH);

/** An object's JSON, with a checksum of that JSON as its last field. */
export function seal(value: object): string {
  const json = JSON.stringify(value);
  return `${json.slice(0, -1)}${FIELD}${checksum(json)}"}`;
}

/** The object that `seal` was given, or undefined if the text is not exactly as `seal` left it. */
export function unseal(text: string): Record<string, unknown> | undefined {
  const json = `${text.slice(0, -(FIELD.length + SUM_LENGTH + 2))}}`;
  return text.endsWith(`${FIELD}${checksum(json)}"}`) ? JSON.parse(json) : undefined;
}
