// For `npm run fuzz`: the loss test once for each core, each time on its own part of the seeds.
import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const root = fileURLToPath(new URL('../../..', import.meta.url));
const cores = availableParallelism();

export default defineConfig({
  root,
  test: {
    globalSetup: 'test/support/build.mjs',
    maxWorkers: cores,
    projects: Array.from({ length: cores }, (_, shard) => ({
      root,
      test: {
        name: `part ${shard + 1}`,
        include: ['test/fuzz/losses/losses.test.ts'],
        setupFiles: 'test/support/home.mjs',
        testTimeout: 0,
        env: { GATE_LOSS_SHARD: `${shard}/${cores}` },
      },
    })),
  },
});
