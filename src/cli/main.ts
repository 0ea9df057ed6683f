#!/usr/bin/env node
import { explain, runCommand } from './program.js';

// A reader such as "head" may close the pipe early, and a batch should still finish.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

runCommand(process.argv.slice(2))
  .catch(explain)
  .then((status) => {
    process.exitCode = status;
  });
