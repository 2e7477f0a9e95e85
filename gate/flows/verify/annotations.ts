import { oneLine } from '../../base/text/printable.ts';
import type { Finding } from '../../record/model/finding.ts';

const COMMANDS: Record<Finding['level'], string> = { BLOCK: 'error', WARN: 'warning', NOTE: 'notice' };

/** The runner also obeys `##[command]` anywhere in a line that is not a command already, so every line here is one. */
const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** A finding as a GitHub Actions workflow command. */
export function annotation({ level, kind, text, path, line }: Finding): string {
  const properties = Object.entries({ file: path, line, title: `gate: ${kind}` })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${escapeProperty(String(value))}`);
  return `::${COMMANDS[level]} ${properties.join(',')}::${escapeData(`${kind}: ${oneLine(text, 1000)}`)}`;
}
