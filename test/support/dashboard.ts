import { spawn } from 'node:child_process';
import { request } from 'node:http';
import { CLI } from './repo.ts';

/** Starts `gate dashboard` on a free port. The caller ends it with `stop`. */
export async function serve(app, args = [], env = {}, { browser = false } = {}) {
  const child = spawn(process.execPath, [CLI, 'dashboard', '--port', '0', ...(browser ? [] : ['--no-open']), ...args], {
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
  const { origin, port, hash } = new URL(link);
  const authorization = `Bearer ${hash.replace('#token=', '')}`;
  const send = (path, options = {}): Promise<{ status; headers; body }> =>
    new Promise((done, fail) =>
      request(
        origin,
        { path, agent: false, ...options, headers: { authorization, ...options.headers } },
        async (response) =>
          done({ status: response.statusCode, headers: response.headers, body: (await response.toArray()).join('') }),
      )
        .on('error', fail)
        .end(),
    );
  const api = async (query) => JSON.parse((await send(`/api/${query}`)).body);
  /** A link to a view, with the token. */
  const linkTo = (path) => origin + path + hash;
  return { link, linkTo, origin, port, send, api, stderr: () => stderr, stop: () => child.kill() && ended };
}
