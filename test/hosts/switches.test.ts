import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORBIDS } from '../support/installed.ts';
import { CLI, PROJECT } from '../support/repo.ts';
import { SWITCHES } from '../support/switches.ts';
import { HOSTS, installed } from './hosts.ts';

const HERE = join(PROJECT, 'test', 'hosts');

/** Lays the test's `etc` over the real one, read-only and only in the mount namespace that isolate.sh has made. */
const OVER_ETC = 'cp /etc/passwd ~/../etc; mount -t overlay overlay -o "lowerdir=$HOME/../etc:/etc" /etc; exec "$@"';

test.each(SWITCHES)('%s runs no hooks just when doctor says so: %s in %j', (name, key, files) => {
  const app = installed(FORBIDS, [], 'app');
  app.at(app.base).write({ 'etc/.keep': '', ...files });
  const run = (args, input?) =>
    app.run('sh', [join(HERE, 'isolate.sh'), 'sh', '-ec', OVER_ETC, 'sh', process.execPath, ...args], { input });
  const { checks } = JSON.parse(run([CLI, 'doctor', '--json']).stdout);
  const failed = checks.filter((check) => check.name === `${name} hooks` && check.status === 'fail');
  expect(failed).toMatchObject(key ? [{ detail: expect.stringContaining(key) }] : []);

  const job = { cwd: app.root, root: app.root, steps: [HOSTS[name].say('Done.')] };
  expect(JSON.parse(run([join(HERE, name, 'run.mjs')], JSON.stringify(job)).stdout).exitCode).toBe(0);
  expect(app.exists('.git/gate/sessions')).toBe(key === null);
});
