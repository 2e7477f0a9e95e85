// Runs one scripted `codex exec` session against the mock, inside Codex's sandbox, and prints what the model was shown.
// With `person`, the session is at the interactive screen, and what the person saw is printed too.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { playPerson } from '../person.mjs';
import { readJob, runToEnd } from '../runner.mjs';
import { startMock, textOf } from './mock.mjs';

const triple = `${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-unknown-linux-musl`;
const binary = fileURLToPath(
  new URL(`../node_modules/@openai/codex-linux-${process.arch}/vendor/${triple}/bin/codex`, import.meta.url),
);
const job = readJob();
const options = { cwd: job.cwd, env: { ...process.env, MOCK_API_KEY: 'dummy' } };
const mock = await startMock({ codeMode: true, ...job });

const config = join(process.env.CODEX_HOME, 'config.toml');
mkdirSync(process.env.CODEX_HOME, { recursive: true });
// What `gate install --user --mcp` has put there stays.
const servers =
  (existsSync(config) &&
    /^\[mcp_servers\..*?(?=^\[(?!mcp_servers)|$(?!.))/ms.exec(readFileSync(config, 'utf8'))?.[0]) ||
  '';
writeFileSync(
  config,
  `${job.codeMode === false ? 'model = "gpt-5.5"' : ''}
model_provider = "mock"
check_for_update_on_startup = false
allow_login_shell = false
# The scripted model answers at once, so Codex must wait for an MCP server that a busy machine is slow to start.
mcp_optional_startup_grace_ms = 30000
[analytics]
enabled = false
[feedback]
enabled = false
[features]
plugins = false
apps = false
daemon_auto_start = false
[model_providers.mock]
name = "mock"
base_url = "http://127.0.0.1:${mock.port}/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
[projects.${JSON.stringify(job.root)}]
trust_level = "trusted"
${servers}`,
);

async function listHooks() {
  const server = spawn(binary, ['app-server'], { ...options, stdio: ['pipe', 'pipe', 'ignore'] });
  const exited = new Promise((resolve) => server.on('exit', resolve));
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: 'initialize', params: { clientInfo: { name: 'harness', version: '0' } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1) {
      send({ method: 'initialized' });
      send({ id: 2, method: 'hooks/list', params: { cwds: [job.cwd] } });
    } else if (id === 2) {
      server.stdin.end();
      await exited;
      return result.data[0].hooks;
    }
  }
  throw new Error('codex app-server exited early');
}

// This stands in for the person at Codex's hook review, and writes the record that the review writes.
const hooks = await listHooks();
if (job.trust !== false)
  for (const { key, currentHash } of hooks)
    appendFileSync(config, `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`);

const args = [...(job.args ?? ['--sandbox', 'workspace-write']), 'Do the task.'];
const run = job.person
  ? await playPerson(job, [binary, ...args], options.env)
  : await runToEnd(binary, ['exec', ...args], options);
mock.close();

const main = mock.requests.filter(({ thread }) => thread === 0);
const added = main.at(-1)?.body.input.slice(main[0].body.input.length) ?? [];
const calls = Object.fromEntries(
  mock.requests
    .flatMap(({ body }) => body.input)
    .filter(({ type }) => type?.endsWith('_output'))
    .map(({ call_id, output }) => [call_id, textOf(output)]),
);
console.log(
  JSON.stringify({
    exitCode: run.exitCode,
    stderr: run.stderr,
    screens: run.screens,
    results: added.filter(({ type }) => type?.endsWith('_output')).map(({ output }) => textOf(output)),
    calls,
    denied: Object.keys(calls).filter((id) => calls[id].includes('blocked by PreToolUse hook')),
    opening: JSON.stringify(main[0]?.body),
    told: added
      .filter(({ type, role }) => type === 'message' && role !== 'assistant')
      .map(({ content }) => textOf(content)),
    shown: [],
  }),
);
