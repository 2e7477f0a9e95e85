import { type Paint, paintFor } from '../gate/report/paint.ts';
import { type JsonOption, print } from './output.ts';

/** As `print`, for lines with colour. `lines` makes its own text printable, since that would also spell out the colours. */
export function printPainted(options: JsonOption, data: object, lines: (paint: Paint) => string[]): void {
  if (options.json) print(options, data, () => []);
  else process.stdout.write(`${lines(paintFor(process.stdout.isTTY === true, process.env)).join('\n')}\n`);
}
