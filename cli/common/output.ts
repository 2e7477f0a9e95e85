import { printable } from '../../gate/base/text/printable.ts';
import { SCHEMA_VERSION } from '../../gate/base/version.ts';
import { type Paint, paintFor } from '../../gate/flows/report/paint.ts';

export interface JsonOption {
  json?: boolean;
}

export function warn(message: string): void {
  process.stderr.write(`gate: ${printable(message)}\n`);
}

export function printJson(data: object): void {
  process.stdout.write(`${JSON.stringify({ schema_version: SCHEMA_VERSION, ...data }, null, 2)}\n`);
}

/** Prints a command's result: the data with `--json`, and otherwise the text. */
export function print({ json }: JsonOption, data: object, text: () => string[]): void {
  if (json) printJson(data);
  else process.stdout.write(`${printable(text().join('\n'))}\n`);
}

/** As `print`, for lines with colour. `lines` makes its own text printable, since that would also spell out the colours. */
export function printPainted({ json }: JsonOption, data: object, lines: (paint: Paint) => string[]): void {
  if (json) printJson(data);
  else process.stdout.write(`${lines(paintFor(process.stdout.isTTY === true, process.env)).join('\n')}\n`);
}

/** Exit status 1: a hold, a BLOCK or a failed check. */
export function failIf(failed: boolean): void {
  if (failed) process.exitCode = 1;
}
