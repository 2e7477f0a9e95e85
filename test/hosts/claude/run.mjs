// Runs one scripted `claude -p` session against the mock, and prints what the model and the person were shown.
import { fileURLToPath } from 'node:url';
import { readJob, runToEnd } from '../runner.mjs';
import { startMock } from './mock.mjs';

const binary = fileURLToPath(
  new URL(`../node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`, import.meta.url),
);
const job = readJob();
const mock = await startMock(job);
const env = {
  ...process.env,
  CLAUDE_CODE_TMPDIR: process.env.TMPDIR,
  ANTHROPIC_API_KEY: 'dummy-key-for-the-local-mock',
  ANTHROPIC_BASE_URL: mock.url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
};
const permissions = job.args ?? ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,mcp__gate'];
const run = await runToEnd(
  binary,
  ['-p', 'Do the task.', '--output-format', 'stream-json', '--verbose', ...permissions],
  { cwd: job.cwd, env },
);
mock.close();

const lines = run.stdout
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
console.log(
  JSON.stringify({
    exitCode: run.exitCode,
    stderr: run.stderr,
    results: mock.seen.calls.map(({ result }) => result?.text ?? ''),
    calls: Object.fromEntries(mock.seen.calls.map(({ id, result }) => [id, result?.text ?? ''])),
    denied: lines.flatMap((line) => line.permission_denials ?? []).map((denial) => denial.tool_use_id),
    // The first request, which has the host's instructions, its skills and what SessionStart added.
    opening: JSON.stringify(mock.seen.opening),
    told: mock.seen.requests.slice(1).flatMap(({ texts }) => texts),
    shown: lines.filter(({ subtype }) => subtype === 'informational').map(({ content }) => content),
  }),
);
