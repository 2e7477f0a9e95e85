import type { Command } from 'commander';
import { InputError } from '../../gate/base/errors/errors.ts';
import { oneLine } from '../../gate/base/text/printable.ts';
import { describeOff } from '../../gate/record/policy/local.ts';
import { switchOff } from '../../gate/record/policy/switch.ts';
import { writingContext } from '../common/context.ts';
import { jsonOption } from '../common/options.ts';
import { type JsonOption, print } from '../common/output.ts';

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseDuration(text: string): number {
  const part = /(\d{1,5}(?:\.\d+)?) ?([smhd])(?:ec(?:ond)?s?|in(?:ute)?s?|ours?|rs?|ays?)? ?/gi;
  const total = [...text.matchAll(part)].reduce(
    (sum, [, amount, unit = '']) => sum + Number(amount) * (UNIT_MS[unit.toLowerCase()] ?? 0),
    0,
  );
  if (total === 0 || text.replace(part, '') !== '')
    throw new InputError(`"${oneLine(text)}" is not a duration`, 'Use a number and a unit, such as 30m, 1h or 2d.');
  return Math.round(total);
}

export function off(program: Command): void {
  program
    .command('off')
    .description('switch gate off for this clone')
    .option('--for <duration>', 'switch it back on after this long, such as 30m or 1h')
    .addOption(jsonOption())
    .action((options: JsonOption & { for?: string }) => {
      const until = options.for === undefined ? null : Date.now() + parseDuration(options.for);
      switchOff(writingContext().project.state, { until });
      print(options, { on: false, until: until && new Date(until).toISOString() }, () => [
        `${describeOff({ off: { until } })}. \`gate on\` turns it back on.`,
      ]);
    });
}
