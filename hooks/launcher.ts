import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runCached } from '../gate/base/loader/code-cache.ts';
import { type Input, readInput } from './input.ts';
import { answerUnderOldNode, isOldNode } from './old-node.ts';

// Node cannot start a file from a code cache. So this opens dist/hook.cjs, and runs that file again from one. But Node first
// scans all of the file that it starts, so this is also built alone, as dist/launcher.cjs. An install calls that `hook.cjs`.

/** The name of the hook's code in an install. The build leaves it empty at the head of dist/hook.cjs. */
declare const HOOK_CODE: string;

/**
 * Exiting at once saves Node's taking the heap apart. After longer work it is not safe: V8 may be optimising on another thread,
 * which can then wait for ever on a collection. On Windows such a thread can abort the process.
 */
const QUICK_MS = process.platform === 'win32' ? 0 : 60;

/** The event, the tool, and the program or the file's extension. They only tell the code cache when it has more to learn. */
const WORK = /"(?:hook_event_name|tool_name|command)": ?"\w{1,20}|\.\w{1,6}"/g;
const workOf = ({ text }: Input): string | undefined => text.slice(0, 2048).match(WORK)?.slice(0, 5).join();

/** Each host has one of these words in the name of its tool for commands. */
const SHELL_TOOL = /"tool_name": ?"(\w+_)?(bash|shell)/i;

/** The first of the arguments is another after an engine, which may have left something to take back. */
function passesQuickly([flag, host]: string[], input: Input): boolean {
  const quick = join(__dirname, 'quick.cjs');
  if (flag !== '--host' || !SHELL_TOOL.test(input.text) || !existsSync(quick)) return false;
  return runCached<typeof import('./quick.ts')>(quick, workOf(input)).passesQuickly(host, input);
}

const began = Date.now();
const input = readInput();
if (isOldNode()) {
  answerUnderOldNode(input.text);
} else if (!passesQuickly(process.argv.slice(2), input)) {
  const name = basename(__filename) === 'launcher.cjs' ? 'hook.cjs' : HOOK_CODE;
  const code = name ? join(__dirname, name) : __filename;
  const { main } = runCached<typeof import('./main.ts')>(code, workOf(input));
  main(process.argv.slice(2), input);
}
if (Math.abs(Date.now() - began) < QUICK_MS) process.exit();
