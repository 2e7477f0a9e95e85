import type { Program } from '../core/invocation.ts';
import { parseOptions } from '../core/options.ts';
import { derived, isManyProcesses } from '../core/words.ts';
import { narrowProcesses, selectorsIn } from './processes.ts';

export const awk: Program = (call) => {
  const options = parseOptions(call.args, '-F -v -f -i --include');
  const [program = '', ...files] = options.has('-f') ? ['', ...options.operands] : options.operands;
  if (options.values('-i', '--include').includes('inplace')) for (const file of files) call.writes(file);
  const inputs = files.map((file) => call.reads(file));
  const code = program.replace(/"(?:[^"\\]|\\.)*"?/g, '""');
  if (options.has('-f') || /system\s*\(|printf?\b[^;}]{0,500}[>|]|\|\s*getline/.test(code)) {
    call.opaque();
    for (const [, text = '', end] of program.matchAll(/system\s*\(\s*"((?:[^"\\]|\\.)*)"\s*(\))?/g))
      call.script(text.replace(/\\(.)/g, '$1') + (end ? '' : '$INPUT'));
  }
  call.output = derived('$INPUT', call.setting.stdin, ...inputs.slice(0, 100));
  if (isManyProcesses(call.output)) narrowProcesses(call, selectorsIn(program));
};
