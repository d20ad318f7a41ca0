#!/usr/bin/env node
import { constants } from 'node:os';
import { diskError } from '../store/disk-errors.ts';
import { explain } from './failure.ts';
import { createProgram } from './program.ts';
import { endProgress, say, showProgress } from './terminal.ts';

const cancel = new AbortController();
let cancelledBy: 'SIGINT' | 'SIGTERM' | undefined;

for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  // Only once, so that a second Ctrl-C ends the process on the spot.
  process.once(signal, () => {
    cancelledBy = signal;
    cancel.abort();
  });
}

// A reader that has gone, such as `head`, or a log that is full is no reason to stop before the files are written.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || stream === process.stderr) return;
    fail(diskError('standard output', error));
  });
}

/** Node ends when nothing is left to wait for, and would call that a success. */
function stalled(): void {
  fail(new Error('The command stopped before its work was done.'));
}

function fail(error: unknown): void {
  if (cancelledBy) {
    say('Paused. Finished work is kept: run the same command to carry on.');
    process.exitCode = 128 + constants.signals[cancelledBy];
  } else {
    const { lines, exitCode } = explain(error);
    say(...lines);
    process.exitCode = exitCode;
  }
}

async function run(): Promise<void> {
  const program = await createProgram(process.argv[2], { signal: cancel.signal, onProgress: showProgress });
  await program.parseAsync();
}

process.once('beforeExit', stalled);
void run()
  .then(endProgress, fail)
  .finally(() => process.off('beforeExit', stalled));
