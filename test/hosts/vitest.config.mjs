import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/hosts/*.test.ts'],
    globalSetup: ['test/support/build.mjs', 'test/hosts/setup.mjs'],
    setupFiles: 'test/support/home.mjs',
    testTimeout: 300_000,
    maxWorkers: '100%',
  },
});
