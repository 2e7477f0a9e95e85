import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, openSync, readFileSync, readSync, writeFileSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(new URL('resident.cjs', import.meta.url));
let resident;

/** Named pipes let the tests wait for it as they do for `spawnSync`. */
function start() {
  const folder = mkdtempSync(join(tmpdir(), 'gate-resident-'));
  execFileSync('mkfifo', ['requests', 'replies'], { cwd: folder });
  spawn(process.execPath, [SCRIPT, folder], { env: {}, stdio: 'ignore' }).unref();
  const requests = openSync(join(folder, 'requests'), 'w');
  return { folder, requests, replies: openSync(join(folder, 'replies'), 'r') };
}

/** As `spawnSync(process.execPath, [file, ...args])`, in the process of resident.cjs. */
export function runResident(file, args, { cwd, env, input = '' }) {
  resident ??= start();
  const { folder, requests, replies } = resident;
  writeFileSync(join(folder, '0'), input);
  writeFileSync(join(folder, 'request'), JSON.stringify({ file, args, cwd, env }));
  writeSync(requests, '.');
  const status = Buffer.alloc(1);
  const died = readSync(replies, status) === 0;
  const [stdout, stderr] = ['1', '2'].map((fd) => readFileSync(join(folder, fd), 'utf8'));
  if (!died) return { status: status[0], stdout, stderr };
  resident = undefined;
  throw new Error(`${file} ${args.join(' ')} ended the resident process: ${stderr}`);
}
