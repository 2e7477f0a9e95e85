import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { parentPort, Worker } from 'node:worker_threads';
import { runCached } from '../gate/base/loader/code-cache.ts';
import { statOf } from '../gate/base/state/disk.ts';
import { listen } from './engine/listener.ts';
import { watchTree } from './engine/tree-watch.ts';
import { answerText, type EngineJob, type EngineResult, readOffer } from './engine/wire.ts';

// The engine: the hook's own bundle, kept loaded. It handles one call at a time, in that call's folder and environment.

declare const HOOK_CODE: string;

/** Parsers do not give memory back, so an engine that has grown past this makes way for a new one. */
const MAX_KIB = 400 * 1024;
/** Above this, V8 is told to save memory, which makes a large assessment a quarter slower. */
const THRIFTY_BYTES = 160 * 2 ** 20;

const code = join(__dirname, HOOK_CODE);
const stampOfCode = (): string => `${statOf(code)?.ino} ${statOf(code)?.mtimeMs}`;
const ownMounts = (): string =>
  process.platform === 'linux' ? (readFileSync('/proc/self/mountinfo', 'utf8').split('\n', 1)[0] ?? '') : '';

function setEnvironment(entries: string[]): void {
  const wanted = new Map(entries.map((entry) => [entry.split('=', 1)[0] ?? '', entry.slice(entry.indexOf('=') + 1)]));
  for (const name of Object.keys(process.env)) if (!wanted.has(name)) delete process.env[name];
  for (const [name, value] of wanted) if (process.env[name] !== value) process.env[name] = value;
}

function serve(): void {
  const [loaded, mounts, home] = [stampOfCode(), ownMounts(), process.cwd()];
  const hook = runCached<typeof import('./main.ts')>(code);
  // V8 would let garbage grow to several times the live heap. This comes after the load, since a code cache is keyed by the flags.
  setFlagsFromString('--heap-growing-percent=25');
  hook.useWatches(watchTree);

  function handle({ body, notes }: EngineJob): EngineResult {
    if (stampOfCode() !== loaded) return { text: '', last: true };
    const call = readOffer(body);
    try {
      if (call?.mounts !== mounts) return { text: '', last: false };
      process.chdir(call.cwd);
    } catch {
      return { text: '', last: false };
    }
    setEnvironment(call.env);
    const reply = hook.undoably(notes, () => hook.replyTo(call.args, { text: call.event, oversized: false }));
    hook.endCall();
    process.chdir(home);
    return { text: answerText(reply), last: process.resourceUsage().maxRSS > MAX_KIB };
  }

  const listener = new Worker(__filename, { resourceLimits: { maxYoungGenerationSizeMb: 2 } });
  function answer(job: EngineJob): void {
    listener.postMessage(handle(job));
    setFlagsFromString(process.memoryUsage.rss() > THRIFTY_BYTES ? '--optimize-for-size' : '--no-optimize-for-size');
  }
  // Two turns of the loop have a whole poll between them, so every event that came before the call has been heard.
  listener.on('message', (job) => setImmediate(() => setImmediate(answer, job)));
  // An orderly exit can wait for ever on V8's compiler, and would write code caches that are too large for the hook.
  process.on('uncaughtException', () => process.kill(process.pid, 'SIGKILL'));
}

if (parentPort) listen(dirname(__dirname), parentPort);
else serve();
