// Runs one scripted `copilot -p` session, and prints what the model and the person were shown.
import { fileURLToPath } from 'node:url';
import { CHAT_API } from '../chat-api.mjs';
import { readJob, runToEnd, setInHome } from '../runner.mjs';
import { startModel } from '../scripted-model.mjs';

const inModules = (path) => fileURLToPath(new URL(`../node_modules/${path}`, import.meta.url));
const job = readJob();
const model = await startModel(job, CHAT_API);
setInHome('.copilot/config.json', { trustedFolders: job.trust === false ? [] : [job.root] });
const env = {
  ...process.env,
  COPILOT_OFFLINE: 'true',
  COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
  // The model's name decides whether it gets `apply_patch`, or `create` and `edit`.
  COPILOT_MODEL: job.patches ? 'gpt-5.4' : 'claude-sonnet-4.5',
  // The program unpacks itself there, which takes longer than a session.
  XDG_CACHE_HOME: inModules('.cache'),
};
const args = [
  '-p',
  job.prompt ?? 'Do the task.',
  ...(job.asks ? [] : ['--allow-all-tools']),
  '--allow-all-paths',
  ...(job.args ?? []),
];
model.finish(await runToEnd(inModules(`@github/copilot-linux-${process.arch}/copilot`), args, { cwd: job.cwd, env }));
