import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { networkInterfaces } from 'node:os';
import { dirname, join } from 'node:path';

/** The job that a runner reads from stdin. It refuses to go on outside isolate.sh. */
export function readJob() {
  if (Object.keys(networkInterfaces()).some((name) => name !== 'lo'))
    throw new Error('a host may run only on loopback: use isolate.sh');
  return JSON.parse(readFileSync(0, 'utf8'));
}

/** Takes the model's next step off a queue, after running what the person does before it. */
export function nextStep(queue = []) {
  while (queue[0]?.meanwhile) execFileSync('bash', ['-ec', queue.shift().meanwhile], { stdio: 'pipe' });
  return queue.shift();
}

export async function runToEnd(program, args, options) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'], timeout: 180_000 });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  const exitCode = await new Promise((resolve, reject) => child.on('close', resolve).on('error', reject));
  return { exitCode, ...output };
}

/** Sets keys in a JSON file of the throwaway home. What `gate install --user` has put there stays. */
export function setInHome(name, values) {
  const path = join(process.env.HOME, name);
  const present = existsSync(path) ? readFileSync(path, 'utf8').replace(/^\s*\/\/.*/gm, '') : '{}';
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify({ ...JSON.parse(present), ...values }));
}
