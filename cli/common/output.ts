import { maskSecrets } from '../../gate/base/text/mask.ts';
import { maskFields } from '../../gate/base/text/mask-fields.ts';
import { printable } from '../../gate/base/text/printable.ts';
import { SCHEMA_VERSION } from '../../gate/base/version.ts';
import { type Paint, paintFor } from '../../gate/flows/report/paint.ts';

export interface JsonOption {
  json?: boolean;
}

/** Writes lines that are printable already. What a command prints goes through here or `printJson`, and is masked. */
export function writeText(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${maskSecrets(text)}\n`);
}

export function warn(message: string): void {
  writeText(`gate: ${printable(message)}`, process.stderr);
}

const jsonOf = (data: object): string => JSON.stringify({ schema_version: SCHEMA_VERSION, ...data }, null, 2);

export function printJson(data: object): void {
  process.stdout.write(`${jsonOf(maskFields(data))}\n`);
}

/** Prints a command's result: the data with `--json`, and otherwise the text. */
export function print({ json }: JsonOption, data: object, text: () => string[]): void {
  if (json) printJson(data);
  else writeText(printable(text().join('\n')));
}

/** As `print`, with nothing masked, for a token that the person must be given. */
export function printExact({ json }: JsonOption, data: object, text: () => string[]): void {
  process.stdout.write(`${json ? jsonOf(data) : printable(text().join('\n'))}\n`);
}

/** As `print`, for lines with colour. `lines` makes its own text printable, since that would also spell out the colours. */
export function printPainted({ json }: JsonOption, data: object, lines: (paint: Paint) => string[]): void {
  if (json) printJson(data);
  else writeText(lines(paintFor(process.stdout.isTTY === true, process.env)).join('\n'));
}

/** Exit status 1: a hold, a BLOCK or a failed check. */
export function failIf(failed: boolean): void {
  if (failed) process.exitCode = 1;
}
