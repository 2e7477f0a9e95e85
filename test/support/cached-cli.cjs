// Runs the built CLI from a code cache, which halves the time that each of the tests' thousands of commands takes to start.
const { join } = require('node:path');
const { runCached } = require('../../.cache/code-cache.cjs');

runCached(join(__dirname, '../../dist/cli.cjs'), process.argv[2]);
