// Runs one scripted session at Claude Code's interactive screen, and prints what the person saw.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { playPerson } from '../person.mjs';
import { readJob } from '../runner.mjs';
import { BINARY, DUMMY_KEY, environmentFor } from './host.mjs';
import { startMock } from './mock.mjs';

const job = readJob();
const mock = await startMock(job);

mkdirSync(process.env.CLAUDE_CONFIG_DIR, { recursive: true });
writeFileSync(
  join(process.env.CLAUDE_CONFIG_DIR, '.claude.json'),
  JSON.stringify({
    hasCompletedOnboarding: true,
    theme: 'dark',
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [job.root]: { hasTrustDialogAccepted: true } },
  }),
);
const seen = await playPerson(job, [BINARY, ...job.args], environmentFor(mock));
mock.close();
console.log(JSON.stringify(seen));
