// Runs one scripted `gemini -p` session, and prints what the model and the person were shown.
import { fileURLToPath } from 'node:url';
import { readJob, runToEnd, setInHome } from '../runner.mjs';
import { startModel } from '../scripted-model.mjs';
import { GEMINI_API } from './api.mjs';

const program = fileURLToPath(new URL('../node_modules/@google/gemini-cli/bundle/gemini.js', import.meta.url));
const job = readJob();
const model = await startModel(job, GEMINI_API);
setInHome('.gemini/settings.json', {
  security: { auth: { selectedType: 'gemini-api-key' } },
  general: { enableAutoUpdate: false },
  privacy: { usageStatisticsEnabled: false },
  // It would take a list of like edits for a model that is stuck.
  model: { disableLoopDetection: true },
});
setInHome('.gemini/trustedFolders.json', job.trust === false ? {} : { [job.root]: 'TRUST_FOLDER' });
const env = { ...process.env, GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: model.url, GEMINI_CLI_NO_RELAUNCH: '1' };
const args = [
  '-p',
  job.prompt ?? 'Do the task.',
  '-m',
  'gemini-2.5-pro',
  '--approval-mode',
  'yolo',
  ...(job.args ?? []),
];
model.finish(await runToEnd(process.execPath, [program, ...args], { cwd: job.cwd, env }));
