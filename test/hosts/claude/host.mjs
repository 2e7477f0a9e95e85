import { fileURLToPath } from 'node:url';

export const BINARY = fileURLToPath(
  new URL(`../node_modules/@anthropic-ai/claude-code-linux-${process.arch}/claude`, import.meta.url),
);

export const DUMMY_KEY = 'dummy-key-for-the-local-mock';

/** The runner's own throwaway environment, with the mock as the model. */
export const environmentFor = (mock) => ({
  ...process.env,
  CLAUDE_CODE_TMPDIR: process.env.TMPDIR,
  ANTHROPIC_API_KEY: DUMMY_KEY,
  ANTHROPIC_BASE_URL: mock.url,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  DISABLE_AUTOUPDATER: '1',
  DISABLE_TELEMETRY: '1',
});
