// Runs one scripted `claude -p` session against the mock, and prints what the model and the person were shown.
import { readJob, runToEnd } from '../runner.mjs';
import { BINARY, environmentFor } from './host.mjs';
import { startMock } from './mock.mjs';

const job = readJob();
const mock = await startMock(job);
const permissions = job.args ?? ['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,mcp__gate'];
const run = await runToEnd(
  BINARY,
  ['-p', job.prompt ?? 'Do the task.', '--output-format', 'stream-json', '--verbose', ...permissions],
  { cwd: job.cwd, env: environmentFor(mock) },
);
mock.close();

const lines = run.stdout
  .split('\n')
  .filter(Boolean)
  .map((line) => JSON.parse(line));
console.log(
  JSON.stringify({
    exitCode: run.exitCode,
    stderr: run.stderr || lines.at(-1)?.errors?.join() || lines.at(-1)?.result,
    results: mock.seen.calls.map(({ result }) => result?.text ?? ''),
    calls: Object.fromEntries(mock.seen.calls.map(({ id, result }) => [id, result?.text ?? ''])),
    denied: lines.flatMap((line) => line.permission_denials ?? []).map((denial) => denial.tool_use_id),
    // The first request, which has the host's instructions, its skills and what SessionStart added.
    opening: JSON.stringify(mock.seen.opening),
    told: mock.seen.requests.slice(1).flatMap(({ texts }) => texts),
    shown: lines.filter(({ subtype }) => subtype === 'informational').map(({ content }) => content),
  }),
);
