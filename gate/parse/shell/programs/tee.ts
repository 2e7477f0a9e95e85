import type { Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { isBlankDevice } from '../core/places.ts';
import { plain } from '../core/words.ts';

export const tee: Program = (call) => {
  const options = parseOptions(call.args);
  const { stdin, inexact } = call.setting;
  const exact = !inexact && call.word === 'tee' && /^tee\b/.test(call.setting.text);
  for (const file of options.operands.filter((word) => !plain(word).startsWith('>(')))
    call.writesText(file, stdin ?? undefined, options.has('-a', '--append'), exact);
  call.output = stdin ?? undefined;
};

export const touch: Program = (call) => {
  const options = parseOptions(call.args, '-s --size -r --reference -d -t');
  const shrinks = call.name === 'truncate' && !options.values('-s', '--size').some((size) => /^[+>%]/.test(size));
  for (const file of options.operands)
    call.fileEffect('files.write', file, 'write', shrinks ? { fate: 'destroyed' } : { appends: true });
};

export const dd: Program = (call) => {
  const operand = (name: string): string | undefined =>
    call.args
      .findLast((arg) => arg.startsWith(`${name}=`))
      ?.slice(name.length + 1)
      .replace(/^~(?=\/)/, call.classifier.surroundings.home);
  const [input, output] = [operand('if'), operand('of')];
  call.output = input === undefined ? undefined : call.reads(input);
  if (output !== undefined) call.writes(output, isBlankDevice(input ?? '') ? 'destroyed' : 'replaced');
};
