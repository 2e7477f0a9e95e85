// Runs the built hook and CLI again and again in one process, since starting Node is most of what the tests' thousands of
// calls cost. Each run starts the bundle afresh, with its own arguments, folder, environment and standard files. Only V8's
// compiled code is kept.
const fs = require('node:fs');
const { join } = require('node:path');
const vm = require('node:vm');

const [folder] = process.argv.slice(2);
const requests = fs.openSync(join(folder, 'requests'), 'r');
const replies = fs.openSync(join(folder, 'replies'), 'w');
const exit = process.exit.bind(process);

const scripts = new Map();
vm.Script = new Proxy(vm.Script, {
  construct: (Script, [source, options]) =>
    scripts.get(options.filename) ?? scripts.set(options.filename, new Script(source, options)).get(options.filename),
});

/** A file that is opened takes the lowest descriptor that is free. */
function redirect() {
  for (const [fd, flags] of ['r', 'w', 'w'].entries()) {
    fs.closeSync(fd);
    if (fs.openSync(join(folder, String(fd)), flags) !== fd) exit(1);
  }
}

function runNext() {
  // The pipe closes when the tests' process ends.
  if (fs.readSync(requests, Buffer.alloc(1)) === 0) {
    fs.rmSync(folder, { recursive: true });
    exit();
  }
  const { file, args, cwd, env } = JSON.parse(fs.readFileSync(join(folder, 'request'), 'utf8'));
  redirect();
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, env);
  process.chdir(cwd);
  process.argv = [process.execPath, file, ...args];
  process.exitCode = 0;
  delete require.cache[file];
  setImmediate(require, file);
}

process.exit = () => {};
process.on('uncaughtException', (error) => {
  fs.writeSync(2, error.stack);
  process.exitCode = 1;
});
// A run is over when it leaves nothing to wait for.
process.on('beforeExit', () => {
  process.removeAllListeners('exit');
  process.stdout.removeAllListeners('error');
  process.chdir('/');
  try {
    fs.writeSync(replies, Buffer.of(process.exitCode));
  } catch {
    // The tests were killed during the run, which the next read finds too.
  }
  runNext();
});
runNext();
