import { spawn } from 'node:child_process';
import { request } from 'node:http';
import { CLI } from './repo.ts';

/** Starts `gate dashboard` on a free port. The caller ends it with `stop`. */
export async function serve(app, args = [], env = {}) {
  const child = spawn(process.execPath, [CLI, 'dashboard', '--port', '0', '--no-open', ...args], {
    cwd: app.root,
    env: { ...app.env, ...env },
  });
  let stderr = '';
  child.stderr.on('data', (data) => {
    stderr += data;
  });
  const ended = new Promise((done) => child.on('close', done));
  const link: string = await new Promise((done, fail) => {
    child.stdout.once('data', (data) => done(String(data).split('\n')[0]));
    ended.then(() => fail(new Error(stderr)));
  });
  const { origin, port } = new URL(link);
  const send = (path, options = {}): Promise<{ status; headers; body }> =>
    new Promise((done, fail) =>
      request(origin, { path, agent: false, ...options }, async (response) =>
        done({ status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') }),
      )
        .on('error', fail)
        .end(),
    );
  const api = async (query) => JSON.parse((await send(`/api/${query}`)).body);
  return { link, origin, port, send, api, stderr: () => stderr, stop: () => child.kill() && ended };
}
