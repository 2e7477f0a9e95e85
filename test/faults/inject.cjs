// Preloaded into a bundle, this watches its file operations under FAULT_UNDER, and writes their list to FAULT_LOG.
// With FAULT=kill it dies at change number FAULT_AT, half-way through if that is a write, and takes its children with it.
// With FAULT=full that change and every later one that needs space fails. With FAULT=reads it lists the reads instead.
const fs = require('node:fs');
const children = require('node:child_process');

const { FAULT, FAULT_AT, FAULT_UNDER, FAULT_LOG } = process.env;
const NEED_SPACE = ['writeFile', 'appendFile', 'mkdir', 'link', 'symlink', 'open', 'fsync'];
const CHANGES = [...NEED_SPACE, 'rename', 'unlink', 'rm', 'rmdir', 'chmod'];
const READS = ['readFile', 'readdir', 'lstat', 'stat', 'exists', 'open'];
const WATCHED = { kill: CHANGES, full: NEED_SPACE, reads: READS }[FAULT];

const seen = [];
const opened = new Map();
const started = [];
// Only the main thread meets faults.
let nested = !require('node:worker_threads').isMainThread;

const { spawn } = children;
children.spawn = (...args) => started[started.push(spawn(...args)) - 1];

function strike(name, real, path, [target, data, ...options]) {
  if (name === 'writeFile' || name === 'appendFile') {
    // A few bytes are written in one piece, after the file has been made.
    const bytes = Buffer.from(data);
    const part = seen.length === Number(FAULT_AT) && bytes.length > 16 ? bytes.length >> 1 : 0;
    real(target, bytes.subarray(0, part), ...options);
  }
  if (FAULT === 'kill') for (const { pid } of [...started, process]) process.kill(pid, 'SIGKILL');
  throw Object.assign(new Error(`ENOSPC: no space left on device, ${name}`), { code: 'ENOSPC', path });
}

for (const name of new Set([...WATCHED, 'open'])) {
  const real = fs[`${name}Sync`];
  fs[`${name}Sync`] = (...args) => {
    const path = opened.get(args[0]) ?? String(args[/^(sym)?link$/.test(name) ? 1 : 0]);
    if (nested) return real(...args);
    nested = true;
    try {
      const idle = FAULT !== 'reads' && /^(open|mkdir)$/.test(name) && (args[1] === 'r' || fs.existsSync(path));
      if (path.startsWith(FAULT_UNDER) && !idle && seen.push(`${name} ${path}`) >= Number(FAULT_AT))
        strike(name, real, path, args);
      const result = real(...args);
      if (name === 'open') opened.set(result, path);
      if (name === 'readdir' && path.startsWith(FAULT_UNDER)) seen.push(...result.map(() => `entry of ${path}`));
      return result;
    } finally {
      nested = false;
    }
  };
}

process.on('exit', () => {
  nested = true;
  if (FAULT_LOG) fs.writeFileSync(FAULT_LOG, JSON.stringify(seen));
});
