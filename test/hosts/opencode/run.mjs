// Runs one scripted `opencode run` session, and prints what the model and the person were shown.
import { fileURLToPath } from 'node:url';
import { CHAT_API } from '../chat-api.mjs';
import { readJob, runToEnd, setInHome } from '../runner.mjs';
import { startModel } from '../scripted-model.mjs';

const binary = fileURLToPath(new URL(`../node_modules/opencode-linux-${process.arch}/bin/opencode`, import.meta.url));
const job = readJob();
const model = await startModel(job, CHAT_API);
// The model's name decides whether it gets `apply_patch`, or `write` and `edit`.
const name = job.patches ? 'gpt-5.4' : 'scripted';
const options = { baseURL: `${model.url}/v1`, apiKey: 'dummy' };
setInHome('.config/opencode/opencode.json', {
  model: `mock/${name}`,
  provider: { mock: { npm: '@ai-sdk/openai-compatible', options, models: { [name]: { tool_call: true } } } },
  autoupdate: false,
  share: 'disabled',
  snapshot: false,
  permission: { doom_loop: 'allow' },
});
const env = {
  ...process.env,
  PWD: job.cwd,
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  npm_config_offline: 'true',
};
model.finish(await runToEnd(binary, ['run', ...(job.args ?? []), job.prompt ?? 'Do the task.'], { cwd: job.cwd, env }));
