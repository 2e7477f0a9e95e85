import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, PROJECT, repo } from '../support/repo.ts';

const HERE = join(PROJECT, 'test', 'hosts');

/** A repository after a real `gate install`, with `gate` on the agent's PATH. Codex will not keep its home under /tmp. */
export function installed(files, args = [], name = 'my app') {
  const made = repo(files, { name, under: '/var/tmp' });
  const bin = join(made.base, 'bin');
  mkdirSync(bin);
  symlinkSync(CLI, join(bin, 'gate'));
  made.env.PATH = `${bin}:${made.env.PATH}`;
  expect(made.gate(['install', ...args]).status).toBe(0);
  return made;
}

function session(host, where, steps, job = {}) {
  const input = JSON.stringify({ cwd: where.root, root: where.root, steps, ...job });
  const run = where.run('sh', [join(HERE, 'isolate.sh'), process.execPath, join(HERE, host, 'run.mjs')], { input });
  expect(run.status, run.stderr).toBe(0);
  const result = JSON.parse(run.stdout);
  expect(result.exitCode, result.stderr).toBe(0);
  return result;
}

const marked = (mark, text) => text.replace(/\n$/, '').replace(/^/gm, mark);
const patch = (body) => ({ patch: `*** Begin Patch\n${body}\n*** End Patch` });

/** The same steps, as each host's model would ask for them. `from` and `to` are whole lines. */
export const HOSTS = {
  claude: {
    session: (where, steps, job?) => session('claude', where, steps, job),
    write: (where, path, content) => ({ tool: 'Write', input: { file_path: where.path(path), content } }),
    edit: (where, path, from, to) => ({
      tool: 'Edit',
      input: { file_path: where.path(path), old_string: from, new_string: to },
    }),
    mcp: (tool, input) => ({ tool: `mcp__gate__${tool}`, input }),
    shell: (command) => ({ tool: 'Bash', input: { command } }),
    say: (text) => ({ text }),
  },
  codex: {
    session: (where, steps, job?) => session('codex', where, steps, job),
    write: (where, path, content) => patch(`*** Add File: ${where.path(path)}\n${marked('+', content)}`),
    edit: (where, path, from, to) =>
      patch(`*** Update File: ${where.path(path)}\n@@\n${marked('-', from)}\n${marked('+', to)}`),
    mcp: (tool, input) => ({ js: `text(await tools.mcp__gate__${tool}(${JSON.stringify(input)}));` }),
    shell: (cmd) => ({ cmd }),
    say: (say) => ({ say }),
  },
};
