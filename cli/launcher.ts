import { join } from 'node:path';
import { runCached, writeNoCaches } from '../gate/base/loader/code-cache.ts';

// Compiling the CLI takes longer than most of its commands, so this starts it from a code cache.

const code = join(__dirname, 'cli-code.cjs');
const command = process.argv[2];

if (command === 'verify' || command === 'dashboard') writeNoCaches();
// Code that starts from a cache cannot import an ES module.
if (command === 'tui') require(code);
else runCached(code, command);
