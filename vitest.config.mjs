import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: ['test/hosts/**', 'test/browser/**'],
    globalSetup: 'test/support/build.mjs',
    setupFiles: 'test/support/home.mjs',
    testTimeout: 120_000,
    // Some tests only wait, as for a deadline or a lock.
    maxWorkers: '150%',
  },
});
