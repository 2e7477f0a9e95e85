import { runChunks } from '../gate/base/loader/chunks.ts';
import { isIdle } from './idle.ts';
import { readInput } from './input.ts';

/**
 * Exiting at once saves Node's taking the heap apart. After longer work it is not safe: V8 may be optimising on another thread,
 * which can then wait for ever on a collection. On Windows such a thread can abort the process.
 */
const QUICK_MS = process.platform === 'win32' ? 0 : 60;

const began = Date.now();
function end(): void {
  if (Math.abs(Date.now() - began) < QUICK_MS) process.exit();
}

const input = readInput();

// A glance at the event picks the code cache. A wrong guess costs only time.
const start = input.text.slice(0, 4096);
const event = /"hook_event_name": ?"(Pre|Post|Stop)/.exec(start)?.[1] ?? 'Other';

if (event === 'Post' && isIdle(input.text)) end();
else {
  const tool = /"tool_name": ?"(Bash)"/.exec(start)?.[1] ?? '';
  void runChunks<typeof import('./main.ts')>(event + tool)
    .main(process.argv.slice(2), input)
    .then(end);
}
