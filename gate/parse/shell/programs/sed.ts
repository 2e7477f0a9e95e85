import { existsSync } from 'node:fs';
import type { Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { derived, isManyProcesses } from '../core/words.ts';
import { narrowProcesses, selectorsIn } from './processes.ts';

export const sed: Program = (call) => {
  const inPlace = call.args.findIndex((arg) => /^-[nrEsuz]*[iI]|^--in-place/.test(arg));
  // BSD sed takes the backup suffix as the next word, and GNU sed attached to the flag. There, `.env` is a file.
  const next = inPlace === -1 ? '-' : (call.args[inPlace + 1] ?? '-');
  const isSuffix = next === '' || (/^\.\w+$/.test(next) && !existsSync(call.path(next) ?? ''));
  const args = call.args.filter((_, index) => index !== inPlace && !(isSuffix && index === inPlace + 1));
  const options = parseOptions(args, '-e --expression -f --file -l');
  const scripted = options.has('-e', '--expression', '-f', '--file');
  const files = options.operands.slice(scripted ? 0 : 1);
  for (const script of scripted ? options.values('-e', '--expression') : options.operands.slice(0, 1)) {
    const [, verb, rest = ''] = /(?:^|^[\d,$]+|[;\n] {0,9}|\/[gp]*)([we]) +(\S[^\n]*)$/.exec(script) ?? [];
    const endsPattern = /[/|#][gpdI\d]*\}?$/.test(rest) && !/^[\d,$]*e /.test(script);
    if (verb === 'w' && !endsPattern && !rest.includes(' ')) call.writes(rest, 'replaced');
    if (verb === 'e' && !endsPattern) call.script(rest);
  }
  if (inPlace !== -1) for (const file of files) call.writes(file);
  else call.output = derived('$INPUT', call.setting.stdin, ...files.slice(0, 100).map((file) => call.reads(file)));
  if (isManyProcesses(call.output)) narrowProcesses(call, selectorsIn(options.operands[0] ?? ''));
};
